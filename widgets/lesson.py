"""The panel that holds a lesson's current step."""

from typing import ClassVar

from textual.strip import Strip

from irdebug.features.lessons.player import Progress, step_rows
from irdebug.session.session import Change
from irdebug.view.rows import Row
from irdebug.widgets.paint import paint, palette_of
from irdebug.widgets.pane import Pane, View

_MORE = Row([("▼ more: press ", "dim"), (">", "key")])


class LessonPane(Pane):
    NAME = "lesson"
    REDRAW_ON: ClassVar[Change] = Change.LAYOUT
    _shown: object = None
    _pages_turned = 0

    def view(self) -> View:
        progress = self.session.state(Progress)
        if not progress.lesson:
            return View([])
        rows, fresh = step_rows(progress)
        showing = (progress.lesson.title, progress.index, fresh)
        is_new, self._shown = showing != self._shown, showing
        self._top += self.page * (progress.pages_turned - self._pages_turned)
        self._pages_turned = progress.pages_turned
        title = f"{progress.lesson.title}  {progress.index + 1}/{len(progress.lesson.steps)}"
        return View(rows, title, top=fresh if is_new else None)

    def _strips_now(self) -> list[Strip]:
        """Text that does not fit is announced, and the key for going on shows it first."""
        strips = super()._strips_now()
        has_more = self.display and self._room > 1 and self._top + self._room < len(self._lines)
        self.session.state(Progress).has_more = has_more
        if has_more:
            strips[-1] = paint(palette_of(self), _MORE, self.size.width)
        return strips

    def shows_cursor(self) -> bool:
        return False

    def move_by(self, by: int) -> None:
        self.scroll_by(by)
