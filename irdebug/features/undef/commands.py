"""Listing draws of undef, and choosing them."""

from irdebug.errors import InputError
from irdebug.features.undef import pins
from irdebug.features.undef.analysis import explore
from irdebug.features.undef.pages import Outcomes, draw_rows
from irdebug.interp.options import natural
from irdebug.session.requests import Focus, Prompt
from irdebug.session.session import Change, Session
from irdebug.session.table import Reply, Work, command

GROUP = "Undef"


@command("draws", GROUP)
def draws(session: Session, _: str) -> Reply:
    """List the draws so far."""
    rows = list(draw_rows(session))
    return Reply("" if rows else "Nothing has been drawn yet.", "Draws", rows)


@command("pin [DRAW] [VALUE]", GROUP, keys=["e"], hint="edit draw")
def pin(session: Session, arguments: str) -> Work[Reply | None]:
    """Make a draw give a value of your choice, and replay.

    The value `random` rerolls it. Without a number, it is the latest draw on the cursor's
    line, or else the latest of all.
    """
    number, _, value = arguments.partition(" ")
    draw = pins.find_draw(session, number)
    if not value:
        hint = f"a value for {draw.type} {draw.source}, or random"
        session.request(Prompt(f"pin {draw.number} ", hint), "Give a draw and a value: pin 1 42.")
        return None
    if value.strip() == "random":
        return (yield from reroll(session, number))
    return (yield from pins.repin(session, draw, pins.bits_for(session, draw, value.strip())))


@command("reroll [DRAW]", GROUP, keys=["E"])
def reroll(session: Session, number: str) -> Work[Reply]:
    """Pin a draw to another random value, and replay."""
    draw = pins.find_draw(session, number)
    return pins.repin(session, draw, pins.other_bits(session, draw))


@command("unpin [DRAW]", GROUP, keys=["backspace"], pane="draws", hint="unpin")
def unpin(session: Session, number: str) -> Work[Reply]:
    """Leave a draw to the seed again, and replay."""
    draw = pins.find_draw(session, number)
    if draw.number not in session.options.pins:
        raise InputError(f"Draw {draw.number} is not pinned.")
    return pins.repin(session, draw, None)


@command("explore [RUNS]", GROUP, keys=["X"])
def explore_(session: Session, runs: str) -> Work[Reply | str]:
    """Run under many choices of undef, and group the outcomes.

    Enter on an outcome starts the run again with a seed that gives it.
    """
    options = session.require_run().machine.options
    count = natural(runs) if runs else explore.DEFAULT_RUNS
    found = yield from explore.explore(session.module, options, count)
    if not session.screen:
        return Reply(title="Outcomes", rows=explore.report_rows(found))
    outcomes = session.state(Outcomes)
    outcomes.module, outcomes.found = session.module, found
    session.show("explore")
    session.announce(Change.VIEW)
    session.request(Focus("explore"))
    return explore.heading(found)
