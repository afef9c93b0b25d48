"""The call stack pane."""

from irdebug.features.values.pages import stack_rows
from irdebug.widgets.pane import Pane, View, empty


class StackPane(Pane):
    NAME = "stack"

    def view(self) -> View:
        machine = self.session.machine
        if not machine:
            return empty("Nothing is running.", "Stack")
        thread = f" of {machine.thread.label}" if machine.thread.label else ""
        return View(stack_rows(self.session), f"Stack{thread}", cursor=self.session.frame_number)
