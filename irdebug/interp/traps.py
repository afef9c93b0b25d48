"""Reasons for `Machine.run` to pause. They never change what the program does."""

from dataclasses import dataclass
from enum import StrEnum

from irdebug.ir import Instruction


class Event(StrEnum):
    DRAW = "draw"
    POISON = "poison"  # the first of the run
    OBSERVED = "observed"  # drawn bits reached something that shows
    FINDING = "finding"
    WRITE = "write"  # to bytes that `Traps.writes` lists
    BARRIER = "barrier"  # it opened
    GROUP = "group"  # a work-group started


@dataclass(frozen=True)
class Traps:
    before: frozenset[Instruction] = frozenset()  # one of these is next
    events: frozenset[Event] = frozenset()  # one of these has just happened
    writes: tuple[tuple[int, range], ...] = ()  # bytes of the object with this id were written
    depth: int = 0  # the stack has at most this many frames


NO_TRAPS = Traps()
