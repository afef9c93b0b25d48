"""Turns the Python frames of generated code into the frames that the stepper would have had."""

import dis
from collections.abc import Iterator
from inspect import currentframe
from types import CodeType, FrameType, GeneratorType
from typing import Any

from irdebug.interp.fast.exits import BAILS, Finish, LineState, LineTable
from irdebug.interp.fast.unit import Unit
from irdebug.interp.fast.variables import Scope
from irdebug.interp.frames import Frame
from irdebug.interp.memory.objects import Access, MemoryObject, new_tuple
from irdebug.interp.ops.calls import CallSite
from irdebug.interp.stops import Exited, Stop
from irdebug.interp.values import Pointer, Value
from irdebug.ir import Instruction

Activation = tuple[LineTable, LineState, FrameType]


def _line_of_unbound_use(code: CodeType, offset: int) -> int:
    """Python 3.11 fuses a store with the load after it, and blames the store if that fails."""
    offset += 2 * (code.co_code[offset] == dis.opmap["STORE_FAST"])
    return next(line or 0 for start, end, line in code.co_lines() if start <= offset < end)


def _activations(unit: Unit, reason: Exception) -> Iterator[Activation]:
    entry = reason.__traceback__
    while entry:
        frame, line = entry.tb_frame, entry.tb_lineno
        if table := unit.line_tables.get(frame.f_code.co_filename):
            if isinstance(reason, NameError) and not entry.tb_next:
                line = _line_of_unbound_use(frame.f_code, entry.tb_lasti)
            yield table, table.places[line - 1], frame
        entry = entry.tb_next


def running_calls(unit: Unit) -> list[Instruction]:
    """While a handler runs for generated code: the calls that led there, outermost first."""
    found, frame = [], currentframe()
    while frame:
        if table := unit.line_tables.get(frame.f_code.co_filename):
            found.append((table, frame))
            if table.resumes:
                break
        frame = frame.f_back
    return [table.code.instructions[table.places[f.f_lineno - 1].pc] for table, f in found[:0:-1]]


def hand_over(unit: Unit, root: Frame, reason: Exception) -> int:
    """`root` is the frame that generated code took over. Returns how many it has made."""
    machine = unit.machine
    frames: list[Frame] = []
    steps = 0
    for table, place, python in _activations(unit, reason):
        scope = python.f_locals
        frame = _new_frame(unit, table, place, scope, steps + 1) if frames else root
        frame.pc = place.pc
        _fill(unit, frame, table, scope)
        frames.append(frame)
        steps = unit.end - scope["n"] + place.uncounted
    machine.frames[-1:] = frames
    machine.last_write = _last_write(unit, frames, place, scope)
    if isinstance(reason, BAILS):
        machine.steps = steps
    elif isinstance(reason, Finish):
        _finish(unit, frames[-1], reason)
    else:
        machine.end(reason)
    return len(frames)


def pause(unit: Unit, root: Frame, pc: int) -> None:
    """Generated code waits at `pc`. The frame's values are stale until `settle`."""
    machine = unit.machine
    machine.frames[-1], root.pc = root, pc
    machine.last_write = _as_access(machine.last_write, [root])


def settle(unit: Unit, root: Frame, waiting: "GeneratorType[int, int, None]") -> None:
    assert waiting.gi_frame
    _fill(unit, root, unit.line_tables[waiting.gi_code.co_filename], waiting.gi_frame.f_locals)


def _new_frame(
    unit: Unit, table: LineTable, place: LineState, scope: Scope, called_at: int
) -> Frame:
    frame, allocas = Frame(table.code, scope["t"], called_at), table.allocas
    if allocas.all and place.pc:
        frame.stack_top = scope["u"]
        frame.allocas = [
            allocas.create(unit.machine, index, scope["t"], scope["i"], called_at)
            if index in allocas.in_locals
            else scope[f"o{index}"]
            for index in range(len(allocas.all))
        ]
        frame.registers[: len(frame.allocas)] = map(Pointer, frame.allocas)
    frame.allocas[:0] = [scope[f"o{slot}"] for slot in allocas.by_value]
    if "s" in scope:
        frame.allocas += scope["s"].allocas
    return frame


def _fill(unit: Unit, frame: Frame, table: LineTable, scope: Scope) -> None:
    machine = unit.machine
    if "s" in scope:
        frame.stack_top = scope["s"].stack_top
    table.registers.box(scope, frame.registers)
    contents: dict[int, Value] = {}
    table.in_locals.box(scope, contents)
    for slot, value in contents.items():
        target = frame.registers[slot].object
        machine.memory.touch(target)
        machine.program.codec(target.type).write(machine, target, 0, value)


def _last_write(unit: Unit, frames: list[Frame], place: LineState, scope: Scope) -> Access | None:
    last: Any = unit.machine.last_write
    if write := place.unrecorded:
        if write.alloca is None:
            target = scope.get(write.object) or unit.namespace[write.object]
            offset = scope[write.offset] if write.offset in scope else int(write.offset.strip("()"))
            return Access(target, offset, write.size)
        last = scope["i"] + write.alloca
    return _as_access(last, frames)


def _as_access(last: Any, frames: list[Frame]) -> Access | None:
    """Generated code leaves a plain tuple, or the id of an alloca that it holds in locals."""
    if type(last) is int:
        owned: list[MemoryObject] = [found for frame in frames for found in frame.allocas]
        return next((Access(o, 0, o.size) for o in owned if o.id == last), None)
    return new_tuple(Access, last) if type(last) is tuple else last


def _finish(unit: Unit, frame: Frame, finished: Finish) -> None:
    machine, run = unit.machine, frame.code.build(frame.pc).run
    try:
        if isinstance(run, CallSite):
            return run.finish(machine, finished.result)
    except (Stop, Exited) as reason:
        return machine.end(reason)
    machine.define(frame, finished.result)
    frame.pc += 1
    return None
