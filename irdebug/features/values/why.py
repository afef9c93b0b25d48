"""Why a value, a byte or a stop is what it is."""

from dataclasses import replace

from irdebug.debug.debugger import Debugger
from irdebug.debug.expressions import MemoryCell, find_cell, is_local, local, spelled
from irdebug.features.values.rows import value_spans
from irdebug.interp import Frame, Machine, Origin, Report, Traps
from irdebug.interp.memory.objects import FREED
from irdebug.interp.memory.peek import peek
from irdebug.interp.reports import STATUS_WORDS
from irdebug.interp.values import Pointer, Value, worst_taint
from irdebug.interp.values.wording import cell_name, show
from irdebug.ir import Instruction, Local, local_name
from irdebug.session.kit import InputError, Reply, Session, Work
from irdebug.view import Row, Span

_LINE_WIDTH = 5
_MAX_BYTES = 256  # of a place to ask about
_POISON, _UNDEF = ("!", "poison"), ("?", "undef")


def why(session: Session, subject: str) -> Work[Reply]:
    """`subject` names a value or a place; empty, it is whatever the cursor is on."""
    debugger = session.require_run()
    machine, frame, now = debugger.machine, session.frame, debugger.machine.steps
    if not subject and (report := _report_at_cursor(session, machine)):
        return _reply("Why", report_rows(session, report))
    place = None if subject else _about_to_load(session, machine)
    if place:
        subject = cell_name(machine.layout, place.object, place.offset)
    subject = subject or _value_at_cursor(session)
    ended = bool(machine.outcome)
    shown_item = machine.shown_item
    if not place and is_local(frame, subject):
        rows = yield from _of_local(session, debugger, local_name(subject))
    else:
        rows = yield from _of_memory(debugger, place or find_cell(machine, frame, subject))
    yield from debugger.go_to(now + ended)  # the search travels in time
    machine.look_at(shown_item)
    return _reply(f"Why {subject}", rows)


def _reply(title: str, rows: list[Row]) -> Reply:
    """The end of a chain of bad values is its cause."""
    links = [row for row in rows if row.head and row.head[0] in (_POISON, _UNDEF)]
    return Reply(title=title, rows=rows, gist=links[-1] if links else None)


def _about_to_load(session: Session, machine: Machine) -> MemoryCell | None:
    """What the next instruction reads, if it is a sound load and the cursor is on it."""
    load = machine.instruction
    if machine.outcome or session.selection.frame_number or not load or load.line != session.cursor:
        return None
    place = _loaded_place(machine.frames[-1])
    size = machine.layout.store_size(load.type) if place else 0
    if not place or place.object.state == FREED or size > _MAX_BYTES:
        return None
    return place if 0 <= place.offset <= place.object.size - size else None


def _loaded_place(frame: Frame) -> MemoryCell | None:
    load = frame.instruction
    address: Value = (
        load.opcode == "load" and frame.registers[frame.code.operand_slots[frame.pc][0]]
    )
    if isinstance(address, Pointer) and address.object.id >= 0:
        return MemoryCell(address.object, address.offset, load.type)
    return None


def _report_at_cursor(session: Session, machine: Machine) -> Report | None:
    error = machine.outcome and machine.outcome.error
    for report in [error, *machine.findings.values()]:
        if report and report.line == session.cursor:
            return report
    return error if error and not _values_at_cursor(session) else None


def _values_at_cursor(session: Session) -> list[str]:
    """The results on the line that have a value, and then the operands; bad ones first."""
    frame = session.frame
    if not frame:
        return []
    function = frame.code.function
    here = function.on_line.get(session.cursor, ())
    results = [found.name for found in here if found is not frame.instruction]
    operands = [o.name for found in here for o in found.all_operands if isinstance(o, Local)]
    if session.cursor == function.line:
        operands += [parameter.name for parameter in function.parameters]
    for group in (results, operands):
        if names := [name for name in group if frame.value_of(name) is not None]:
            return sorted(names, key=lambda name: not worst_taint(frame.value_of(name)))
    return []


