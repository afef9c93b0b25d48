"""The Schedule pane: the DAG of the block under the cursor, its pairs, and what-ifs."""

from collections.abc import Callable, Hashable
from typing import Any, ClassVar

from irdebug.errors import InputError
from irdebug.features.sched import dag_view
from irdebug.features.sched import pages as sched_pages
from irdebug.features.sched import state as sched_state
from irdebug.features.sched.analysis.query import schedule
from irdebug.features.sched.state import SchedState
from irdebug.features.sched.styled import Line, Span
from irdebug.session.pages import Pending
from irdebug.session.state import Change
from irdebug.view.rows import Row
from irdebug.widgets.pane import Pane, View


class SchedPane(Pane):
    NAME = "sched"
    WIDE = True
    REDRAW_ON: ClassVar[Change] = Change.SELECTION | Change.TARGET | Change.VIEW
    _shown: object = None  # at the last drawing

    def view(self) -> View:
        state = self.session.state(SchedState)
        try:
            ours = self.answer(schedule, *sched_state.question(self.session))
        except InputError as problem:
            raise InputError(
                f"{problem}\nPress m for another CPU, or M for another target."
            ) from None
        page = sched_pages.page(self.session, ours, self._ask, self.columns)
        arrived, self._shown = page.title != self._shown, page.title
        footer = list(page.footer)
        if state.view == sched_state.DAG and page.rows:
            footer = self._under_dag(footer, len(page.rows), len(page.header))
        cursor = page.cursor if page.cursor is not None else 0 if arrived else None
        return View(page.rows, page.title, [*map(Row, page.header)], [*map(Row, footer)], cursor)

    def _ask(self, analysis: Callable[..., Any], *arguments: Hashable) -> Any:
        """What is known stays on show while a further question is out, or after it fails."""
        try:
            return self.answer(analysis, *arguments)
        except (Pending, InputError) as why_not:
            return str(why_not)

    def _under_dag(self, lines: list[Line], rows: int, header: int) -> list[Line]:
        """Of a height that does not depend on the node, so that the rows stay put."""
        height = self.size.height
        most = height - max(height // 3, 1) - header
        room = max(min(max(height - header - rows, height // 3), most) - 1, 1)
        legend = dag_view.legend(self.columns)
        if len(lines) > room:
            rule = [Span("─ ", "rule"), Span("Enter", "key"), Span(" tells more ", "dim")]
            lines = lines[:room]
        else:
            rule = []
            legend = legend if len(lines) + len(legend) <= room else []
            lines = [*lines, *[[]] * (room - len(lines) - len(legend)), *legend]
        rest = self.columns - sum(len(span.text) for span in rule)
        return [[*rule, Span("─" * rest, "rule")], *lines]


PANE = SchedPane
