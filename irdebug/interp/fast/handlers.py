"""Calling the stepper's own handlers and the machine's observers from generated code."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from irdebug.interp.access import Access
from irdebug.interp.code import Code
from irdebug.interp.fast.allocas import moves_the_stack
from irdebug.interp.fast.exits import Declined, Finish
from irdebug.interp.fast.stacks import Growth
from irdebug.interp.fast.variables import Variable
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

_FOR_THE_STEPPER = frozenset({"va_arg", "unreachable"})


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
    result = w.fresh()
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

    run, growth = prepared if prepare else handler, ["s"] * moves_the_stack(w.here)
    name = w.name_for(_wrapped(w, _on_own_stack(run, w.here) if growth else run, result))
    w.record_write()
    given = [w.left_after, *growth, *(operands if prepare else operands[:count])]
    call = f"{name}({', '.join(given)})"
    if _can_wait(w):
        after = w.place.pc + 1
        w.emit(f"if {call}: n = (yield {after}) + {w.place.uncounted + 1}")
        w.waits = True
    else:
        w.emit(f"{result.parts}, = {call}" if w.here.name else call)


def _can_wait(w: Writer) -> bool:
    """At a barrier, a work-item keeps its locals while the others have their turns."""
    return w.resumes and w.unit.mode.observed and w.here.opcode == "call" and not w.here.name


def _on_own_stack(handler: Handler, here: Instruction) -> Handler:
    def run(machine: "Machine", growth: Growth, *operands: Value) -> Value:
        growth.instruction, machine.frames[-1] = here, cast(Frame, growth)
        return handler(machine, *operands)

    return run


def _wrapped(w: Writer, handler: Handler, result: Variable) -> Callable[..., Any]:
    unit, machine, frame = w.unit, w.unit.machine, _stand_in(w)
    unbox, can_wait = result.unbox if w.here.name else lambda _: (), _can_wait(w)

    def run(left: int, *operands: Value) -> Any:
        machine.steps, machine.frames[-1] = unit.end - left, frame
        value = handler(machine, *operands)
        parts = None if type(value) is CallBack else unbox(value)
        if parts is None or machine.trapped:
            raise Finish(value)
        if machine.steps < machine.due:
            return parts
        if can_wait:
            return True
        raise Finish(value)

    return run
