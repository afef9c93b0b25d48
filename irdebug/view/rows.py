"""Text with meaning but no colour: what panes draw and the console prints."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# Text and its meanings, such as ("poison", "poison bold"). The themes list the meanings.
Span = tuple[str, str]


class Click(NamedTuple):
    columns: range  # of the row's head and spans
    command: str


@dataclass(frozen=True, slots=True)
class Row:
    spans: Sequence[Span] = ()
    head: Sequence[Span] = ()  # stays at the left edge while the spans scroll or wrap
    tail: Sequence[Span] = ()  # stays at the right edge
    tint: str = ""  # a meaning for the whole row, such as "pc-row"
    wrap: bool = False
    line: int = 0  # of the IR: selected along with this row
    select: str = ""  # a command for when the cursor arrives here
    enter: str = ""  # a command for Enter or a double click
    # Arguments that a key gives its command on this row, such as {"why": "%sum"}.
    arguments: Mapping[str, str] = field(default_factory=dict)
    tail_column: int = 0  # start the tail here instead, if it fits
    clicks: Sequence[Click] = ()
    about: Hashable = None  # as rows come and go, the cursor stays with what it is about

    @property
    def text(self) -> str:
        left = plain_text([*self.head, *self.spans])
        return f"{left}  {plain_text(self.tail)}" if self.tail else left.rstrip()

    def command_at(self, column: int) -> str:
        return next((click.command for click in self.clicks if column in click.columns), "")


def plain_text(spans: Iterable[Span]) -> str:
    return "".join(text for text, _ in spans)


def with_code(text: str, meaning: str = "") -> list[Span]:
    """What stands in `backticks` is set off."""
    meanings = (meaning, f"accent {meaning}".strip())
    return [(part, meanings[index % 2]) for index, part in enumerate(text.split("`"))]


def prose(text: str, meaning: str = "") -> list[Row]:
    """A row for each line, wrapped to the pane."""
    return [Row([(line, meaning)], wrap=True) for line in text.split("\n")]


class LazyRows(Sequence[Row]):
    """Rows that are made only when they are on the screen. They wrap only if a page says how."""

    def __init__(self, count: int, make: Callable[[int], Row]) -> None:
        self._count, self._make = count, make

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        chosen = range(self._count)[index]
        return self._make(chosen) if isinstance(chosen, int) else list(map(self._make, chosen))
