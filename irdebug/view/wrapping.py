"""Fitting text to a width."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rich.cells import cell_len, chop_cells

from irdebug.text import one_line
from irdebug.view.rows import Row, Span, plain_text


def width_of(spans: Iterable[Span]) -> int:
    return cell_len(one_line(plain_text(spans)))


def wrapped(row: Row, width: int) -> list[Row]:
    """The row broken at spaces, if it may wrap. Later lines are indented past its head."""
    if not row.wrap:
        return [row]
    indent = width_of(row.head)
    room = max(width - indent, 8)
    if width_of(row.spans) <= room:
        return [row]
    lines: list[list[Span]] = [[]]
    used = 0
    for word, meaning in _words(row.spans, room):
        if used + cell_len(word.rstrip(" ")) > room:
            lines.append([])
            used = 0
        if used or word != " " or len(lines) == 1:
            lines[-1].append((word, meaning))
            used += cell_len(word)
    for line in lines:
        while line and not line[-1][0].strip(" "):
            line.pop()
        line[-1:] = [(text.rstrip(" "), meaning) for text, meaning in line[-1:]]
    later = replace(row, head=[(" " * indent, "")], tail=())
    return [replace(later if index else row, spans=line) for index, line in enumerate(lines)]


def _words(spans: Sequence[Span], room: int) -> Iterable[Span]:
    for text, meaning in spans:
        for word in re.findall(r"[^ ]+ ?| ", one_line(text)):
            yield from ((piece, meaning) for piece in chop_cells(word, room))


def all_wrapped(rows: Iterable[Row], width: int) -> list[Row]:
    return [line for row in rows for line in wrapped(row, width)]


def paragraph(text: str, width: int, meaning: str = "", lead: Span = ("", "")) -> list[Row]:
    """Text that is broken in a printed report too, hanging from `lead`."""
    lines = textwrap.wrap(one_line(text), max(width - len(lead[0]), 10), break_on_hyphens=False)
    indent = (" " * len(lead[0]), "")
    return [Row([indent if index else lead, (line, meaning)]) for index, line in enumerate(lines)]


def fit(spans: Iterable[Span], width: int) -> list[Span]:
    """For a column of exactly `width` characters: padded, or cut with an ellipsis."""
    shown = [(one_line(text), meaning) for text, meaning in spans]
    if (spare := width - len(plain_text(shown))) >= 0:
        return [*shown, (" " * spare, "")]
    kept, room = [], width - 1
    for text, meaning in shown:
        kept.append((text[: max(room, 0)], meaning))
        room -= len(text)
    return [*kept, ("…", "dim")] if width > 0 else []


def rule(width: int, *label: Span) -> Row:
    """A line across the page, with a label near its left end."""
    spans = [("─ ", "rule"), *label, (" ", "")] if label else []
    return Row([*spans, ("─" * (width - width_of(spans)), "rule")])
