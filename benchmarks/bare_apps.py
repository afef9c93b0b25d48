"""The least that Textual can do, to measure against: `empty`, or `lines` for a Line API view."""

import sys

from rich.segment import Segment
from rich.style import Style
from textual.app import App, ComposeResult
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widgets import Static


class Lines(ScrollView, can_focus=True):
    cursor = 0

    def on_mount(self) -> None:
        self.virtual_size = Size(80, 1000)

    def render_line(self, y: int) -> Strip:
        line = y + self.scroll_offset.y
        return Strip([Segment(f"ready {line}".ljust(80), Style(reverse=line == self.cursor))])

    def key_s(self) -> None:
        self.refresh_line(self.cursor)
        self.cursor = (self.cursor + 1) % 40
        self.refresh_line(self.cursor)


class Bare(App[None]):
    def compose(self) -> ComposeResult:
        yield Lines() if sys.argv[1] == "lines" else Static("ready")


if __name__ == "__main__":
    Bare().run()
