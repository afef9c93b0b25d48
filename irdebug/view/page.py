"""A page is what one view shows now. A pane, a script and the command line all show the same."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from irdebug.errors import InputError
from irdebug.view.rows import Row

_MOST_PRINTED = 100_000  # rows; a page may have a row for each byte of a huge object


class NothingToShow(InputError):
    """Say why, and what to press. A pane shows it quietly; in a script it is an error."""

    def __init__(self, message: str, title: str = "") -> None:
        super().__init__(message)
        self.title = title


@dataclass(frozen=True)
class Details:
    """About the selected row. A pane gives them a steady height, so that its rows stay put."""

    rows: Sequence[Row]  # the most useful first, as a small pane shows only a few
    title: str = ""
    more: tuple[str, str] | None = None  # if they are cut: a key, and what it shows
    legend: Sequence[Row] = ()  # for a pane with room to spare
    height: int = 0  # the least lines to take; by default a third of the pane


@dataclass(frozen=True)
class Page:
    rows: Sequence[Row] = ()  # a list, whose rows may wrap, or LazyRows
    title: str = ""
    header: Sequence[Row] = ()  # these stay put while `rows` scroll
    footer: Sequence[Row] = ()
    details: Details | None = None
    excerpt: int = 0  # if set, only this many rows on each side of `cursor` are printed

    # The rest matters only to a pane.
    hints: Sequence[Row] = ()  # about keys and glyphs, under the footer
    aside: str = ""  # beside the tabs of the views
    # What the rows list. When that changes, the pane starts afresh, at `start` or `cursor`.
    listing: Hashable = None
    start: int | None = None
    cursor: int | None = None  # the pane's cursor goes to this row whenever it is another,
    moment: Hashable = None  # and whenever this changes. Otherwise the user's scrolling stays.
    top: int | None = None  # the first row on show, for a new listing
    shows_cursor: Literal["always", "with focus", "never"] = "with focus"  # never: arrows scroll
    keys: Mapping[str, str] = field(default_factory=dict)  # for up, down, left, right and enter
    more: Row | None = None  # the last line, while there are more rows below
    row_of_line: Sequence[int] = ()  # if some LazyRows wrap: the row of each line on the screen

    def printed(self) -> list[Row]:
        """For a script or the command line."""
        at, reach = self.cursor or 0, self.excerpt
        rows = self.rows[max(at - reach, 0) : at + reach + 1] if reach else self.rows
        hidden = len(rows) - _MOST_PRINTED
        cut = [Row([(f"… and {hidden:,} more rows", "dim")])] if hidden > 0 else []
        details = self.details.rows if self.details else ()
        return [*self.header, *rows[:_MOST_PRINTED], *cut, *details, *self.footer]
