"""The ways out of generated code, and what is known of each of its lines."""

import struct
from dataclasses import dataclass
from typing import NamedTuple

from irdebug.interp.code import Code
from irdebug.interp.fast.allocas import Allocas
from irdebug.interp.fast.variables import Boxer
from irdebug.interp.values import Value


class Bail(Exception):
    """The current instruction has had no effect, and the stepper is to execute it."""


class Finish(Exception):
    """The current instruction has been executed and counted, but lacks its result."""

    def __init__(self, result: Value) -> None:
        self.result = result


# Python makes some checks for us: an unbound local, the end of an object, a zero divisor.
BAILS = (Bail, NameError, IndexError, KeyError, ZeroDivisionError, struct.error)


class Declined(Exception):
    """While generating: this instruction has no fast form."""


class Write(NamedTuple):
    """A store, by the locals that hold its address or by the alloca that lives in locals."""

    object: str
    offset: str
    size: int
    alloca: int | None = None


class LineState(NamedTuple):
    pc: int
    uncounted: int  # steps done, but not yet taken from the budget `n`
    unrecorded: Write | None  # the last store, if the machine has not been told of it


@dataclass
class LineTable:
    """What it takes to turn the locals of one generated function into a frame."""

    code: Code
    places: list[LineState]  # by line, from 0
    registers: Boxer
    in_locals: Boxer  # of the allocas
    allocas: Allocas
    resumes: bool
