"""Looking at values and frames."""

from irdebug.debug.expressions import evaluate
from irdebug.features.source.rows import printed_variable
from irdebug.features.values.pages import stack_rows
from irdebug.features.values.rows import defined_slots, value_rows
from irdebug.features.values.why import report_rows
from irdebug.features.values.why import why as explain_why
from irdebug.interp.values.wording import RADIXES, show
from irdebug.session import naming
from irdebug.session.kit import Command, InputError, Session, Work, natural, one_of
from irdebug.session.parts import Notation
from irdebug.session.replies import MAX_LISTED, Reply

_RADIX_LETTERS = {"d": "signed", "u": "unsigned", "x": "hex", "t": "binary"}


@Command("why", "[VALUE] [at STEP]", aliases=["w"], keys=["w"], hint="why", complete=naming.values)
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
        session.run.moved()


@Command("print", "[/x] VALUE", aliases=["p"], complete=naming.values)
def print_(session: Session, arguments: str) -> str:
    """Show %name, @global, @table[3], %pair.1, *%pointer or a source variable.

    `/d`, `/u`, `/x` and `/t` show it signed, unsigned, in hex or in binary.
    """
    letter, text = naming.split_format(arguments)
    radix = _RADIX_LETTERS[one_of(*_RADIX_LETTERS)(letter)] if letter else session.radix
    if shown := printed_variable(session, text, radix):
        return shown
    type_, value = evaluate(session.require_run().machine, session.frame, text)
    return f"{text} = {type_} {show(type_, value, radix)}"


@Command("locals")
def locals_(session: Session, _: str) -> Reply:
    """List the values of the selected frame."""
    session.require_run()
    frame = session.frame
    rows = value_rows(session, frame, defined_slots(frame))[:MAX_LISTED] if frame else []
    return Reply("" if rows else "No value is defined yet.", "Values", rows)


@Command("backtrace", aliases=["bt", "where"])
def backtrace(session: Session, _: str) -> Reply:
    """List the call stack."""
    session.require_run()
    return Reply(title="Stack", rows=stack_rows(session)[:MAX_LISTED])


@Command("frame", "NUMBER", prompts=True)
def frame(session: Session, number: str) -> None:
    """Select a frame. The innermost is 0."""
    session.require_run()
    if natural(number) >= len(session.frames):
        raise InputError(f"There is no frame {number}.")
    session.selection.choose_frame(int(number), session.frames[-1 - int(number)].instruction.line)


@Command("up", keys=["u"])
def up(session: Session, _: str) -> None:
    """Select the caller's frame."""
    if session.selection.frame_number + 1 >= len(session.frames):
        raise InputError("This is the outermost frame.")
    frame(session, str(session.selection.frame_number + 1))


@Command("down", keys=["d"])
def down(session: Session, _: str) -> None:
    """Select the callee's frame."""
    if not session.selection.frame_number:
        raise InputError("This is the innermost frame.")
    frame(session, str(session.selection.frame_number - 1))


@Command("radix", "[signed|unsigned|hex|binary]", keys=["v"], complete=lambda _: RADIXES)
def radix(session: Session, name: str) -> str:
    """Show integers in another way; with no argument, the next."""
    following = RADIXES[(RADIXES.index(session.radix) + 1) % len(RADIXES)]
    session.state(Notation).radix = one_of(*RADIXES)(name) if name else following
    return f"integers are shown as {session.radix}"


@Command("findings", keys=["!"])
def findings(session: Session, _: str) -> Reply:
    """List the warnings so far, and the error if there is one, each with its cause."""
    machine = session.require_run().machine
    reports = [*machine.findings.values(), machine.outcome and machine.outcome.error]
    rows = [row for report in reports if report for row in report_rows(session, report)]
    return Reply("" if rows else "Nothing has been found so far.", "Findings", rows)
