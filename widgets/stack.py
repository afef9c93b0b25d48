"""The call stack pane."""

from irdebug.session.views.stack import stack_rows
from irdebug.widgets.pane import Pane, View


class StackPane(Pane):
    NAME = "stack"

    def view(self) -> View:
        machine = self.session.machine
        thread = f" of {machine.thread.label}" if machine and machine.thread.label else ""
        return View(stack_rows(self.session), f"Stack{thread}", cursor=self.session.frame_number)
