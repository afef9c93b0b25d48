"""The Source pane: the file that the IR came from, with its variables or a statement's lowering."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from irdebug.debug.source.listing import Listing, indexed
from irdebug.errors import InputError
from irdebug.features.source import state as source
from irdebug.features.source.rows import datum_rows, lowering_of, lowering_rows, packed_row
from irdebug.features.source.state import Place
from irdebug.features.source.syntax import highlighted
from irdebug.ir.model import Instruction
from irdebug.session.session import Change, Session
from irdebug.view.rows import LazyRows, Row, Span, prose
from irdebug.widgets.paint import wrapped
from irdebug.widgets.pane import Pane, View, empty

_FRAMES_WITH_ARROWS = 16
_BLANK = (" ", "")


class _Lines:
    """The lines at one moment. Only those on the screen are ever made."""

    def __init__(
        self, session: Session, listing: Listing, place: Place, lines: Sequence[Sequence[Span]]
    ) -> None:
        self.session, self.listing, self.place, self.lines = session, listing, place, lines
        self.with_code = listing.by_line.get(place.file, {})
        self.breakpoints = {
            line: ("○" if not b.enabled else "◆" if b.condition or b.count else "●", "breakpoint")
            for b in session.breakpoints.values()
            for line in self._lines_of(b.instructions(session.module))
        }
        running = [frame.instruction for frame in session.frames[-_FRAMES_WITH_ARROWS:]]
        self.arrows = dict.fromkeys(self._lines_of(running), ("▷", "dim"))
        self.pc, self.pc_tint = next(iter(self._lines_of(running[-1:])), 0), "pc-row"
        outcome = session.machine.outcome if session.machine else None
        self.arrows[self.pc] = ("■" if outcome else "▶", "pc")
        if outcome and outcome.error:
            self.arrows[self.pc], self.pc_tint = ("✗", "error"), "marked-row"
        statement = place.statement if source.chosen_place(session) else None
        self.marked: set[int] | range = range(0)
        if statement and statement.kind != "definition":
            self.marked = range(statement.start[0], statement.end[0] + 1)
        elif not source.chosen_place(session):
            marked = [i for n in session.marked for i in session.module.instructions_at(n)]
            self.marked = set(self._lines_of(marked))

    def _lines_of(self, instructions: Sequence[Instruction]) -> list[int]:
        places = filter(None, map(self.listing.info.nearest, instructions))
        return [place.line for place in places if place.file == self.place.file]

    def row(self, index: int) -> Row:
        line, is_selected = index + 1, index + 1 == self.place.line
        number = "strong" if is_selected else "" if line in self.with_code else "dim"
        head = [
            self.breakpoints.get(line, _BLANK),
            self.arrows.get(line, _BLANK),
            (f"{line:>{len(str(len(self.lines)))}}", number),
            ("┃" if is_selected else "│" if line in self.marked else " ", "accent"),
        ]
        tint = self.pc_tint if line == self.pc else "marked-row" if line in self.marked else ""
        return Row(
            self.lines[index],
            head,
            tint=tint,
            select=f"source {line}",
            enter="lowering",
            arguments=dict.fromkeys(["toggle-break", "until", "reverse-until"], f":{line}"),
        )


class SourcePane(Pane):
    NAME = "source"
    REDRAW_ON: ClassVar[Change] = Change.RUN | Change.SELECTION | Change.BREAKPOINTS | Change.VIEW

    def view(self) -> View:
        session = self.session
        try:
            source.listing_of(session)
        except InputError as problem:
            return empty(str(problem), "Source")
        listing = self.answer(indexed, session.module, not session.sandboxed)
        place = source.selected_place(session)
        try:
            text = source.text_of(session, place.file)
        except InputError as problem:
            header = prose(f"{problem} This is line {place.line}.", "warning")
            return View(self._detail(place), place.file.name, header)
        lines = self.answer(highlighted, text)
        rows = LazyRows(len(lines), _Lines(session, listing, place, lines).row)
        stale = f"{place.file.name} has changed since it was compiled, so lines may be off."
        # While the user only scrolls, the view stays where they put it.
        moved = Change.RUN in self.changes or self.cursor != place.line - 1 or not self.changes
        return View(
            rows,
            place.file.name,
            prose(stale, "warning") * text.is_stale,
            self._fitted(self._detail(place)),
            cursor=place.line - 1 if moved else None,
        )

    @property
    def _foot_height(self) -> int:
        return max(min(self.size.height * 2 // 5, 14), 3)

    def _detail(self, place: Place) -> list[Row]:
        session = self.session
        if source.shows_lowering(session):
            found = lowering_of(session, place)
            return [self._rule(f"{found.title}, line {place.line}"), *lowering_rows(found)]
        try:
            scope = source.scope_of(session)
        except InputError as problem:
            return [self._rule("Variables"), *prose(str(problem), "dim")]
        data = [(variable.name, variable.datum) for variable in scope.locals()]
        fits = len(data) < self._foot_height
        if not fits and place.statement:  # the end may be cut off, so the statement's own go first
            used = place.statement.words
            data.sort(key=lambda named: named[0] not in used)
        rows = datum_rows(session, scope, data) if fits else [packed_row(session, scope, data)]
        return [self._rule("Variables"), *(rows or prose("No local is in scope yet.", "dim"))]

    def _fitted(self, rows: list[Row]) -> list[Row]:
        """Always the same height, so that the source does not jump from step to step."""
        room = self._foot_height
        lines = [replace(line, wrap=False) for row in rows for line in wrapped(row, self.columns)]
        if len(lines) > room:
            key = "Enter" if source.shows_lowering(self.session) else "p"
            lines[room - 1 :] = [replace(lines[room - 1], tail=[(f"{key}: more", "key")])]
        return lines + [Row()] * (room - len(lines))

    def _rule(self, title: str) -> Row:
        rest = "─" * max(self.columns - len(title) - 4, 0)
        return Row([("── ", "rule"), (title, "heading"), (f" {rest}", "rule")])

    def shows_cursor(self) -> bool:
        return True

    def clicked(self, column: int, times: int) -> None:
        if column < 2:
            self.issue(f"toggle-break :{self.cursor + 1}")
        else:
            super().clicked(column, times)


PANE = SourcePane
