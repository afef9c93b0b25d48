"""The pane that lists each draw of undef."""

from irdebug.features.undef.pages import draw_rows
from irdebug.interp.values.draws import MAX_LISTED
from irdebug.session.session import Change
from irdebug.view.rows import Row
from irdebug.widgets.pane import Pane, View, empty
from irdebug.widgets.values import nothing_runs


class DrawsPane(Pane):
    NAME = "draws"

    def view(self) -> View:
        session, machine = self.session, self.session.machine
        if not machine:
            return nothing_runs(session)
        title, rows = f"Draws of undef, seed {session.options.seed}", draw_rows(session)
        if not rows:
            return empty(
                "Nothing has been drawn yet. A value is drawn each time an instruction uses "
                "undef, reads unwritten memory or freezes poison.",
                title,
            )
        note = "e pins a draw, E rerolls it, Enter goes to it."
        if machine.draw_count > MAX_LISTED:
            note = f"Only the first {MAX_LISTED:,} draws and the latest are listed."
        cursor = machine.draw_count - 1 if Change.RUN in self.changes else None
        return View(rows, title, footer=[Row([(note, "dim")])], cursor=cursor)


PANE = DrawsPane
