"""The Compare pane: two functions side by side, with their values on one input."""

from typing import ClassVar

from irdebug.features.compare import pages as compare
from irdebug.session.state import Change
from irdebug.widgets.pane import Pane, View, empty


class ComparePane(Pane):
    NAME = "compare"
    WIDE = True
    REDRAW_ON: ClassVar[Change] = Change.VIEW
    _shown: object = None  # at the last drawing

    def view(self) -> View:
        compared = self.session.state(compare.CompareState).shown
        if not compared:
            return empty("Nothing has been compared. Press : and type compare A B.", "Compare")
        arrived, self._shown = compared is not self._shown, compared
        rows = compare.rows(compared, self.columns)
        fault = next((i for i, (_, cell) in enumerate(compared.pairs) if cell.faulted), 0)
        header, footer = compare.header(compared, self.columns), compare.footer(compared)
        return View(rows, "Compare", header, footer, fault if arrived else None)


PANE = ComparePane
