"""The Passes pane: the passes that change a function, above the diff of the chosen one."""

from typing import ClassVar

from textual import events

from irdebug.features.passes import state as passes
from irdebug.features.passes.analysis.stages import Pipeline, trace_pipeline
from irdebug.session.state import Change
from irdebug.view.rows import Row
from irdebug.widgets.pane import Pane, View

_LEAST_LISTED = 3


class PassesPane(Pane):
    """The arrows choose a pass. The wheel and the page keys scroll its diff."""

    NAME = "passes"
    WIDE = True
    REDRAW_ON: ClassVar[Change] = Change.SELECTION | Change.TARGET | Change.VIEW
    _shown: object = None  # at the last drawing
    _diff: tuple[Row, ...] = ()
    _listed = range(0)

    def view(self) -> View:
        session = self.session
        pipeline = self.answer(trace_pipeline, *passes.question(session))
        index = passes.chosen(session, pipeline)
        shown = (pipeline, index, session.state(passes.PassesState).whole)
        arrived, self._shown = shown != self._shown, shown
        if arrived:
            self._diff = tuple(passes.diff_rows(session, pipeline, index))
        header = [*self._list(pipeline, index), self._rule(pipeline, index)]
        top = 0 if arrived else None
        return View(self._diff, passes.title(pipeline), header, passes.notes(pipeline), top, top)

    def _list(self, pipeline: Pipeline, index: int) -> list[Row]:
        total = len(pipeline.stages)
        count = min(max(self.size.height // 3, _LEAST_LISTED), total)
        first = self._listed.start
        if not first < index < first + count - 1:
            first = index - 1 if index <= first else index + 2 - count
        first = max(min(first, total - count), 0)
        self._listed = range(first, first + count)
        rows = [passes.stage_row(self.session, pipeline, number) for number in self._listed]
        row = rows[index - first]
        rows[index - first] = Row([*row.spans, (" ◀", "key")], row.head, row.tail, "cursor-row")
        return rows

    def _rule(self, pipeline: Pipeline, index: int) -> Row:
        words = f" {index} of {len(pipeline.stages) - 1}: {pipeline.stages[index].name} "
        rest = "─" * (self.columns - len(words) - 1)
        return Row([("─", "rule"), (words, "heading"), (rest, "rule")])

    def shows_cursor(self) -> bool:
        return False

    def move_by(self, by: int) -> None:
        if abs(by) == 1:
            self.issue("pass next" if by > 0 else "pass previous")
        else:
            self.scroll_by(by)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at and at.y < len(self._listed):
            self.issue(f"{'pass-open' if event.chain == 2 else 'pass'} {self._listed[at.y]}")


PANE = PassesPane
