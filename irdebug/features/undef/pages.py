"""Every draw of undef so far, and where other draws lead."""

from collections.abc import Sequence

from irdebug.features.undef.analysis.explore import Exploration
from irdebug.features.undef.outcomes import outcomes_page
from irdebug.features.values.pages import nothing_runs
from irdebug.interp.values.draws import MAX_LISTED, Draw
from irdebug.interp.values.wording import show_scalar
from irdebug.ir import IntType
from irdebug.session.kit import Lifetime, Session, State, Viewport, page
from irdebug.view import LazyRows, NothingToShow, Page, Row


class Outcomes(State):
    LIFETIME = Lifetime.MODULE
    found: Exploration | None = None  # by the last `explore`


@page("explore")
def outcomes(session: Session, _: Viewport) -> Page:
    if found := session.state(Outcomes).found:
        return outcomes_page(found)
    raise NothingToShow("Press X to run this program under many choices of undef.", "Outcomes")


@page("draws")
def draws(session: Session, _: Viewport) -> Page:
    machine = session.machine
    if not machine:
        raise nothing_runs(session)
    title, rows = f"Draws of undef, seed {session.options.seed}", draw_rows(session)
    if not rows:
        raise NothingToShow(
            "Nothing has been drawn yet. A value is drawn each time an instruction uses "
            "undef, reads unwritten memory or freezes poison.",
            title,
        )
    hint = "e pins a draw, E rerolls it, Enter goes to it."
    if machine.draw_count > MAX_LISTED:
        hint = f"Only the first {MAX_LISTED:,} draws and the latest are listed."
    hints = [Row([(hint, "dim")])]
    return Page(rows, title, hints=hints, cursor=machine.draw_count - 1, moment=machine.steps)


def _value_width(draw: Draw) -> int:
    return 5 if isinstance(draw.type, IntType) and draw.type.bits <= 8 else 11


def draw_rows(session: Session) -> Sequence[Row]:
    """Draws that lie ahead, after going back, are dim."""
    debugger = session.require_run()
    draws, machine = debugger.explored.draws, debugger.machine
    latest = machine.last_draw
    if latest and latest.number > len(draws):  # past the end of the list
        draws = (*draws, latest)

    def row(index: int) -> Row:
        draw = draws[index]
        ahead, line = draw.step > machine.steps, draw.instruction.line if draw.instruction else 0
        value = show_scalar(draw.type, draw.value, session.radix)
        spans = [
            (f"{draw.type!s:<3} ", "dim" if ahead else "type"),
            (f"{value:<{_value_width(draw)}} ", "dim" if ahead else "undef"),
            ("pinned  " if draw.number in session.options.pins else "", "accent bold"),
            (draw.source, "dim" if ahead else ""),
            (f"  line {line}, step {draw.step:,}" if line else "  argument", "dim"),
        ]
        return Row(
            spans,
            [("?", "dim" if ahead else "undef"), (f"{draw.number:>4}  ", "dim")],
            line=line,
            enter=f"goto {draw.step} {line or ''}",
            arguments=dict.fromkeys(["pin", "reroll", "unpin"], str(draw.number)),
        )

    return LazyRows(len(draws), row)
