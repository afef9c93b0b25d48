"""Every draw of undef so far, and where other draws lead."""

from collections.abc import Sequence

from irdebug.features.undef.analysis.explore import Exploration
from irdebug.interp.values.draws import Draw
from irdebug.interp.values.wording import show_scalar
from irdebug.ir.module import Module
from irdebug.ir.types import IntType
from irdebug.session.session import Session
from irdebug.view.rows import LazyRows, Row


class Outcomes:
    """What `explore` found last, and in which module."""

    module: Module | None = None
    found: Exploration | None = None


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
            ("pinned  " * (draw.number in session.options.pins), "accent bold"),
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
