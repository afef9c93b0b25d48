"""The app as a visitor gets it: what it must tell a page that it need not tell a terminal."""

from textual.drivers.web_driver import WebDriver

from irdebug.app.app import DebuggerApp
from irdebug.themes.builtin import PALETTES


class PageDriver(WebDriver):
    def on_meta(self, packet_type: str, payload: dict[str, object]) -> None:
        if packet_type == "resume":
            self._app.call_later(self._draw_afresh)  # this is the thread that reads input
        else:
            super().on_meta(packet_type, payload)

    def _draw_afresh(self) -> None:
        """A page that was reloaded has a new terminal, in none of our modes."""
        self.write("\x1b[?1049h\x1b[?25l")  # the alternate screen, with no cursor
        self._enable_mouse_support()
        self._enable_bracketed_paste()
        self.send_background()
        self._app.screen.refresh(layout=True)

    def send_background(self) -> None:
        """The page gives this colour to the strips that whole cells do not cover."""
        self.write(f"\x1b]11;{PALETTES[self._app.theme].background}\a")


class VisitorApp(DebuggerApp):
    CSS_PATH = "../app/app.tcss"

    def get_driver_class(self) -> type[PageDriver]:
        return PageDriver

    async def action_quit(self) -> None:
        """Textual's own Ctrl+q must not end a visit, even in a dialog."""

    def on_mount(self) -> None:
        assert isinstance(self._driver, PageDriver)
        self.watch(self, "theme", self._driver.send_background)
