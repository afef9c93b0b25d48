"""What takes the place of the top frame while generated code calls a handler or a hook."""

from typing import NamedTuple

from irdebug.interp.memory.objects import MemoryObject
from irdebug.ir.model import Instruction


class StandIn(NamedTuple):
    """Most handlers ask a frame only where it is."""

    instruction: Instruction


class Growth:
    """The part of a frame that the stepper's handlers use to grow and shrink its stack."""

    __slots__ = ("allocas", "instruction", "stack_top")
    instruction: Instruction

    def __init__(self, stack_top: int, allocas: list[MemoryObject]) -> None:
        self.stack_top, self.allocas = stack_top, allocas