def _value_at_cursor(session: Session) -> str:
    if names := _values_at_cursor(session):
        return spelled(names[0])
    raise InputError("Nothing on this line has a value yet. Step on, or name one: why %x.")


def _row(
    instruction: Instruction | None, spans: list[Span], step: int | None, glyph: Span = (" ", "")
) -> Row:
    line = instruction.line if instruction else 0
    head = [glyph, (f"{line or '':>{_LINE_WIDTH}}  ", "dim")]
    if step is None:
        return Row(spans, head, wrap=True, line=line)
    return Row(
        [*spans, (f"  step\xa0{step:,}", "dim")],
        head,
        wrap=True,
        line=line,
        enter=f"goto {step} {line or ''}",
    )


def _by(thread: str) -> list[Span]:
    return [(f"  by {thread}", "accent")] if thread else []


def trail_rows(origin: Origin | None) -> list[Row]:
    rows = []
    for link in origin.chain() if origin else ():
        glyph = _POISON if link.poison else _UNDEF
        is_cause = not link.parent or link.parent.poison != link.poison
        spans = [(link.explanation, glyph[1] if is_cause else ""), *_by(link.thread)]
        rows.append(_row(link.instruction, spans, link.step, glyph))
    return rows


def report_rows(session: Session, report: Report) -> list[Row]:
    outcome = session.machine.outcome if session.machine else None
    status = STATUS_WORDS[outcome.status] if outcome and outcome.error is report else "warning"
    meaning = "warning" if status == "warning" else "error"
    spans = [(f"{status}: {report.message}", meaning), *_by(report.thread)]
    rows = [
        _row(report.instruction, spans, report.step, ("✗", meaning)),
        *trail_rows(report.origin),
    ]
    rows += [_row(moment.instruction, [(note, "")], moment.step) for note, moment in report.notes]
    if not report.origin and report.instruction and status != "warning" and session.frames:
        rows += _operand_rows(session.frames[-1], report.instruction, report.step - 1)
    return rows


def _operand_rows(frame: Frame, instruction: Instruction, step: int) -> list[Row]:
    """What the operands are now. Enter on one goes on to ask about it, as it was at `step`."""
    operands = instruction.all_operands
    names = dict.fromkeys(operand.name for operand in operands if isinstance(operand, Local))
    rows = []
    for name in names:
        if frame.value_of(name) is not None:
            type_, value = local(frame, name)
            definition = frame.code.function.definitions.get(name)
            row = _row(
                definition, [(name, "local"), (" was ", ""), *value_spans(type_, value)], None
            )
            rows.append(replace(row, enter=f"why {spelled(name)} at {step}"))
    return rows


def _of_local(session: Session, debugger: Debugger, name: str) -> Work[list[Row]]:
    machine, frame = debugger.machine, session.frame
    type_, value = local(frame, name)
    assert frame
    heading = [(name, "local"), (" is ", ""), *value_spans(type_, value, session.radix)]
    if (taint := worst_taint(value)) and taint.origin:
        return [Row(heading, wrap=True), *trail_rows(taint.origin)]
    definition = frame.code.function.definitions.get(name)
    if definition and definition.opcode == "alloca" and isinstance(value, Pointer):
        # The object knows when it was made, which saves replaying all that came since.
        text = machine.module.lines[definition.line - 1].strip()
        made = _row(definition, [(text, "strong")], value.object.allocated.step)
        return [Row(heading, wrap=True), made]
    step = yield from _step_before_definition(debugger, frame, definition)
    if step is None:
        return [Row([*heading, (", as it was given to the entry function", "")], wrap=True)]
    yield from debugger.go_to(step)
    return [Row(heading, wrap=True), *(yield from _produced_here(debugger, machine.frames[-1]))]


