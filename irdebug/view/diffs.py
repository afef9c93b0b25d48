"""The rows of a diff."""

from collections.abc import Iterable

from irdebug.view.rows import Row

_MEANINGS = {"+": "added", "-": "removed", " ": "", "…": "dim"}


def diff_row(sign: str, text: str) -> Row:
    return Row([(text, _MEANINGS[sign])], [(f"{sign} ", _MEANINGS[sign])])


def diff_rows(lines: Iterable[tuple[str, str]]) -> list[Row]:
    return [diff_row(sign, text) for sign, text in lines]
