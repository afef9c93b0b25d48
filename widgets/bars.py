"""The bars: the status at the top, the tabs, and the message and keys at the foot."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import ClassVar

from textual import events
from textual.strip import Strip

from irdebug.demangle import demangle
from irdebug.interp.reports import STATUS_WORDS
from irdebug.interp.stops import Status
from irdebug.session import panes
from irdebug.session.session import Change
from irdebug.text import counted
from irdebug.view.rows import Row, Span
from irdebug.widgets.base import SessionWidget
from irdebug.widgets.paint import paint, palette_of, width_of, wrapped

_SHORT = {"values": "Val", "memory": "Mem", "sched": "Sched", "source": "Src", "passes": "Pass"}
# The titles of the tabs, and what follows each: the widest first.
_TAB_STYLES = [
    (panes.TITLES, " "),
    (panes.TITLES, ""),
    (panes.TITLES | _SHORT, ""),
    ({name: _SHORT.get(name, title)[:3] for name, title in panes.TITLES.items()}, ""),
    ({name: title[:1] for name, title in panes.TITLES.items()}, ""),
    (dict.fromkeys(panes.TITLES, ""), ""),
]
_FOOT_ROWS = 4  # at most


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
            word = (
                "UB"
                if machine.outcome.status == Status.UB
                else STATUS_WORDS[machine.outcome.status]
            )
            detail = (
                f": {error.kind}" if machine.outcome.status in (Status.UB, Status.LIMIT) else ""
            )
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
        chosen = [
            (" ", ""),
            (f"{keys[current]} {panes.TITLES[current]}".lstrip(), "heading reverse"),
        ]
        for titles, end in _TAB_STYLES:
            labels = [
                (name, [*chosen, (end, "")])
                if name == current
                else (name, [(f" {key}", "key"), (f" {titles[name]}".rstrip() + end, "dim")])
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
    """The last reply, and as many keys as fit beside it. A long one takes more rows."""

    REDRAW_ON: ClassVar[Change] = Change.LAYOUT
    message: Span = ("", "")
    hints: Sequence[tuple[str, str]] = ()  # keys and words, the most needed first
    _height = 1

    def say(self, text: str, meaning: str = "") -> None:
        if self.message != (text, meaning):
            self.message = (text, meaning)
            self.redraw()

    def draw(self) -> list[Strip]:
        width, palette = self.size.width, palette_of(self)
        lines = wrapped(Row([self.message], [(" ", "")], wrap=True), width)
        if cut := lines[_FOOT_ROWS - 1 :]:
            lines[_FOOT_ROWS - 1 :] = [
                Row([s for r in cut for s in (*r.spans, (" ", ""))][:-1], cut[0].head)
            ]
        if len(lines) != self._height:
            self.styles.height = self._height = len(lines)
        *above, last = lines
        spans = [*last.head, *last.spans]
        room, hints = width - width_of(spans) - 2, list[Span]()
        for key, word in self.hints:
            hint = [(key, "key"), (f" {word}  ", "dim")]
            if (room := room - width_of(hint)) >= 0:
                hints += hint
        row = Row(spans, tail=hints) if self.message[0] else Row([(" ", ""), *hints])
        return [paint(palette, line, width, "bar") for line in (*above, row)]