def _step_before_definition(
    debugger: Debugger, frame: Frame, definition: Instruction | None
) -> Work[int | None]:
    """A parameter is defined by its call."""
    machine, entered, thread = debugger.machine, frame.entered_at, debugger.machine.thread.label
    if not definition:
        return entered - 1 if frame in machine.frames[1:] else None
    # A call that is under way, or a fault, has not yet replaced the value.
    depth = machine.frames.index(frame) + 1 if frame in machine.frames else 0
    if depth and frame.instruction is definition:
        callee = machine.frames[depth : depth + 1]
        yield from debugger.go_to(
            callee[0].entered_at - 1 if callee else machine.steps - bool(machine.outcome)
        )
    return (yield from _last_before(debugger, [definition], thread, entered))


def _last_before(
    debugger: Debugger, instructions: list[Instruction], thread: str, entered: int
) -> Work[int | None]:
    """The latest step at which one of the instructions was next in one frame of one thread."""
    machine = debugger.machine

    def in_this_frame() -> bool:
        return machine.thread.label == thread and machine.frames[-1].entered_at == entered

    return debugger.find_last(Traps(frozenset(instructions)), in_this_frame, entered)


def _produced_here(debugger: Debugger, frame: Frame) -> Work[list[Row]]:
    """The instruction that is next, and what it is about to take."""
    machine, instruction = debugger.machine, frame.instruction
    step = machine.steps
    text = machine.module.lines[instruction.line - 1].strip()
    rows = [_row(instruction, [(text, "strong"), *_by(machine.thread.label)], step + 1)]
    if instruction.opcode == "phi":
        return rows + (yield from _phi_rows(debugger, instruction))
    rows += _operand_rows(frame, instruction, step)
    if place := _loaded_place(frame):
        rows += yield from _last_write(debugger, place)
    return rows


def _phi_rows(debugger: Debugger, phi: Instruction) -> Work[list[Row]]:
    machine, frame = debugger.machine, debugger.machine.frames[-1]
    # Other work-items may have taken steps since the branch, so it has to be searched for.
    branches = [frame.code.function.block_named[label].instructions[-1] for label in phi.labels]
    step = yield from _last_before(debugger, branches, machine.thread.label, frame.entered_at)
    if step is None:
        return []
    yield from debugger.go_to(step)
    frame = machine.frames[-1]
    branch = frame.instruction
    if branch.callee:
        return []  # an invoke returned here
    taken = replace(phi, operands=(phi.operands[phi.labels.index(branch.block)],))
    came_from = _row(branch, [(f"control came from %{branch.block}", "")], machine.steps + 1)
    return [came_from, *_operand_rows(frame, taken, machine.steps)]


def _of_memory(debugger: Debugger, place: MemoryCell) -> Work[list[Row]]:
    machine = debugger.machine
    if machine.layout.store_size(place.type) > _MAX_BYTES:
        raise InputError(f"Ask about one element, such as {spelled(place.object.name)}[0].")
    value = peek(machine, *place)
    cell = cell_name(machine.layout, place.object, place.offset)
    heading = Row([(f"{cell} is {show(place.type, value)}", "")], wrap=True)
    if (taint := worst_taint(value)) and taint.origin:
        return [heading, *trail_rows(taint.origin)]
    return [heading, *(yield from _last_write(debugger, place))]


def _last_write(debugger: Debugger, place: MemoryCell) -> Work[list[Row]]:
    machine, (target, offset, type_) = debugger.machine, place
    cell, born = cell_name(machine.layout, target, offset), target.allocated
    traps = Traps(writes=((target.id, range(offset, offset + machine.layout.store_size(type_))),))
    step = yield from debugger.find_last(traps, lambda: True, born.step, include_now=True)
    if step is None:
        return [_row(born.instruction, [(f"{cell} still has its first value", "")], born.step)]
    yield from debugger.go_to(step - 1)
    frame = machine.frames[-1]
    spans = [(f"{cell} was last written here", ""), *_by(machine.thread.label)]
    return [
        _row(frame.instruction, spans, step),
        *_operand_rows(frame, frame.instruction, step - 1),
    ]
