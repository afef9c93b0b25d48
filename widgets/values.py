"""The values of the selected frame."""

from bisect import bisect_left
from typing import ClassVar

from irdebug.demangle import demangle
from irdebug.features.values.rows import defined_slots, value_rows
from irdebug.session.session import Change, Session
from irdebug.view.rows import Row
from irdebug.widgets.pane import Pane, View, empty


def nothing_runs(session: Session) -> View:
    if not session.module.defined_functions:
        return empty("There is no function to run.")
    chosen = session.options.entry != "main" or "main" in session.module.functions
    why = session.start_problem if chosen else "This file has no @main."
    return empty(f"{why}\nPress x to choose a function and give it arguments.")


class ValuesPane(Pane):
    NAME = "values"
    REDRAW_ON: ClassVar[Change] = Change.RUN | Change.VIEW

    def view(self) -> View:
        session, frame = self.session, self.session.frame
        if not frame:
            return nothing_runs(session)
        function, slots = frame.code.function, defined_slots(frame)
        title = f"Values of @{demangle(function.name)}"
        if not slots:
            return empty("No value is defined yet. Press s to step.", title)
        # The row nearest above the program counter is the one that changed last.
        first = len(function.parameters)
        latest = max(bisect_left(slots, frame.pc, first) - 1, 0)
        rows = value_rows(session, frame, slots, frame.pc - 1)
        hidden = session.radix != "signed"
        footer = [Row([(f"Integers are shown as {session.radix}; v switches.", "dim")])] * hidden
        return View(
            rows, title, footer=footer, cursor=latest if Change.RUN in self.changes else None
        )


PANE = ValuesPane
