"""What the program has printed up to this step."""

from collections.abc import Iterable
from functools import lru_cache

from irdebug.interp.printed import Printed, printed
from irdebug.session.kit import Session, Viewport, page
from irdebug.view import NothingToShow, Page, Row, Span

_SHOWN_BYTES = 16 << 10


def printed_rows(parts: Iterable[Printed]) -> list[Row]:
    lines: list[list[Span]] = [[]]
    for data, is_error in parts:
        meaning = "warning" if is_error else ""
        first, *others = data.decode(errors="backslashreplace").expandtabs().split("\n")
        lines[-1].append((first, meaning))
        lines += [[(text, meaning)] for text in others]
    rows = [Row(spans, wrap=True) for spans in lines]
    return rows if rows[-1].text else rows[:-1]


@lru_cache(maxsize=1)  # most steps print nothing, and a pane skips a page that it already shows
def _page(parts: tuple[Printed, ...], is_cut: bool) -> Page:
    rows = printed_rows(parts)
    if is_cut:
        rows.insert(0, Row([("… (the output command shows it all)", "dim")]))
    return Page(rows, "Output", cursor=len(rows) - 1, moment=parts)


@page("output")
def output(session: Session, _: Viewport) -> Page:
    machine = session.machine
    if not (machine and (machine.output or machine.error_output)):
        raise NothingToShow("Nothing printed yet.", "Output")
    starts = [max(len(data) - _SHOWN_BYTES, 0) for data in (machine.output, machine.error_output)]
    return _page(tuple(printed(machine, *starts)), any(starts))
