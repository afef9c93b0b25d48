"""Threads and work-items: which there are, which of them wait, and when a turn ends.

Only one runs at a time. It keeps its turn until it waits, ends or reaches `turn_ends`, unless
`options.switches` chooses another. Between steps, `Machine.item` is the one that goes next.
"""

from collections.abc import Iterator
from copy import copy
from itertools import chain
from typing import TYPE_CHECKING, Generic, Self, TypeVar

from irdebug.interp.frames import Thread

if TYPE_CHECKING:
    from irdebug.interp.machine import Machine

W = TypeVar("W")  # a reason to wait


class Scheduler(Generic[W]):
    """A snapshot shares the threads. Each is copied when it next gets a turn."""

    def __init__(self, first: int, threads: list[Thread], turn_ends: int) -> None:
        self.items = range(first, first + len(threads))
        self.waiting: dict[int, W] = {}  # in the order in which they began to
        self.turn_ends = turn_ends  # a step
        self.leader = first  # the last that `options.switches` chose
        self._threads = threads
        self._unshared = set(self.items)

    def thread(self, item: int) -> Thread:
        """It may be shared with a snapshot, so it must not be changed."""
        return self._threads[item - self.items.start]

    def thread_to_run(self, item: int) -> Thread:
        if item not in self._unshared:
            self.put(item, self.thread(item).copy())
        return self.thread(item)

    def put(self, item: int, thread: Thread) -> None:
        self._threads[item - self.items.start] = thread
        self._unshared.add(item)

    def add(self, thread: Thread) -> None:
        self._threads.append(thread)
        self._unshared.add(self.items.stop)
        self.items = range(self.items.start, self.items.stop + 1)

    def copy(self) -> Self:
        self._unshared, twin = set(), copy(self)
        vars(twin).update({name: copy(part) for name, part in vars(self).items()})
        return twin

    def has_finished(self, item: int) -> bool:
        return not self.thread(item).frames

    def can_run(self, item: int) -> bool:
        return item in self.items and item not in self.waiting and not self.has_finished(item)

    def ready(self, start: int) -> Iterator[int]:
        """Those that can run, in a ring from `start`."""
        around = chain(range(start, self.items.stop), range(self.items.start, start))
        return filter(self.can_run, around)

    def next_to_run(self, start: int) -> int | None:
        return next(self.ready(start), None)

    def is_retrying(self, machine: "Machine") -> bool:
        """Whether the next step goes on with a call in which its thread has waited."""
        return False

    def begin_turn(self, machine: "Machine") -> None:
        """`machine.item` has got a turn. This sets `turn_ends`."""

    def choose_next(self, machine: "Machine") -> int:
        """A turn is over. Raises Stop if nobody can ever run again."""
        return machine.item
