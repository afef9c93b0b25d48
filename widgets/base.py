"""What every widget that draws the session shares."""

from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from irdebug.session.kit import Change, Session
from irdebug.session.requests import Issue
from irdebug.themes.palette import style_of
from irdebug.widgets.paint import palette_of


class SessionWidget(Widget):
    """Draws lines of cells, and repaints only those that have changed."""

    ALLOW_SELECT = False
    redraw_on = Change.RUN | Change.VIEW

    def __init__(self, session: Session, id: str | None = None) -> None:
        super().__init__(id=id)
        self.session = session
        self._strips: list[Strip] = []

    def issue(self, line: str) -> None:
        """Run a command line, if there is one, as a key would."""
        if line:
            self.session.request(Issue(line))

    def session_changed(self, change: Change) -> None:
        """The app calls this, at most once for each batch of changes."""
        if change & (self.redraw_on | Change.PROGRAM):
            self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def on_show(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        if self.size.area:
            self.show_strips(self.draw())

    def draw(self) -> list[Strip]:
        raise NotImplementedError

    def show_strips(self, strips: list[Strip]) -> None:
        old, self._strips = self._strips, strips
        if len(old) != len(strips):
            self.refresh()
        elif changed := [y for y, new in enumerate(strips) if new is not old[y] and new != old[y]]:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        if not self._strips and self.size.area:  # the first frame comes before the first resize
            self._strips = self.draw()
        if y < len(self._strips) and self._strips[y].cell_length == width:
            return self._strips[y]
        return Strip.blank(width, style_of(palette_of(self), "base"))
