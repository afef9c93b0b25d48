"""Listing draws of undef, and choosing them."""

from irdebug.features.undef import pins
from irdebug.features.undef.analysis import explore
from irdebug.features.undef.outcomes import heading
from irdebug.features.undef.pages import Outcomes, draw_rows
from irdebug.session.kit import Command, InputError, Reply, Session, Work, natural
from irdebug.session.requests import Prompt


@Command("draws")
def draws(session: Session, _: str) -> Reply:
    """List the draws so far."""
    rows = list(draw_rows(session))
    return Reply("" if rows else "Nothing has been drawn yet.", "Draws", rows)


@Command("pin", "[DRAW] [VALUE]", keys=["e"], hint="edit draw")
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


@Command("reroll", "[DRAW]", keys=["E"])
def reroll(session: Session, number: str) -> Work[Reply]:
    """Pin a draw to another random value, and replay."""
    draw = pins.find_draw(session, number)
    return pins.repin(session, draw, pins.other_bits(session, draw))


@Command("unpin", "[DRAW]", keys=["delete"], pane="draws", hint="unpin")
def unpin(session: Session, number: str) -> Work[Reply]:
    """Leave a draw to the seed again, and replay."""
    draw = pins.find_draw(session, number)
    if draw.number not in session.options.pins:
        raise InputError(f"Draw {draw.number} is not pinned.")
    return pins.repin(session, draw, None)


@Command("explore", "[RUNS]", keys=["X"])
def explore_(session: Session, runs: str) -> Work[Reply]:
    """Run under many choices of undef, and group the outcomes.

    Enter on an outcome starts the run again with a seed that gives it.
    """
    options = session.require_run().machine.options
    count = natural(runs) if runs else explore.DEFAULT_RUNS
    found = yield from explore.explore(session.module, options, count)
    session.state(Outcomes).found = found
    return session.show("explore", message=heading(found), focus=True)
