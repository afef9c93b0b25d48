"""The CFG pane: the blocks of the function at the cursor, their divergence, and its exits."""

import asyncio

from textual import events

from irdebug.errors import InputError
from irdebug.features.cfg import pages as cfg_pages
from irdebug.features.cfg.analysis.graph import graph_of
from irdebug.features.cfg.analysis.query import GpuFlow, gpu_flow, is_for_gpu
from irdebug.features.cfg.commands import VIEWS
from irdebug.features.cfg.rows import sentence, summary
from irdebug.features.cfg.state import CfgState, question, shown_function
from irdebug.ir.module import Function
from irdebug.session.pages import Pending
from irdebug.session.state import Change
from irdebug.view.rows import Row, Span
from irdebug.view.wrapping import wrapped
from irdebug.widgets.pane import Pane, View

_STRETCH = 0.03  # seconds of counting; keys get through between two
_STRETCHES_PER_REDRAW = 10


class CfgPane(Pane):
    NAME = "cfg"
    WIDE = True
    REDRAW_ON = Change.RUN | Change.SELECTION | Change.TARGET | Change.VIEW
    _shown: object = None  # at the last drawing
    _counting = False  # `_count` is at work

    def view(self) -> View:
        session, state = self.session, self.session.state(CfgState)
        function = shown_function(session)
        flow, status = self._flow(function)
        title = f"CFG  @{function.name}" + (f"  {flow.cpu}" if flow else "")
        if state.view == "graph":
            tally = state.tally(session, function)
            if tally.pending and not self._counting:
                self._counting = True
                self.run_worker(self._count(function), group="analysis")
            page = cfg_pages.graph_page(session, function, flow, tally, self.columns)
            divergence = flow.divergence.get(function.name) if flow else None
            aside = tally.note or summary(graph_of(function), divergence)
            notes = [status] if status and is_for_gpu(session.module, session.target) else []
        elif flow and cfg_pages.has_page(function, flow, state.view):
            page = cfg_pages.gpu_page(session, function, flow, state.view, self.columns)
            aside, notes = "", []
        else:
            why_not = status or sentence(flow.notes[function.name] if flow else "", "warning")
            return View([], title, [self._tab_row(""), why_not])
        footer = self._footer_of(page, notes) if state.view in ("graph", "divergence") else []
        return View(page.rows, title, [self._tab_row(aside)], footer, self._cursor_of(page))

    def _flow(self, function: Function) -> tuple[GpuFlow | None, Row | None]:
        """LLVM's answers, and a row if some are missing. The graph does not wait for them."""
        if not is_for_gpu(self.session.module, self.session.target):
            return None, sentence(cfg_pages.NOT_FOR_GPU, "dim")
        try:
            flow = self.answer(gpu_flow, *question(self.session, function))
        except Pending as pending:
            return None, sentence(f"Divergence: {pending}", "dim")
        except InputError as problem:
            return None, sentence(str(problem), "warning")
        if function.name not in flow.divergence:
            return flow, sentence(flow.notes[function.name], "warning")
        return flow, None

    async def _count(self, function: Function) -> None:
        """Catch up for a while. The redraw starts this again if more is wanted."""
        session = self.session
        for _ in range(_STRETCHES_PER_REDRAW):
            before = session.machine and session.machine.steps
            await asyncio.sleep(_STRETCH / 10)
            if before != (session.machine and session.machine.steps):
                await asyncio.sleep(_STRETCH)  # the run itself is moving, and goes first
            elif not session.state(CfgState).tally(session, function, _STRETCH).pending:
                break
        self._counting = False
        self.redraw()

    def _cursor_of(self, page: cfg_pages.Page) -> int | None:
        """Follow the selection, but leave the user's own scrolling alone."""
        view = self.session.state(CfgState).view
        shown = (self.session.function, view, len(page.rows), self.size)
        arrived, self._shown = shown != self._shown, shown
        if arrived:
            return page.cursor or 0
        here = page.rows[self.cursor] if self.cursor < len(page.rows) else None
        if self.shows_cursor() and here and here.line == self.session.cursor:
            return None
        return page.cursor if self.changes & (Change.SELECTION | Change.RUN) else None

    def _footer_of(self, page: cfg_pages.Page, notes: list[Row]) -> list[Row]:
        """Of a height that does not depend on the selection, so that the rows stay put."""
        height, columns = self.size.height, self.columns
        usual = height // 3 if is_for_gpu(self.session.module, self.session.target) else 3
        room = max(height - 2 - len(page.rows), usual, 1)
        lines = [line for row in (*notes, *page.details) for line in wrapped(row, columns)]
        rule: list[Span] = []
        if len(lines) > room:
            lines = lines[:room]
            if len(page.details) > 2:
                rule = [("─ ", "rule"), ("v", "key"), (" shows the whole chain ", "dim")]
        last = [page.legend] if page.legend and len(lines) < room else []
        rule.append(("─" * (columns - sum(len(text) for text, _ in rule)), "rule"))
        return [Row(rule), *lines, *[Row()] * (room - len(lines) - len(last)), *last]

    def _tabs(self) -> list[Span]:
        current = self.session.state(CfgState).view
        return [
            (f"[{title}] ", "heading") if view == current else (f"{title} ", "dim")
            for view, title in VIEWS.items()
        ]

    def _tab_row(self, aside: str) -> Row:
        tabs = self._tabs()
        fits = sum(len(text) for text, _ in tabs) + len(aside) + 2 <= self.columns
        return Row(tabs, tail=[(aside, "dim")] if aside and (fits or "%" in aside) else ())

    def on_click(self, event: events.Click) -> None:
        at, end = event.get_content_offset(self), 0
        for view, (text, _) in zip(VIEWS, self._tabs(), strict=True):
            start, end = end, end + len(text)
            if at and at.y == 0 and start <= at.x < end:
                self.issue(f"cfg {view}")


PANE = CfgPane
