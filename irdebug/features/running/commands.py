"""Running forwards and backwards."""

from collections.abc import Callable
from functools import wraps

from irdebug.errors import InputError
from irdebug.features.program.commands import start
from irdebug.interp.machine import FOREVER
from irdebug.interp.options import natural
from irdebug.interp.reports import summary
from irdebug.session import moves, naming
from irdebug.session.session import Session
from irdebug.session.table import Work, command

Move = Callable[[Session, str], Work[str]]
RUNNING, BACK = "Running", "Going back"


def move(make: Move) -> Move:
    """A command that moves the run. With no run yet, the screen offers to start one."""

    @wraps(make)
    def action(session: Session, arguments: str) -> Work[str]:
        if not session.debugger and session.screen:
            return start(session, "")
        return (yield from moves.moving(session, make(session, arguments)))

    return action


def _repeated(session: Session, one: Callable[[Session], Work[str]], count: str) -> Work[str]:
    for _ in range(natural(count or "1")):
        if reason := (yield from one(session)):
            return reason
    return ""


@command("step [COUNT]", RUNNING, aliases=["s", "stepi", "si"], keys=["s"], hint="step")
@move
def step(session: Session, count: str) -> Work[str]:
    """Execute one instruction, going into calls."""
    return moves.forwards(
        session, limit=session.require_run().machine.steps + natural(count or "1")
    )


@command("next [COUNT]", RUNNING, aliases=["n", "nexti", "ni"], keys=["n"], hint="next")
@move
def next_(session: Session, count: str) -> Work[str]:
    """Execute one instruction, going over calls."""
    return _repeated(session, moves.step_over, count)


@command("finish", RUNNING, keys=["f"])
@move
def finish(session: Session, _: str) -> Work[str]:
    """Run until the selected frame returns."""
    return moves.step_out(session)


@command("continue", RUNNING, aliases=["c"], keys=["c"], hint="continue")
@move
def continue_(session: Session, _: str) -> Work[str]:
    """Run to a breakpoint or the end. Escape interrupts."""
    return moves.forwards(session)


@command("until [WHERE]", RUNNING, keys=["t"], complete=naming.locations)
@move
def until(session: Session, where: str) -> Work[str]:
    """Run to the cursor, or to a line, @function or %block."""
    targets = naming.location(session, where).instructions(session.module)
    return moves.to_instructions(session, targets, back=False)


@command("restart", RUNNING, keys=["r"])
@move
def restart(session: Session, _: str) -> Work[str]:
    """Go back to step 0. The same draws will come again."""
    yield from session.require_run().go_to(0)
    return moves.AT_START


@command("reverse-step [COUNT]", BACK, aliases=["rs"], keys=["S"], hint="back")
@move
def reverse_step(session: Session, count: str) -> Work[str]:
    """Undo one instruction."""
    debugger = session.require_run()
    yield from debugger.go_to(max(debugger.machine.steps - natural(count or "1"), 0))
    return "" if debugger.machine.steps else moves.AT_START


@command("reverse-next [COUNT]", BACK, aliases=["rn"], keys=["N"])
@move
def reverse_next(session: Session, count: str) -> Work[str]:
    """Undo one instruction, or a whole call."""
    return _repeated(session, moves.step_back_over, count)


@command("reverse-finish", BACK, keys=["F"])
@move
def reverse_finish(session: Session, _: str) -> Work[str]:
    """Go back to the call of the selected frame."""
    return moves.step_back_out(session)


@command("reverse-continue", BACK, aliases=["rc"], keys=["C"])
@move
def reverse_continue(session: Session, _: str) -> Work[str]:
    """Go back to a breakpoint or the start."""
    return moves.backwards(session)


@command("reverse-until [WHERE]", BACK, keys=["T"], complete=naming.locations)
@move
def reverse_until(session: Session, where: str) -> Work[str]:
    """Go back to the cursor, or to a line, @function or %block."""
    targets = naming.location(session, where).instructions(session.module)
    return moves.to_instructions(session, targets, back=True)


@command("goto STEP [LINE]", BACK, keys=["G"], complete=lambda _: ["end"])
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
