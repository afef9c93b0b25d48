"""What takes the place of the top frame while generated code calls a handler or a hook."""

from dataclasses import dataclass
from typing import NamedTuple

from irdebug.interp.memory.objects import MemoryObject
from irdebug.ir import Instruction


class StandIn(NamedTuple):
    """Most handlers ask a frame only where it is."""

    instruction: Instruction


@dataclass(slots=True)
class GrowingStack:
    """The part of a frame that the stepper's handlers use to grow and shrink its stack."""

    stack_top: int
    allocas: list[MemoryObject]
    instruction: Instruction | None = None
