"""The LDS pane: where each kernel's shared memory goes, and why."""

from dataclasses import replace

from textual import events

from irdebug.backend.lds.calls import names_in
from irdebug.debug.expressions import spelled
from irdebug.errors import InputError
from irdebug.features.lds import rows as lds_rows
from irdebug.features.lds.commands import VIEWS
from irdebug.features.lds.state import Content, LdsState, content_of
from irdebug.features.reading.syntax import highlight
from irdebug.session.pages import Pending
from irdebug.session.session import Session
from irdebug.session.state import Change
from irdebug.view.rows import LazyRows, Row, Span, prose
from irdebug.widgets.pane import Pane, View


class LdsPane(Pane):
    NAME = "lds"
    WIDE = True
    REDRAW_ON = Change.TARGET | Change.VIEW | Change.SELECTION

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._rows: list[lds_rows.Row] = []
        self._rows_are_of: object = None
        self._listing: object = None  # while this stays the same, the cursor keeps its subject

    @property
    def _state(self) -> LdsState:
        return self.session.state(LdsState)  # a lesson replaces it

    def view(self) -> View:
        session, header = self.session, [self._tab_row()]
        try:
            content = self.answer(content_of, session.module, session.target, self._state.question)
        except Pending as pending:
            return View([], "LDS", [*header, *prose(str(pending), "dim")])
        except InputError as problem:
            return View([], "LDS", [*header, *prose(str(problem), "warning")])
        cursor = self._lay_out(content)
        narrowed = f"  names with '{self._state.filter}'" if self._state.filter else ""
        title, rows = f"LDS  {content.title}{narrowed}", list(self._rows)
        if content.is_ir:
            coloured = LazyRows(len(rows), lambda index: Row(highlight(rows[index].text)))
            return View(coloured, title, header, cursor=cursor)
        partners = self._partners()
        for index in partners:
            rows[index] = replace(rows[index], tint="marked-row")
        if partners and cursor is None and Change.SELECTION in self.changes:
            cursor = partners[0]
        return View(rows, title, header, cursor=cursor)

    def _lay_out(self, content: Content) -> int | None:
        """Make the rows again if they are out of date, and say where the cursor then goes."""
        state = self._state
        wanted = (content, self.columns, state.sort, state.filter, state.toggled)
        if wanted == self._rows_are_of:
            return None
        subject = self._rows[self.cursor].subject if self.cursor < len(self._rows) else None
        self._rows = [
            _with_commands(row) for row in content.rows(state.page(content, self.columns))
        ]
        listing = (self.session.module, state.view, state.sort, state.filter)
        same, self._listing, self._rows_are_of = listing == self._listing, listing, wanted
        if same and not subject:
            return None
        return next((i for i, row in enumerate(self._rows) if same and row.subject == subject), 0)

    def _partners(self) -> list[int]:
        """The rows about the IR's cursor line, unless this pane is what moves that cursor."""
        if self.shows_cursor():
            return []
        line, lines = self.session.cursor, self.session.module.lines
        named = names_in(lines[line - 1].partition(";")[0])
        return [
            index
            for index, row in enumerate(self._rows)
            if row.line == line or (row.subject and row.subject.variable in named)
        ]

    def _tabs(self) -> list[tuple[str, Span]]:
        """The views that fit, among them the current one."""
        current = self._state.view
        tabs = [
            (view, (f"[{title}]", "heading") if view == current else (title, "dim"))
            for view, title in VIEWS.items()
        ]
        widths = [len(text) + 1 for _, (text, _) in tabs[: list(VIEWS).index(current) + 1]]
        fitting = (i for i in range(len(widths)) if sum(widths[i:]) <= self.columns)
        return tabs[next(fitting, len(widths) - 1) :]

    def _tab_row(self) -> Row:
        return Row([span for _, tab in self._tabs() for span in (tab, (" ", ""))])

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        end = 0
        for view, (text, _) in self._tabs() if at and at.y == 0 else ():
            start, end = end, end + len(text) + 1
            if at and start <= at.x < end:
                self.issue(f"lds {view}")

    def clicked(self, column: int, times: int) -> None:
        row = self.current_row
        if times == 1 and row and row.text[column : column + 1] in ("▸", "▾"):
            self.issue(f"lds-fold {row.arguments['lds-fold']}")
        else:
            super().clicked(column, times)

    def enter(self) -> None:
        if self.current_row and self.current_row.line:
            super().enter()
            self.issue("pane ir")


def _with_commands(row: lds_rows.Row) -> lds_rows.Row:
    names = " ".join(spelled(f"@{name}") for name in row.subject or () if name)
    select = f"lds-select {row.line} {names}" if row.line else ""
    return replace(row, select=select, enter=select, arguments={"lds-fold": names})


PANE = LdsPane
