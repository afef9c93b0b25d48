"""Lines laid out to a width, with a meaning on each part, for the report and the pane alike."""

import textwrap
from collections.abc import Iterable
from typing import NamedTuple

from irdebug.text import one_line


class Span(NamedTuple):
    text: str
    role: str = ""  # one of the themes' meanings, such as "fusion" or "dim"


Line = list[Span]


def plain(row: Iterable[Span]) -> str:
    return "".join(span.text for span in row).rstrip()


def length(row: Iterable[Span]) -> int:
    return sum(len(span.text) for span in row)


def fit(row: Iterable[Span], width: int) -> Line:
    """Exactly `width` characters: padded, or cut with an ellipsis."""
    spans = [Span(one_line(text), role) for text, role in row]
    if (spare := width - length(spans)) >= 0:
        return [*spans, Span(" " * spare)]
    kept, room = [], width - 1
    for text, role in spans:
        kept.append(Span(text[: max(room, 0)], role))
        room -= len(text)
    return [*kept, Span("…" * (width > 0), "dim")]


def paragraph(text: str, width: int, role: str = "", lead: Span | None = None) -> list[Line]:
    """Wrapped text, hanging from `lead`."""
    lead = lead or Span("")
    room = max(width - len(lead.text), 10)
    lines = textwrap.wrap(one_line(text), room, break_on_hyphens=False)
    indent = Span(" " * len(lead.text))
    return [[indent if index else lead, Span(line, role)] for index, line in enumerate(lines)]
