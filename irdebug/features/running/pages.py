"""What the program has printed up to this step."""

from functools import lru_cache

from irdebug.session.kit import Session, Viewport, page
from irdebug.view import NothingToShow, Page, Row

_SHOWN_BYTES = 16 << 10


def _rows(printed: bytes, meaning: str) -> list[Row]:
    text = printed[-_SHOWN_BYTES:].decode(errors="backslashreplace").removesuffix("\n")
    rows = [Row([(line.expandtabs(), meaning)], wrap=True) for line in text.split("\n")]
    if len(printed) > _SHOWN_BYTES:
        rows.insert(0, Row([("… (the output command shows it all)", "dim")]))
    return rows if printed else []


@lru_cache(maxsize=1)  # most steps print nothing, and a pane skips a page that it already shows
def _page(output: bytes, errors: bytes) -> Page:
    rows = _rows(output, "") + _rows(errors, "warning")
    return Page(rows, "Output", cursor=len(rows) - 1, moment=(output, errors))


@page("output")
def output(session: Session, _: Viewport) -> Page:
    machine, end = session.machine, slice(-_SHOWN_BYTES - 1, None)
    if not (machine and (machine.output or machine.error_output)):
        raise NothingToShow("Nothing printed yet.", "Output")
    return _page(bytes(machine.output[end]), bytes(machine.error_output[end]))
