"""Entering and leaving functions."""

from collections.abc import Sequence

from irdebug.interp.frames import CallBack, Frame
from irdebug.interp.machine import Machine
from irdebug.interp.memory.objects import MemoryObject
from irdebug.interp.stops import Kind, LimitReached, UndefinedBehavior, Unsupported
from irdebug.interp.taint import defined_pointer, passed_on
from irdebug.interp.values import Value, worst_taint
from irdebug.interp.values.wording import show_pointer
from irdebug.ir import Function, Type


def function_at(machine: Machine, value: Value) -> Function:
    pointer = defined_pointer(machine, value, "the called pointer")
    function = machine.program.functions.get(pointer.object)
    if not function or pointer.offset:
        raise UndefinedBehavior(Kind.INVALID_CALL, f"{show_pointer(pointer)} is not a function")
    return function


def new_frame(machine: Machine, function: Function) -> Frame:
    limit = machine.options.max_stack_depth
    if limit and len(machine.frames) >= limit:
        message = f"the limit of {limit:,} frames (--max-stack-depth)"
        raise LimitReached(Kind.MAX_STACK_DEPTH, message)
    top = machine.frames[-1].stack_top if machine.frames else machine.thread.stack_base
    return Frame(machine.program.code(function), top, machine.steps)


def enter(machine: Machine, frame: Frame, arguments: Sequence[Value]) -> None:
    function = frame.code.function
    pairs = zip(function.parameters, arguments, strict=False)
    for slot, (parameter, value) in enumerate(pairs, frame.code.first_parameter):
        if taint := worst_taint(value):
            given = taint.origin.name if taint.origin else "poison"
            note = f"{given} was passed to @{function.name} as {parameter.name}"
            value = passed_on(machine, value, note, parameter.name)
        frame.registers[slot] = value
    machine.frames.append(frame)


def allocate(
    machine: Machine, frame: Frame, name: str, size: int, alignment: int, type_: Type | None
) -> MemoryObject:
    """An unwritten object that lives until the frame returns."""
    created = machine.memory.allocate_on_stack(name, size, alignment, frame.stack_top)
    created.type, created.allocated = type_, machine.now
    frame.stack_top = created.base + size + 1
    frame.allocas.append(created)
    return created


def leave(machine: Machine) -> Frame:
    moment = machine.now
    frame = machine.frames.pop()
    for owned in frame.allocas:
        machine.memory.free(owned, moment)
    if not machine.frames:
        machine.thread.last_frame = frame
    return frame


def call_back(machine: Machine, request: CallBack) -> None:
    """Enter a function that no call instruction names."""
    function = function_at(machine, request.function)
    if not function.is_defined:
        raise Unsupported(f"the library function @{function.name} as a callback")
    if len(function.parameters) > len(request.arguments):
        message = f"@{function.name} takes more than the {len(request.arguments)} arguments it gets"
        raise UndefinedBehavior(Kind.MISMATCHED_CALL, message)
    frame = new_frame(machine, function)
    frame.then = request.then
    enter(machine, frame, request.arguments)
