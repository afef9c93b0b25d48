"""What all views are laid out by: the room, the order, the filter and what is open."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from irdebug.backend.lds.naming import shown
from irdebug.demangle import demangle
from irdebug.view import Row, Span
from irdebug.view.wrapping import paragraph

T = TypeVar("T")

SORTS = ("size", "name", "line")
OPEN, CLOSED = ("▾ ", "dim"), ("▸ ", "dim")
_LEAST_PROSE = 12  # columns


class Topic(NamedTuple):
    """What a row is about: a kernel, a variable, or a variable in one kernel."""

    kernel: str = ""
    variable: str = ""


def row(*parts: Span | str, line: int = 0, about: Hashable = None) -> Row:
    spans = [(part, "") if isinstance(part, str) else part for part in parts]
    return Row(spans, line=line, about=about)


@dataclass(frozen=True)
class Presentation:
    width: int = 100
    sort: str = "size"
    filter: str = ""  # a part of a name, in any case
    kernel: str = ""  # this one alone
    folds: bool = False  # as in a pane: rows open and close, and names are cut to fit
    opened: frozenset[Topic] = frozenset()

    def matches(self, *names: str) -> bool:
        wanted = self.filter.lower()
        return not wanted or any(wanted in f"@{n}\n{demangle(n)}".lower() for n in names)

    def keeps(self, kernel: str, variables: Iterable[str] = ()) -> bool:
        """A kernel stays if the filter matches it or one of its variables."""
        return self.kernel in ("", kernel) and self.matches(kernel, *variables)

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
        """A name padded to a column. A long one loses its middle, as its ends tell the most."""
        text = shown(name)
        if self.folds and len(text) > width:
            text = f"{text[: (width - 1) // 2]}…{text[-(width // 2) :]}"
        return text.ljust(width)

    def fold_mark(self, topic: Topic) -> Span:
        if not self.folds:
            return "", ""
        return OPEN if topic in self.opened else CLOSED

    def prose(
        self, text: str, meaning: str = "", lead: int | Span = 0, like: Row | None = None
    ) -> list[Row]:
        """A sentence after an indent or a label, with the line and topic of the row `like`."""
        lead, like = (" " * lead, "") if isinstance(lead, int) else lead, like or Row()
        parts = paragraph(text, max(self.width, len(lead[0]) + _LEAST_PROSE), meaning, lead)
        return [Row(part.spans, line=like.line, about=like.about) for part in parts]

    def nothing_matches(self) -> list[Row]:
        return self.prose(f"No name has '{self.filter}' in it.", "dim")
