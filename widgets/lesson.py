"""The panel that holds a lesson's current step."""

from typing import ClassVar

from irdebug.session.lessons.player import Progress, step_rows
from irdebug.session.session import Change
from irdebug.widgets.pane import Pane, View


class LessonPane(Pane):
    NAME = "lesson"
    REDRAW_ON: ClassVar[Change] = Change.LAYOUT
    _shown: object = None

    def view(self) -> View:
        progress = self.session.state(Progress)
        if not progress.lesson:
            return View([])
        rows, fresh = step_rows(progress)
        showing = (progress.lesson.title, progress.index, fresh)
        is_new, self._shown = showing != self._shown, showing
        title = f"{progress.lesson.title}  {progress.index + 1}/{len(progress.lesson.steps)}"
        return View(rows, title, top=fresh if is_new else None)

    def shows_cursor(self) -> bool:
        return False

    def move_by(self, by: int) -> None:
        self.scroll_by(by)
