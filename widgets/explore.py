"""The pane that groups how runs end under many choices of undef."""

from irdebug.features.undef.analysis import explore
from irdebug.features.undef.pages import Outcomes
from irdebug.view.rows import prose
from irdebug.widgets.pane import Pane, View, empty


class ExplorePane(Pane):
    NAME = "explore"
    WIDE = True

    def view(self) -> View:
        outcomes = self.session.state(Outcomes)
        if not outcomes.found or outcomes.module is not self.session.module:
            return empty("Press X to run this program under many choices of undef.", "Outcomes")
        found = outcomes.found
        note = f"Enter starts again with an outcome's seed. {explore.caveat(found)}"
        return View(explore.ending_rows(found), explore.heading(found), footer=prose(note, "dim"))


PANE = ExplorePane
