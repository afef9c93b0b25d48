"""Running forwards and backwards."""

from functools import partial

from irdebug.debug import moves
from irdebug.debug.moves import Stopped
from irdebug.interp import FOREVER
from irdebug.interp.reports import summary
from irdebug.session import naming
from irdebug.session.kit import Command, InputError, Reply, Session, Work, move, natural
from irdebug.view import prose


@Command("step", "[COUNT]", is_step=True, aliases=["s", "stepi", "si"], keys=["s"], hint="step")
@move
def step(session: Session, count: str) -> Work[Stopped]:
    """Execute one instruction, going into calls."""
    return moves.step(session.require_run(), natural(count or "1"))


@Command("next", "[COUNT]", is_step=True, aliases=["n", "nexti", "ni"], keys=["n"], hint="next")
@move
def next_(session: Session, count: str) -> Work[Stopped]:
    """Execute one instruction, going over calls."""
    return moves.repeated(partial(moves.step_over, session.require_run()), natural(count or "1"))


@Command("finish", keys=["f"])
@move
def finish(session: Session, _: str) -> Work[Stopped]:
    """Run until the selected frame returns."""
    debugger = session.require_run()
    depth = len(debugger.machine.frames) - session.selection.frame_number
    return moves.until_depth(debugger, depth - 1)


@Command("continue", aliases=["c"], keys=["c"], hint="continue")
@move
def continue_(session: Session, _: str) -> Work[Stopped]:
    """Run to a breakpoint or the end. Escape interrupts."""
    return moves.forwards(session.require_run())


@Command("until", "[WHERE]", keys=["t"], complete=naming.locations)
@move
def until(session: Session, where: str) -> Work[Stopped]:
    """Run to the cursor, or to a line, @function or %block."""
    targets = naming.location(session, where).instructions(session.module)
    return moves.to_instructions(session.require_run(), targets, back=False)


@Command("restart", keys=["r"])
@move
def restart(session: Session, _: str) -> Work[Stopped]:
    """Go back to step 0. The same draws will come again."""
    return moves.back_to(session.require_run(), 0)


@Command("reverse-step", "[COUNT]", is_step=True, aliases=["rs"], keys=["S"], hint="back")
@move
def reverse_step(session: Session, count: str) -> Work[Stopped]:
    """Undo one instruction."""
    debugger = session.require_run()
    return moves.back_to(debugger, debugger.machine.steps - natural(count or "1"))


@Command("reverse-next", "[COUNT]", is_step=True, aliases=["rn"], keys=["N"])
@move
def reverse_next(session: Session, count: str) -> Work[Stopped]:
    """Undo one instruction, or a whole call."""
    once = partial(moves.step_back_over, session.require_run())
    return moves.repeated(once, natural(count or "1"))


@Command("reverse-finish", keys=["F"])
@move
def reverse_finish(session: Session, _: str) -> Work[Stopped]:
    """Go back to the call of the selected frame."""
    return moves.step_back_out(session.require_run(), session.frame)


@Command("reverse-continue", aliases=["rc"], keys=["C"])
@move
def reverse_continue(session: Session, _: str) -> Work[Stopped]:
    """Go back to a breakpoint or the start."""
    return moves.backwards(session.require_run())


@Command("reverse-until", "[WHERE]", keys=["T"], complete=naming.locations)
@move
def reverse_until(session: Session, where: str) -> Work[Stopped]:
    """Go back to the cursor, or to a line, @function or %block."""
    targets = naming.location(session, where).instructions(session.module)
    return moves.to_instructions(session.require_run(), targets, back=True)


@Command("goto", "STEP [LINE]", prompts=True, keys=["G"], complete=lambda _: ["end"])
def goto(session: Session, arguments: str) -> Work[str]:
    """Go to the moment after any step, or to `end`, past all breakpoints.

    With LINE, put the cursor there.
    """
    debugger, words = session.require_run(), arguments.replace(",", "").split()
    if len(words) not in (1, 2):
        raise InputError("Give a step: goto 120, or goto end.")
    step, line = FOREVER if words[0] == "end" else natural(words[0]), [*map(natural, words[1:])]
    try:
        yield from debugger.go_to(step)
    finally:
        session.moved()
    if line:
        session.select(line[0])
    return summary(debugger.machine) if debugger.machine.outcome else ""


@Command("output")
def output(session: Session, _: str) -> Reply:
    """Show all that the program has printed up to this step."""
    text = session.require_run().machine.output.decode(errors="backslashreplace")
    return (
        Reply(title="Output", rows=prose(text.removesuffix("\n")))
        if text
        else Reply("No output so far.")
    )
