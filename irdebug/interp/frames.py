"""The call stack, as plain data that can be copied and put back."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import TYPE_CHECKING, NamedTuple

from irdebug.interp.code import Code, Jump
from irdebug.interp.memory.objects import MemoryObject
from irdebug.interp.values import Value
from irdebug.ir import Attributes, Instruction, Type

if TYPE_CHECKING:
    from irdebug.interp.machine import Machine

# Takes what a function returned. It must keep no state that changes: history cannot undo that.
Continuation = Callable[["Machine", Value], Value]
# Returned by a continuation that has moved on to another thread, so that no caller resumes.
SWITCHED = object()


class CallBack(NamedTuple):
    """Returned by a library function, such as qsort, to have the program's own code run.

    `then` gives the library function's result, or another CallBack.
    """

    function: Value  # a pointer
    arguments: Sequence[Value]
    then: Continuation


class VariadicArgument(NamedTuple):
    type: Type
    value: Value
    attributes: Attributes


class Frame:
    __slots__ = "allocas code entered_at incoming pc registers stack_top then variadic".split()

    def __init__(self, code: Code, stack_top: int, entered_at: int) -> None:
        self.code = code
        self.registers = code.registers.copy()  # None where a value is not yet defined
        self.pc = 0  # the next instruction; in a caller, its call
        self.incoming: Sequence[Value] = ()  # for the phis of the block just entered
        self.allocas: list[MemoryObject] = []
        self.stack_top = stack_top
        self.entered_at = entered_at  # the step of the call
        self.variadic: tuple[VariadicArgument, ...] = ()
        self.then: Continuation | None = None  # takes the result of a CallBack

    @property
    def instruction(self) -> Instruction:
        return self.code.instructions[self.pc]

    def value_of(self, name: str) -> Value:
        slot = self.code.slots.get(name)
        return None if slot is None else self.registers[slot]

    def follow(self, edge: Jump) -> None:
        self.pc = edge.pc
        self.incoming = edge.incoming(self.registers)

    def copy(self) -> "Frame":
        twin = copy(self)
        twin.registers, twin.allocas = self.registers.copy(), self.allocas.copy()
        return twin


class Thread:
    """One call stack. A kernel launch has one for each work-item."""

    def __init__(self, stack_base: int, label: str = "") -> None:
        self.stack_base = stack_base
        self.label = label
        self.frames: list[Frame] = []
        self.last_frame: Frame | None = None  # once all have returned, kept to be looked at

    def copy(self) -> "Thread":
        twin = copy(self)
        twin.frames = [frame.copy() for frame in self.frames]
        return twin
