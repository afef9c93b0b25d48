"""Looking at values, frames and memory."""

import re

from irdebug.debug.expressions import evaluate, find_place, live_objects
from irdebug.errors import InputError
from irdebug.features.memory import rows as view
from irdebug.features.source.rows import printed_variable
from irdebug.features.values.pages import stack_rows
from irdebug.features.values.rows import defined_slots, value_rows, value_spans
from irdebug.features.values.why import report_rows
from irdebug.features.values.why import why as explain_why
from irdebug.interp.memory.peek import peek
from irdebug.interp.options import natural
from irdebug.interp.values.wording import RADIXES, cell_name, show
from irdebug.session import naming
from irdebug.session.requests import Focus
from irdebug.session.session import Change, Session
from irdebug.session.settings import one_of
from irdebug.session.table import Reply, Work, command
from irdebug.view.rows import Row, prose

GROUP = "Values and memory"
_RADIX_LETTERS = {"d": "signed", "u": "unsigned", "x": "hex", "t": "binary"}
_MAX_LISTED = 1000  # rows in a reply, which is a copy and does not follow the run


@command(
    "why [VALUE] [at STEP]", GROUP, aliases=["w"], keys=["w"], hint="why", complete=naming.values
)
def why(session: Session, arguments: str) -> Work[Reply]:
    """Trace a value, a place in memory or a stop back to its cause.

    With no argument it asks about the cursor. Enter on a row goes to that moment.
    """
    subject, at, step = f" {arguments}".partition(" at ")
    debugger = session.require_run()
    if at:
        yield from debugger.go_to(natural(step.strip()))
        session.moved()
    now = debugger.machine.steps
    try:
        return (yield from explain_why(session, subject.strip()))
    finally:
        if debugger.machine.steps != now:  # interrupted on its way through time
            session.moved()
        session.announce(Change.RUN)


def _split_format(arguments: str) -> tuple[str, str]:
    found = re.fullmatch(r"(?:/(\S*))?\s*(.*)", arguments, re.DOTALL)
    assert found
    return found[1] or "", found[2]


@command("print [/x] VALUE", GROUP, aliases=["p"], complete=naming.values)
def print_(session: Session, arguments: str) -> str:
    """Show %name, @global, @table[3], %pair.1, *%pointer or a source variable.

    `/d`, `/u`, `/x` and `/t` show it signed, unsigned, in hex or in binary.
    """
    letter, text = _split_format(arguments)
    radix = _RADIX_LETTERS[one_of(*_RADIX_LETTERS)(letter)] if letter else session.radix
    if shown := printed_variable(session, text, radix):
        return shown
    type_, value = evaluate(session.require_run().machine, session.frame, text)
    return f"{text} = {type_} {show(type_, value, radix)}"


@command("x [/COUNT[TYPE]] PLACE", GROUP, complete=naming.values)
def examine(session: Session, arguments: str) -> Reply:
    """Show memory as bytes, or as a type: `x/16 %p`, `x/4i32 @table`, `x/2ptr %node`.

    `··` was never written, `?` marks a drawn byte, and `!!` is poison.
    """
    format_, text = _split_format(arguments)
    found = re.fullmatch(r"(\d*)(i[1-9]\d{0,2}|half|bfloat|float|double|ptr|xb|b|x|)", format_)
    if not found:
        raise InputError(f"/{format_} is not a count and a type, such as /16, /4i32 or /2double.")
    machine = session.require_run().machine
    target, offset, _ = find_place(machine, session.frame, text)
    if len(found[2]) < 3 and not found[2].startswith("i"):
        end = offset + min(natural(found[1] or "64"), _MAX_LISTED * view.BYTES_PER_ROW)
        return Reply(
            title=view.describe(target), rows=list(view.byte_rows(session, target, offset, end))
        )
    type_ = session.module.reader(found[2]).type()
    size, stride = machine.layout.store_size(type_), machine.layout.size(type_)
    offsets = range(offset, target.size - size + 1, stride)[
        : min(natural(found[1] or "1"), _MAX_LISTED)
    ]
    rows = [
        Row(
            [
                (f"{cell_name(machine.layout, target, at)}  ", "local"),
                *value_spans(type_, peek(machine, target, at, type_), session.radix),
            ]
        )
        for at in offsets
    ]
    return Reply("" if rows else f"No {type_} fits there.", view.describe(target), rows)


