"""The one-row widgets: the status at the top, the tabs, and the message and keys at the foot."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import ClassVar

from textual import events
from textual.strip import Strip

from irdebug.demangle import demangle
from irdebug.interp.reports import STATUS_WORDS
from irdebug.rows import Row, Span
from irdebug.session import panes
from irdebug.session.session import Change
from irdebug.text import counted
from irdebug.widgets.base import SessionWidget
from irdebug.widgets.paint import paint, palette_of, width_of


class StatusBar(SessionWidget):
    def draw(self) -> list[Strip]:
        session, frame = self.session, self.session.frame
        spans = [(" irdebug ", "heading"), (f" {PurePath(session.module.name).name}", "strong")]
        if frame:
            spans.append((f"  @{demangle(frame.code.function.name)}", "global"))
        state = self._state()
        # The state matters more than a long name, so it is never the one that is cut.
        room = max(self.size.width - width_of(state), 0)
        palette, rest = palette_of(self), self.size.width - room
        return [
            Strip.join(
                [paint(palette, Row(spans), room, "bar"), paint(palette, Row(state), rest, "bar")]
            )
        ]

    def _state(self) -> list[Span]:
        machine = self.session.machine
        if not machine:
            return [("not running ", "dim")]
        spans = [
            (" step ", "dim"),
            (f"{machine.steps:,}", ""),
            ("  seed ", "dim"),
            (f"{machine.options.seed}  ", ""),
        ]
        if machine.findings:
            spans.append((f"{counted(len(machine.findings), 'warning')}  ", "warning"))
        if machine.outcome and (error := machine.outcome.error):
            word = "UB" if machine.outcome.status == "ub" else STATUS_WORDS[machine.outcome.status]
            detail = f": {error.kind}" if machine.outcome.status in ("ub", "limit") else ""
            spans.append((f"✗ {word}{detail} ", "error"))
        elif machine.outcome:
            spans.append(("■ finished ", "ok"))
        return spans


class Tabs(SessionWidget):
    REDRAW_ON: ClassVar[Change] = Change.LAYOUT

    def _labels(self) -> list[tuple[str, list[Span]]]:
        """As much of each title as fits. The one on show keeps all of its own."""
        current = self.session.pane
        keys = {name: str(number) for number, name in enumerate(panes.NUMBERED, 1)}
        keys.setdefault(current, "")
        for length, gap, end in (
            (9, " ", " "),
            (9, " ", ""),
            (9, "", ""),
            (3, "", ""),
            (0, "", ""),
        ):
            labels = [
                (
                    name,
                    [(" ", ""), (f"{key}{gap}{panes.TITLES[name]}", "heading reverse"), (end, "")],
                )
                if name == current
                else (name, [(f" {key}{gap}", "key"), (panes.TITLES[name][:length] + end, "dim")])
                for name, key in keys.items()
            ]
            if sum(width_of(spans) for _, spans in labels) <= self.size.width:
                break
        return labels

    def draw(self) -> list[Strip]:
        row = Row([span for _, spans in self._labels() for span in spans])
        return [paint(palette_of(self), row, self.size.width)]

    def on_click(self, event: events.Click) -> None:
        end = 0
        for name, spans in self._labels():
            end += width_of(spans)
            if event.x < end:
                self.issue(f"pane {name}")
                return


class Foot(SessionWidget):
    """The last reply, and as many keys as fit beside it."""

    REDRAW_ON: ClassVar[Change] = Change.LAYOUT
    message: Span = ("", "")
    hints: Sequence[tuple[str, str]] = ()  # keys and words, the most needed first

    def say(self, text: str, meaning: str = "") -> None:
        if self.message != (text, meaning):
            self.message = (text, meaning)
            self.redraw()

    def draw(self) -> list[Strip]:
        spans = [(" ", ""), self.message]
        room, hints = self.size.width - width_of(spans) - 2, list[Span]()
        for key, word in self.hints:
            hint = [(key, "key"), (f" {word}  ", "dim")]
            if (room := room - width_of(hint)) >= 0:
                hints += hint
        row = Row(spans, tail=hints) if self.message[0] else Row([(" ", ""), *hints])
        return [paint(palette_of(self), row, self.size.width, "bar")]
