"""Why a thread cannot go on, and how to say so."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from irdebug.interp.frames import Resume
from irdebug.interp.machine import Machine
from irdebug.interp.memory.objects import Access
from irdebug.interp.values.wording import cell_name


class WaitKind(StrEnum):
    """JSON reports use the values."""

    JOIN = "join"
    MUTEX = "mutex"
    READ_LOCK = "read-lock"
    WRITE_LOCK = "write-lock"
    CONDITION = "condition"
    SEMAPHORE = "semaphore"
    BARRIER = "barrier"
    ONCE = "once"
    FUTEX = "futex"
    SLEEP = "sleep"


_WORDS = {
    WaitKind.JOIN: "for {who} to end",
    WaitKind.MUTEX: "to lock {place}",
    WaitKind.READ_LOCK: "to lock {place} for reading",
    WaitKind.WRITE_LOCK: "to lock {place} for writing",
    WaitKind.CONDITION: "for a signal on {place}",
    WaitKind.SEMAPHORE: "for a post to {place}",
    WaitKind.BARRIER: "for more threads at the barrier {place}",
    WaitKind.ONCE: "for {who} to finish the initialisation that {place} guards",
    WaitKind.FUTEX: "for a wake-up on the futex {place}",
    WaitKind.SLEEP: "for time to pass",
}


@dataclass(frozen=True)
class Wait:
    """A woken thread executes its call again. With `woken` or `expired`, that takes its place."""

    kind: WaitKind
    place: Access | None = None
    holders: Callable[[], Sequence[int]] = tuple  # the threads that it waits for, if known
    woken: Resume | None = None
    deadline: int | None = None  # on the clock
    expired: Resume | None = None
    joins: int | None = None  # the thread whose end wakes it
    bits: int = -1  # of a futex: a wake-up must have one of them

    def words(self, machine: Machine) -> str:
        """What completes "thread 1 waits …"."""
        holders = self.holders()
        who = " and ".join(name_of(machine, item) for item in holders)
        place = self.place and lock_name(machine, self.place)
        text = _WORDS[self.kind].format(who=who, place=place)
        if holders and "{who}" not in _WORDS[self.kind]:
            text += f", which {who} {'hold' if len(holders) > 1 else 'holds'}"
            if all(map(machine.scheduler.has_finished, holders)):
                text += " beyond its end"
        timed = self.deadline is not None and self.kind != WaitKind.SLEEP
        return f"{text}, or for a time-out" if timed else text


def lock_name(machine: Machine, place: Access) -> str:
    """That of the largest struct which starts there, and not of its first field."""
    name = place.object.name
    fields = cell_name(machine.layout, place.object, place.offset).removeprefix(name)
    return name + re.sub(r"\.0(\.0|\[0\])*$", "", fields)


def name_of(machine: Machine, item: int) -> str:
    """In a program that cannot start threads, the only one has no label."""
    return machine.scheduler.thread(item).label or "the program"


def find_cycle(waiting: Mapping[int, Wait]) -> list[int]:
    """Threads that each wait for the next with no time-out, and the last for the first."""
    cleared: set[int] = set()
    for first in sorted(waiting):
        pending = [[first]]
        while pending:
            *before, item = pending.pop()
            if item in before:
                return before[before.index(item) :]
            if item not in cleared and item in waiting and waiting[item].deadline is None:
                cleared.add(item)
                pending += [[*before, item, holder] for holder in waiting[item].holders()]
    return []