@command("locals", GROUP)
def locals_(session: Session, _: str) -> Reply:
    """List the values of the selected frame."""
    session.require_run()
    frame = session.frame
    rows = value_rows(session, frame, defined_slots(frame))[:_MAX_LISTED] if frame else []
    return Reply("" if rows else "No value is defined yet.", "Values", rows)


@command("backtrace", GROUP, aliases=["bt", "where"])
def backtrace(session: Session, _: str) -> Reply:
    """List the call stack."""
    session.require_run()
    return Reply(title="Stack", rows=stack_rows(session)[:_MAX_LISTED])


@command("frame NUMBER", GROUP)
def frame(session: Session, number: str) -> None:
    """Select a frame. The innermost is 0."""
    session.require_run()
    if natural(number) >= len(session.frames):
        raise InputError(f"There is no frame {number}.")
    session.frame_number = int(number)
    session.cursor = session.frames[-1 - session.frame_number].instruction.line
    session.announce(Change.SELECTION | Change.VIEW)


@command("up", GROUP, keys=["u"])
def up(session: Session, _: str) -> None:
    """Select the caller's frame."""
    if session.frame_number + 1 >= len(session.frames):
        raise InputError("This is the outermost frame.")
    frame(session, str(session.frame_number + 1))


@command("down", GROUP, keys=["d"])
def down(session: Session, _: str) -> None:
    """Select the callee's frame."""
    if not session.frame_number:
        raise InputError("This is the innermost frame.")
    frame(session, str(session.frame_number - 1))


@command("radix [signed|unsigned|hex|binary]", GROUP, keys=["v"], complete=lambda _: RADIXES)
def radix(session: Session, name: str) -> str:
    """Show integers in another way; with no argument, the next."""
    following = RADIXES[(RADIXES.index(session.radix) + 1) % len(RADIXES)]
    session.radix = one_of(*RADIXES)(name) if name else following
    session.announce(Change.VIEW)
    return f"integers are shown as {session.radix}"


@command("findings", GROUP, keys=["!"])
def findings(session: Session, _: str) -> Reply:
    """List the warnings so far, and the error if there is one, each with its cause."""
    machine = session.require_run().machine
    reports = [*machine.findings.values(), machine.outcome and machine.outcome.error]
    rows = [row for report in reports if report for row in report_rows(session, report)]
    return Reply("" if rows else "Nothing has been found so far.", "Findings", rows)


@command("output", GROUP)
def output(session: Session, _: str) -> Reply:
    """Show all that the program has printed up to this step."""
    text = session.require_run().machine.output.decode(errors="backslashreplace")
    return (
        Reply(title="Output", rows=prose(text.removesuffix("\n")))
        if text
        else Reply("No output so far.")
    )


@command("memory [PLACE]", GROUP, complete=naming.values)
def memory(session: Session, text: str) -> Reply | None:
    """List the objects in memory, or open the one that a place or pointer is in."""
    machine, state = session.require_run().machine, session.state(view.MemoryView)
    place = find_place(machine, session.frame, text) if text else None
    state.trail = [*state.trail, (place.object.id, place.offset)] if place else []
    session.show("memory")
    session.announce(Change.VIEW)
    if session.screen:
        session.request(Focus("memory"))
        return None
    if not place:
        return Reply(
            title="Memory", rows=view.object_rows(session, [*live_objects(machine)])[:_MAX_LISTED]
        )
    typed = view.has_cells(machine, place.object) and not state.as_bytes
    rows = (view.cell_rows if typed else view.byte_rows)(session, place.object)
    return Reply(title=view.describe(place.object), rows=rows[:_MAX_LISTED])


@command("memory-back", GROUP, keys=["backspace"], pane="memory", hint="back")
def memory_back(session: Session, _: str) -> None:
    """Return to the object, or the list, that the memory pane showed before."""
    del session.state(view.MemoryView).trail[-1:]
    session.announce(Change.VIEW)


@command("memory-bytes", GROUP, keys=["y"], pane="memory", hint="bytes")
def memory_bytes(session: Session, _: str) -> str:
    """Switch the memory pane between typed values and bytes."""
    state = session.state(view.MemoryView)
    state.as_bytes = not state.as_bytes
    session.announce(Change.VIEW)
    return f"objects are shown as {'bytes' if state.as_bytes else 'typed values'}"
