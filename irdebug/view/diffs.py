"""The rows of a diff."""

from collections.abc import Iterable

from irdebug.view.rows import Row

_MEANINGS = {"+": "added", "-": "removed", " ": "", "…": "dim"}


def diff_rows(lines: Iterable[tuple[str, str]], enter: str = "") -> list[Row]:
    """Each line is a sign and its text."""
    return [
        Row([(text, _MEANINGS[sign])], [(f"{sign} ", _MEANINGS[sign])], enter=enter)
        for sign, text in lines
    ]
