"""Calling the stepper's own handlers and the machine's observers from generated code."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from irdebug.interp.access import Access
from irdebug.interp.code import Code
from irdebug.interp.fast.exits import Declined, Finish
from irdebug.interp.fast.variables import Variable, variable_for
from irdebug.interp.fast.writer import Writer
from irdebug.interp.frames import CallBack, Frame
from irdebug.interp.objects import MemoryObject, quickly
from irdebug.interp.ops.calls import CallSite
from irdebug.interp.registry import Handler
from irdebug.interp.values import Value
from irdebug.ir.model import Instruction
from irdebug.ir.operands import GlobalRef

if TYPE_CHECKING:
    from irdebug.interp.machine import Machine

# These need a real frame.
_FOR_THE_STEPPER = frozenset({"alloca", "va_arg", "unreachable"})


class StandIn(NamedTuple):
    """The top frame while a handler runs, which tells it only where it is."""

    code: Code
    pc: int
    instruction: Instruction


def _stand_in(w: Writer) -> Frame:
    return cast(Frame, StandIn(w.code, w.place.pc, w.here))


def observer(w: Writer, size: int, *, write: bool) -> str:
    """Names a function that tells of an access. It returns whether generated code must stop."""
    unit, machine, frame = w.unit, w.unit.machine, _stand_in(w)

    def observe(left: int, target: MemoryObject, offset: int) -> bool:
        machine.steps, machine.frames[-1] = unit.end - left, frame
        access = quickly(Access, (target, offset, size, write))
        for notify in machine.observers:
            notify(access)
        return bool(machine.trapped) or machine.steps >= machine.due

    return w.name_for(observe)


def borrow(w: Writer) -> None:
    """The fast form of any instruction that has none of its own."""
    operation = w.code.ops[w.place.pc] or w.code.build(w.place.pc)
    if operation.transfers or w.here.opcode in _FOR_THE_STEPPER:
        raise Declined
    result = variable_for(w.here.type, str(w.place.pc))
    _call_handler(w, operation.run, result, None)
    if w.here.name:
        w.define(result)


def model_of(w: Writer) -> tuple[Handler, int | None]:
    site, callee = (w.code.ops[w.place.pc] or w.code.build(w.place.pc)).run, w.here.callee
    assert isinstance(site, CallSite)
    assert isinstance(callee, GlobalRef)
    return site.model(w.code.program.module.functions[callee.name])


def call_model(w: Writer, result: Variable) -> None:
    handler, count = model_of(w)
    _call_handler(w, handler, result, -1 if count is None else count)  # the last is the callee


def _call_handler(w: Writer, handler: Handler, result: Variable, count: int | None) -> None:
    """It gets the first `count` operands."""
    prepare = (w.code.ops[w.place.pc] or w.code.build(w.place.pc)).prepare
    operands = [w.operand(index).boxed for index in range(len(w.here.all_operands))]

    def prepared(machine: "Machine", *values: Value) -> Value:
        assert prepare
        return handler(machine, *prepare(machine, values)[:count])

    name = w.name_for(_wrapped(w, prepared if prepare else handler, result))
    w.record_write()
    call = f"{name}({', '.join([w.left_after, *(operands if prepare else operands[:count])])})"
    w.emit(f"{result.parts}, = {call}" if w.here.name else call)


def _wrapped(w: Writer, handler: Handler, result: Variable) -> Callable[..., Any]:
    unit, machine, frame = w.unit, w.unit.machine, _stand_in(w)
    unbox = result.unbox if w.here.name else lambda _: ()

    def run(left: int, *operands: Value) -> Any:
        machine.steps, machine.frames[-1] = unit.end - left, frame
        value = handler(machine, *operands)
        parts = None if type(value) is CallBack else unbox(value)
        if parts is None or machine.trapped or machine.steps >= machine.due:
            raise Finish(value)
        return parts

    return run
