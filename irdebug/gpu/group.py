"""One work-group: its work-items, which of them wait at a barrier, and whose turn it is."""

from copy import copy
from itertools import chain
from typing import NamedTuple

from irdebug.gpu.shape import Shape
from irdebug.interp.frames import Thread
from irdebug.interp.memory.objects import Moment
from irdebug.interp.reports import line_words
from irdebug.interp.stops import Kind, Notes, Outcome, Report
from irdebug.ir import Instruction, Module

# What a barrier orders. These are the values of CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE.
LOCAL_FENCE, GLOBAL_FENCE = 1, 2
BOTH_FENCES = LOCAL_FENCE | GLOBAL_FENCE


class Arrival(NamedTuple):
    path: tuple[Instruction, ...]  # the calls that lead to the barrier, and then its own
    step: int
    fences: int


class Group:
    """A snapshot shares the threads. Each is copied when it next gets a turn."""

    def __init__(self, first: int, threads: list[Thread], started: int) -> None:
        self.items = range(first, first + len(threads))
        self.started = started  # the step at which it did
        self.phase_started = started  # the step at which the last barrier opened
        self.barriers_passed = 0
        self.waiting: dict[int, Arrival] = {}
        self.faults: dict[int, Outcome] = {}  # each ends the run at its work-item's next turn
        self.leader = first  # goes first after a barrier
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

    def copy(self) -> "Group":
        self._unshared, twin = set(), copy(self)
        vars(twin).update({name: copy(part) for name, part in vars(self).items()})
        return twin

    def has_finished(self, item: int) -> bool:
        return not self.thread(item).frames

    def can_run(self, item: int) -> bool:
        return item in self.items and item not in self.waiting and not self.has_finished(item)

    def next_to_run(self, start: int) -> int | None:
        around = chain(range(start, self.items.stop), range(self.items.start, start))
        return next(filter(self.can_run, around), None)

    def open_barrier(self, step: int) -> int:
        """Let everyone go on. Returns the fences that all asked for."""
        fences = BOTH_FENCES
        for arrival in self.waiting.values():
            fences &= arrival.fences
        self.waiting, self.phase_started = {}, step
        self.barriers_passed += 1
        return fences

    def divergence(self, shape: Shape, module: Module) -> Report | None:
        """Once nobody can run: what is wrong, unless all wait at the same barrier."""
        waiter = min(self.waiting)
        path, step, _ = self.waiting[waiter]
        absent = [i for i in self.items if i not in self.waiting or self.waiting[i].path != path]
        if not absent:
            return None
        other = self.waiting.get(absent[0])
        notes: Notes = ()
        instead = "returned without reaching it"
        if other:
            parting = next(b for a, b in zip(path, other.path, strict=False) if a is not b)
            instead = f"waits at another, by way of {line_words(module, parting)}"
            notes = (("the other barrier is reached here", Moment(other.step, parting)),)
        message = (
            f"only {len(self.items) - len(absent)} of {len(self.items)} work-items reach this "
            f"barrier: {shape.label(absent[0])} {instead}"
        )
        calls, label = path[-2::-1], shape.label(waiter)
        return Report(Kind.BARRIER_DIVERGENCE, message, step, path[-1], None, notes, calls, label)
