"""Stack objects besides a function's first allocas: arrays of variable length, and `byval`."""

from collections.abc import Callable
from typing import Any, cast

from irdebug.interp.fast.exits import Declined
from irdebug.interp.fast.stand_ins import GrowingStack
from irdebug.interp.fast.storage.blocks import require_copyable
from irdebug.interp.fast.variables import Ptr
from irdebug.interp.fast.writer import Writer
from irdebug.interp.frames import Frame
from irdebug.interp.memory.objects import MemoryObject
from irdebug.interp.ops.calls import copy_by_value
from irdebug.interp.values import Pointer
from irdebug.ir import Function, Parameter


def top(w: Writer) -> str:
    return "s.stack_top" if w.allocas.grows else "u" if w.resumes or w.allocas.all else "t"


def pass_by_value(w: Writer, callee: Function, arguments: list[str]) -> str:
    """Makes the copies, puts them among the arguments, and tells the new top of the stack.

    A copy cannot be undone, so everything that could bail is checked first.
    """
    copied = {k: p for k, p in enumerate(callee.parameters) if p.attributes.byval}
    if not copied:
        return top(w)
    if w.unit.mode.hooked:
        raise Declined
    memory, room = w.unit.machine.memory, 0
    for index, parameter in copied.items():
        assert parameter.attributes.byval
        source, size = w.take(Ptr, index), w.layout.size(parameter.attributes.byval)
        require_copyable(w, source, size)
        room += size + 2 * (parameter.attributes.number("align") or size) + 1
    w.bail_if(f"{top(w)} + {room} >= {memory.stack_end}")
    w.bail_if(bool(memory.limit) and f"memory.used + {room} > {memory.limit}")
    w.emit(f"x = {', '.join(arguments)}")  # bails now if an argument is unbound
    w.emit(f"{w.name_for(w.unit.make_callable)}({w.name_for(callee)})")
    w.emit(f"xs = GrowingStack({top(w)}, [])")
    for index, parameter in copied.items():
        copy = w.name_for(_copier(w, parameter))
        w.emit(f"x{index} = {copy}({w.left_after}, xs, {arguments[index]})")
        arguments[index] = f"x{index}, 0"
    return "xs.stack_top"


def _copier(w: Writer, parameter: Parameter) -> Callable[..., Any]:
    unit, machine, here = w.unit, w.unit.machine, w.here

    def copy(left: int, growth: GrowingStack, source: MemoryObject, offset: int) -> MemoryObject:
        growth.instruction = here
        machine.steps, machine.frames[-1] = unit.end - left, cast(Frame, growth)
        return copy_by_value(machine, machine.frames[-1], parameter, Pointer(source, offset)).object

    return copy
