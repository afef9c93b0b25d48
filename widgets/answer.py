"""The pane for a command's longer reply, such as the chain of `why`."""

from typing import ClassVar

from irdebug.session.session import Change
from irdebug.widgets.pane import Pane, View


class AnswerPane(Pane):
    NAME = "answer"
    REDRAW_ON: ClassVar[Change] = Change.LAYOUT
    _shown: object = None

    def view(self) -> View:
        reply = self.session.answer
        is_new, self._shown = reply is not self._shown, reply
        return (
            View(list(reply.rows), reply.title, cursor=0 if is_new else None) if reply else View([])
        )
