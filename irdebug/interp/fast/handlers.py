"""Calling the stepper's own handlers and the machine's hooks from generated code."""

from collections.abc import Callable
from typing import Any, cast

from irdebug.interp.fast.allocas import moves_the_stack
from irdebug.interp.fast.exits import Declined, Finish
from irdebug.interp.fast.stand_ins import GrowingStack, StandIn
from irdebug.interp.fast.variables import Ptr, Variable
from irdebug.interp.fast.writer import Writer
from irdebug.interp.frames import CallBack, Frame
from irdebug.interp.hooks import AccessHook
from irdebug.interp.machine import Machine
from irdebug.interp.ops.calls import CallSite
from irdebug.interp.registry import Handler
from irdebug.interp.values import Value
from irdebug.ir import GlobalRef, Instruction

_FOR_THE_STEPPER = frozenset({"va_arg", "unreachable"})


def tell_hooks(w: Writer, hooks: list[AccessHook], at: Ptr, size: int) -> str:
    """Returns the condition under which the stepper must take over once the access is made."""
    frame, here = w.name_for(StandIn(w.here)), w.name_for(w.here)
    calls = [f"{w.name_for(hook)}({here}, {at.parts}, {size})" for hook in hooks]
    line = "; ".join([f"m.steps = {w.step}", f"m.frames[-1] = {frame}", *calls])
    if (known := w.unit.namespace.get(at.object)) and not known.constant:  # a global variable
        w.emit(line)
        return "m.trapped or not m.due"
    w.emit(f"if xs := {at.object}.kind is not STACK and not {at.object}.constant: {line}")
    return "xs and (m.trapped or not m.due)"


def borrow(w: Writer) -> None:
    """The fast form of any instruction that has none of its own."""
    operation = w.code.build(w.place.pc)
    if operation.transfers or w.here.opcode in _FOR_THE_STEPPER:
        raise Declined
    result = w.fresh()
    _call_handler(w, operation.run, result, None)
    if w.here.name:
        w.define(result)


def model_of(w: Writer) -> tuple[Handler, int | None]:
    site, callee = w.code.build(w.place.pc).run, w.here.callee
    assert isinstance(site, CallSite)
    assert isinstance(callee, GlobalRef)
    return site.model(w.code.program.module.functions[callee.name])


def call_model(w: Writer, result: Variable) -> None:
    handler, count = model_of(w)
    _call_handler(w, handler, result, -1 if count is None else count)  # the last is the callee


def _call_handler(w: Writer, handler: Handler, result: Variable, count: int | None) -> None:
    """The handler gets the first `count` operands."""
    prepare = w.code.build(w.place.pc).prepare
    operands = [w.operand(index).boxed for index in range(len(w.here.all_operands))]

    def prepared(machine: Machine, *values: Value) -> Value:
        assert prepare
        return handler(machine, *prepare(machine, values)[:count])

    run, growth = prepared if prepare else handler, ["s"] if moves_the_stack(w.here) else []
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
    return w.resumes and w.unit.mode.hooked and w.here.opcode == "call" and not w.here.name


def _on_own_stack(handler: Handler, here: Instruction) -> Handler:
    def run(machine: Machine, growth: GrowingStack, *operands: Value) -> Value:
        growth.instruction, machine.frames[-1] = here, cast(Frame, growth)
        return handler(machine, *operands)

    return run


def _wrapped(w: Writer, handler: Handler, result: Variable) -> Callable[..., Any]:
    unit, machine, frame = w.unit, w.unit.machine, cast(Frame, StandIn(w.here))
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
