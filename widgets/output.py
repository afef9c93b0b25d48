"""What the program has printed up to this step."""

from irdebug.session.session import Change
from irdebug.view.rows import Row
from irdebug.widgets.pane import Pane, View, empty

_SHOWN_BYTES = 16 << 10


def _rows(printed: bytearray, meaning: str) -> list[Row]:
    text = printed[-_SHOWN_BYTES:].decode(errors="backslashreplace").removesuffix("\n")
    rows = [Row([(line.expandtabs(), meaning)], wrap=True) for line in text.split("\n")]
    cut = [Row([("… (the output command shows it all)", "dim")])] * (len(printed) > _SHOWN_BYTES)
    return cut + rows if printed else []


class OutputPane(Pane):
    NAME = "output"
    _drawn: object = None

    def session_changed(self, change: Change) -> None:
        machine = self.session.machine
        state = machine and (
            machine,
            len(machine.output),
            len(machine.error_output),
            self.app.theme,
        )
        if state != self._drawn or not machine:  # most steps print nothing
            self._drawn = state
            super().session_changed(change | Change.RUN)

    def view(self) -> View:
        machine = self.session.machine
        rows = _rows(machine.output, "") + _rows(machine.error_output, "warning") if machine else []
        if not rows:
            return empty("Nothing printed yet.", "Output")
        return View(rows, "Output", cursor=len(rows) - 1 if Change.RUN in self.changes else None)
