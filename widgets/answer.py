"""The pane for a command's longer reply, such as the chain of `why`."""

from typing import ClassVar

from irdebug.session.session import Change
from irdebug.view.rows import Row
from irdebug.widgets.paint import wrapped
from irdebug.widgets.pane import Pane, View


class AnswerPane(Pane):
    NAME = "answer"
    REDRAW_ON: ClassVar[Change] = Change.LAYOUT
    _shown: object = None

    def view(self) -> View:
        reply = self.session.answer
        is_new, self._shown = reply is not self._shown, reply
        if not reply:
            return View([])
        rows, footer = list(reply.rows), []
        if reply.gist:
            needed = rows[: rows.index(reply.gist) + 1]
            if sum(len(wrapped(row, self.columns)) for row in needed) > self.size.height:
                footer = [Row([("── the cause ──", "dim")]), reply.gist]
        return View(rows, reply.title, footer=footer, cursor=0 if is_new else None)
