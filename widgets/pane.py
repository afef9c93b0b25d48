"""The base of every pane: rows with a cursor, which scroll, and wait for analyses."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import ClassVar, TypeVar

from textual import events
from textual.strip import Strip

from irdebug.errors import InputError
from irdebug.session.session import Change, Session
from irdebug.themes.palette import Palette
from irdebug.view.rows import LazyRows, Row, Span, prose
from irdebug.widgets.base import SessionWidget
from irdebug.widgets.paint import as_text, paint, palette_of, wrapped
from irdebug.widgets.waiting import Pending, Waiter

T = TypeVar("T")
_BLANK = Row()
_MARGIN = 3  # rows kept in sight around the cursor


@dataclass(frozen=True)
class View:
    """What a pane shows now."""

    rows: Sequence[Row]  # a list, whose rows may wrap, or LazyRows
    title: str = ""
    header: Sequence[Row] = ()  # these two stay put while `rows` scroll
    footer: Sequence[Row] = ()
    cursor: int | None = None  # move the cursor to this one of `rows`, and scroll to it
    top: int | None = None  # scroll so that this one of `rows` is the first on show
    row_of_line: Sequence[int] = ()  # if some LazyRows wrap: the row of each line on the screen


@cache
def _edge(palette: Palette, glyph: str) -> Strip:
    return paint(palette, Row([(glyph, "rule")]), 1)


def empty(text: str, title: str = "") -> View:
    """For a pane with nothing to show: say why, and what to press."""
    return View([], title, header=prose(text, "dim"))


def _as_lines(view: View, width: int) -> tuple[Sequence[int], Sequence[Row]]:
    """The rows wrapped, after the index of the row that each line comes from."""
    rows, owners = view.rows, view.row_of_line
    if owners:

        def line(y: int) -> Row:
            return wrapped(rows[owners[y]], width)[y - bisect_left(owners, owners[y])]

        return owners, LazyRows(len(owners), line)
    if isinstance(rows, list) and any(row.wrap for row in rows):
        pairs = [(i, line) for i, row in enumerate(rows) for line in wrapped(row, width)]
        return [i for i, _ in pairs], [line for _, line in pairs]
    return range(len(rows)), rows


class Pane(SessionWidget, can_focus=True):
    """Subclasses set NAME and write `view`. They act only by `issue`-ing commands."""

    NAME: ClassVar[str]
    WIDE: ClassVar[bool] = False  # take room from the IR, the stack and the output

    def __init__(self, session: Session) -> None:
        super().__init__(session, id=self.NAME)
        self.cursor = 0  # an index into the view's rows
        self.changes = ~Change(0)  # since `view` last succeeded
        self._view = View([])
        self._lines: Sequence[Row] = []  # the rows, wrapped
        self._row_of_line: Sequence[int] = []
        self._header: list[Row] = []
        self._footer: list[Row] = []
        self._top = self._left = 0
        self._painted: dict[int, tuple[object, Strip]] = {}
        self._title: Span | None = None
        self._waiter = Waiter(self, session, self.redraw)

    def view(self) -> View:
        """May raise InputError, whose message is then shown."""
        raise NotImplementedError

    @property
    def columns(self) -> int:
        """The cells that a row has."""
        return max(self.size.width - 1, 1)

    def answer(self, analysis: Callable[..., T], *arguments: Hashable) -> T:
        """For `view`: the analysis's answer. Until there is one, the pane shows progress."""
        return self._waiter.answer(analysis, arguments)

    def cancel_analysis(self) -> bool:
        return self._waiter.cancel()

    def ask_again(self) -> None:
        self._waiter.forget_cancellation()
        self.redraw()

    @property
    def current_row(self) -> Row | None:
        rows = self._view.rows
        return rows[self.cursor] if self.cursor < len(rows) else None

    def session_changed(self, change: Change) -> None:
        self.changes |= change
        super().session_changed(change)

    # Drawing

    def _current_view(self) -> View:
        try:
            view = self.view()
        except Pending as pending:
            return empty(str(pending), self._view.title)
        except InputError as problem:
            return View([], header=prose(str(problem), "warning"))
        self.changes = Change(0)
        return view

    def draw(self) -> list[Strip]:
        view = self._view = self._current_view()
        self._set_title(view.title)
        width, height = self.columns, self.size.height
        self._header = [line for row in view.header for line in wrapped(row, width)]
        self._footer = [line for row in view.footer for line in wrapped(row, width)]
        if view.rows:  # the rows always keep a third of a small pane
            spare = height - max(height // 3, 1)
            self._header = self._header[:spare]
            self._footer = self._footer[: spare - len(self._header)]
        self._row_of_line, self._lines = _as_lines(view, width)
        wanted = self.cursor if view.cursor is None else view.cursor
        self.cursor = max(min(wanted, len(view.rows) - 1), 0)
        if view.top is not None:
            self._top = bisect_left(self._row_of_line, view.top)
        if view.cursor is not None:
            self._scroll_to_cursor()
        return self._strips_now()

    def _set_title(self, title: str) -> None:
        if self._title != (title, self.app.theme):
            self._title = (title, self.app.theme)
            self.border_title = as_text(palette_of(self), [(title, "")]) if title else None

    @property
    def _room(self) -> int:
        return max(self.size.height - len(self._header) - len(self._footer), 0)

    def _scroll_to_cursor(self) -> None:
        if not self._lines:
            return
        first, room = bisect_left(self._row_of_line, self.cursor), self._room
        last = bisect_right(self._row_of_line, self.cursor) - 1
        margin = min(_MARGIN, max(room - 1 - (last - first), 0) // 2)
        if not self._top - room // 2 <= first < self._top + room + room // 2:
            self._top = first - room // 3  # a long jump: show what surrounds it
        self._top = min(max(self._top, last + margin + 1 - room), first - margin)

    def _strips_now(self) -> list[Strip]:
        room, total = self._room, len(self._lines)
        self._top = max(min(self._top, total - room), 0)
        shown = [(row, 0, " ") for row in self._header]
        thumb = range(0)
        if total > room > 0:
            start = self._top * room // total
            thumb = range(start, max(-(-(self._top + room) * room // total), start + 1))
        cursor = self.cursor if self.shows_cursor() else None
        for y, index in enumerate(range(self._top, self._top + room)):
            row = self._tinted(index, cursor) if index < total else _BLANK
            shown.append((row, self._left, "▐" if y in thumb else " "))
        shown += [(row, 0, " ") for row in self._footer]
        palette, width = palette_of(self), self.columns
        return [self._paint(y, palette, width, *entry) for y, entry in enumerate(shown)]

    def shows_cursor(self) -> bool:
        return self.screen.focused is self

    def _tinted(self, index: int, cursor: int | None) -> Row:
        row = self._lines[index]
        if self._row_of_line[index] == cursor and row.tint != "pc-row":
            return replace(row, tint="cursor-row")
        return row

    def _paint(self, y: int, palette: Palette, width: int, row: Row, left: int, edge: str) -> Strip:
        key = (row, left, edge, width, palette.name)
        if self._painted.get(y, (None,))[0] != key:
            parts = [paint(palette, row, width, scroll=left), _edge(palette, edge)]
            self._painted[y] = (key, Strip.join(parts))
        return self._painted[y][1]

    def _repaint(self) -> None:
        self.show_strips(self._strips_now())

    def on_focus(self) -> None:
        self.call_later(self._repaint)

    def on_blur(self) -> None:
        self.call_later(self._repaint)

    # Keys and the mouse

    def move_cursor(self, index: int) -> None:
        self.cursor = max(min(index, len(self._view.rows) - 1), 0)
        self._scroll_to_cursor()
        self._repaint()
        row = self.current_row
        if row and (row.select or row.line):
            self.issue(row.select or f"line {row.line}")

    def move_by(self, by: int) -> None:
        self.move_cursor(self.cursor + by)

    @property
    def page(self) -> int:
        return max(self._room - 1, 1)

    def pan(self, by: int) -> None:
        self._left = max(self._left + by, 0)
        self._repaint()

    def enter(self) -> None:
        if self.current_row and self.current_row.enter:
            self.issue(self.current_row.enter)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        y = at.y - len(self._header) if at else -1
        if at and 0 <= y < self._room and self._top + y < len(self._lines):
            top = self._top
            self.move_cursor(self._row_of_line[self._top + y])
            self._top = top  # the row stays under the pointer, for a second click
            self._repaint()
            self.clicked(at.x + self._left, event.chain)

    def clicked(self, column: int, times: int) -> None:
        """The cursor is already on the row."""
        if times == 2:
            self.enter()

    def scroll_by(self, lines: int) -> None:
        self._top += lines
        self._repaint()

    def on_mouse_scroll_down(self) -> None:
        self.scroll_by(3)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_by(-3)
