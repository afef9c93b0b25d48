"""What the LDS views are laid out with. The report prints their rows and the pane paints them."""

import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from irdebug.backend.lds.naming import shown
from irdebug.demangle import demangle
from irdebug.text import one_line
from irdebug.view import rows

T = TypeVar("T")

SORTS = ("size", "name", "line")


class Span(NamedTuple):
    text: str
    meaning: str = ""


class Subject(NamedTuple):
    """What a row is about."""

    kernel: str = ""
    variable: str = ""


@dataclass(frozen=True, slots=True)
class Row(rows.Row):
    subject: Subject | None = None


def row(*parts: tuple[str, str] | str, line: int = 0, subject: Subject | None = None) -> Row:
    spans = tuple(Span(part) if isinstance(part, str) else part for part in parts)
    return Row(spans, line=line, subject=subject)


@dataclass(frozen=True)
class Page:
    """How much to show, in which order and in how much room."""

    width: int = 100
    sort: str = "size"
    filter: str = ""  # a part of a name, in any case
    kernel: str = ""  # this one alone
    # On a screen, rows open and close, and names are cut to fit. None for a printed report.
    is_open: Callable[[Subject], bool] | None = None

    def matches(self, name: str) -> bool:
        wanted = self.filter.lower()
        return not wanted or wanted in f"@{name}\n{demangle(name)}".lower()

    def keeps(self, kernel: str, variables: Iterable[str] = ()) -> bool:
        """A kernel stays if the filter matches it or one of its variables."""
        return self.kernel in ("", kernel) and any(map(self.matches, [kernel, *variables]))

    def ordered(self, items: Iterable[T], facts: Callable[[T], tuple[str, int, int]]) -> list[T]:
        """`facts` gives an item's name, size and line."""

        def key(item: T) -> tuple[int, str]:
            name, size, line = facts(item)
            return {"size": -size, "line": line}.get(self.sort, 0), demangle(name)

        return sorted(items, key=key)

    def name_column(self, names: Iterable[str], others: int) -> int:
        """The width for these names, beside columns that take `others`."""
        longest = max((len(shown(name)) for name in names), default=0)
        return min(longest, max(self.width - others, 10))

    def fitted(self, name: str, width: int) -> str:
        """A name padded to a column. Both ends of a long one tell the most."""
        text = shown(name)
        if self.is_open and len(text) > width:
            text = f"{text[: (width - 1) // 2]}…{text[-(width // 2) :]}"
        return text.ljust(width)

    def fold_mark(self, subject: Subject) -> Span:
        return Span(("▾ " if self.is_open(subject) else "▸ ") if self.is_open else "", "dim")

    def prose(
        self, text: str, meaning: str = "", indent: int = 0, like: Row | None = None
    ) -> Iterator[Row]:
        """A wrapped sentence. It leads to the same line and subject as the row `like`."""
        like, room = like or Row(), max(self.width - indent, 12)
        text = one_line(text)
        parts = [text] if len(text) <= room else textwrap.wrap(text, room, break_on_hyphens=False)
        for part in parts:
            yield row(" " * indent, Span(part, meaning), line=like.line, subject=like.subject)

    def nothing_matches(self) -> Iterator[Row]:
        return self.prose(f"No name has '{self.filter}' in it.", "dim")
