"""Every draw of undef so far, and where other draws lead."""

from bisect import bisect_right
from collections.abc import Sequence

from irdebug.features.undef.analysis.explore import Exploration
from irdebug.features.undef.outcomes import outcomes_page
from irdebug.features.values.pages import nothing_runs
from irdebug.interp.values.draws import MAX_LISTED, Draw
from irdebug.interp.values.wording import show_scalar
from irdebug.ir import IntType
from irdebug.ir.model import LIBRARY_LINES
from irdebug.session.kit import Lifetime, Session, State, Viewport, page
from irdebug.text import counted
from irdebug.view import LazyRows, NothingToShow, Page, Row


class Outcomes(State):
    LIFETIME = Lifetime.MODULE
    found: Exploration | None = None  # by the last `explore`


@page("explore")
def outcomes(session: Session, _: Viewport) -> Page:
    if found := session.state(Outcomes).found:
        return outcomes_page(session.module, found)
    raise NothingToShow("Press X to run this program under many choices of undef.", "Outcomes")


@page("draws")
def draws(session: Session, _: Viewport) -> Page:
    machine = session.machine
    if not machine:
        raise nothing_runs(session)
    title, rows = f"Draws of undef, seed {session.options.seed}", draw_rows(session)
    listed = _listed_draws(session)
    if len(listed) < len(_all_draws(session)):
        left_out = counted(len(_all_draws(session)) - len(listed), "draw")
        in_library = [Row([(f"I shows {left_out} of library code.", "dim")])]
    elif rows:
        in_library = []
    else:
        raise NothingToShow(
            "Nothing has been drawn yet. A value is drawn each time an instruction uses "
            "undef, reads unwritten memory or freezes poison.",
            title,
        )
    hint = "e pins a draw, E rerolls it, Enter goes to it."
    if machine.draw_count > MAX_LISTED:
        hint = f"Only the first {MAX_LISTED:,} draws and the latest are listed."
    hints = [Row([(hint, "dim")]), *in_library]
    cursor = bisect_right(listed, machine.draw_count, key=lambda draw: draw.number) - 1
    return Page(rows, title, hints=hints, cursor=cursor, moment=machine.steps)


def _value_width(draw: Draw) -> int:
    return 5 if isinstance(draw.type, IntType) and draw.type.bits <= 8 else 11


def _all_draws(session: Session) -> Sequence[Draw]:
    debugger = session.require_run()
    draws, latest = debugger.explored.draws, debugger.machine.last_draw
    return (*draws, latest) if latest and latest.number > len(draws) else draws  # past the list


def _listed_draws(session: Session) -> Sequence[Draw]:
    """Correct library code draws too, when it copies padding."""
    draws, pins = _all_draws(session), session.options.pins
    if not session.hides_library:
        return draws
    return [draw for draw in draws if draw.number in pins or not session.hides(draw)]


def draw_rows(session: Session) -> Sequence[Row]:
    draws, machine = _listed_draws(session), session.require_run().machine

    def row(index: int) -> Row:
        draw = draws[index]
        ahead, line = draw.step > machine.steps, draw.instruction.line if draw.instruction else 0
        value = show_scalar(draw.type, draw.value, session.radix)
        spans = [
            (f"{draw.type!s:<3} ", "dim" if ahead else "type"),
            (f"{value:<{_value_width(draw)}} ", "dim" if ahead else "undef"),
            ("later  " if ahead else "", "dim"),
            ("pinned  " if draw.number in session.options.pins else "", "accent bold"),
            (draw.source, "dim" if ahead else ""),
            (f"  line {line % LIBRARY_LINES}, step {draw.step:,}" if line else "  argument", "dim"),
        ]
        return Row(
            spans,
            [("?", "dim" if ahead else "undef"), (f"{draw.number:>4}  ", "dim")],
            line=line,
            enter=f"goto {draw.step} {line or ''}",
            arguments=dict.fromkeys(["pin", "reroll", "unpin"], str(draw.number)),
        )

    return LazyRows(len(draws), row)
