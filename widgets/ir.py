"""The IR pane: the user's own text, with the program counter, breakpoints and results."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from irdebug.features.reading.syntax import highlight, with_matches
from irdebug.features.values.rows import held_spans, taint_meaning, value_spans
from irdebug.interp.frames import Frame
from irdebug.interp.values import Pointer
from irdebug.ir.model import Instruction
from irdebug.session.naming import search_pattern
from irdebug.session.session import Change, Session
from irdebug.view.rows import LazyRows, Row, Span
from irdebug.widgets.paint import wrapped
from irdebug.widgets.pane import Pane, View, empty

_GLYPHS = {"poison": "!", "undef": "?"}
_FRAMES_WITH_VALUES = 16
_RECENT_DRAWS = 200
_RESULT_COLUMN = 52
_BLANK = (" ", "")
_PROSE = re.compile(r"\s*;(?! (?:Function Attrs|ModuleID|irdebug:))")  # a comment for people
_MOST_TO_WRAP = 5_000  # lines of a file, and characters of a comment
_PREDECESSORS = re.compile(r"(?<=:) {3,}(?=; preds = )")  # LLVM pads them out of a narrow pane


class _Listing:
    """The lines at one moment. Only those on the screen are ever made."""

    def __init__(self, session: Session, breakpoints: dict[int, Span]) -> None:
        self.session, self.breakpoints = session, breakpoints
        self.digits = len(str(len(session.module.lines)))
        self.search = search_pattern(session.search)
        frames, machine = session.frames[-_FRAMES_WITH_VALUES:], session.machine
        # Of several frames of one function, the selected one shows, or else the innermost.
        shown = {f.code.function: f for f in [*frames, *filter(None, [session.frame])]}
        self.frames = list(shown.values())
        self.arrows = {frame.instruction.line: ("▷", "dim") for frame in frames}
        self.pc = frames[-1].instruction.line if frames else 0
        self.draws, self.pc_tint = {}, "pc-row"
        if machine:
            error = machine.outcome and machine.outcome.error
            self.arrows[self.pc] = (
                ("✗", "error") if error else ("■" if machine.outcome else "▶", "pc")
            )
            self.pc_tint = "marked-row" if error else "pc-row"
            recent = [*machine.draws[-_RECENT_DRAWS:], *filter(None, [machine.last_draw])]
            self.draws = {draw.instruction: draw for draw in recent}

    def row(self, index: int) -> Row:
        line, session = index + 1, self.session
        text = session.module.lines[index]
        spans: Sequence[Span] = highlight(_PREDECESSORS.sub("  ", text))
        if self.search:
            spans = with_matches(tuple(spans), self.search)
        results, meaning = self._results(line)
        head = [
            self.breakpoints.get(line, _BLANK),
            self.arrows.get(line, _BLANK),
            (_GLYPHS.get(meaning, " "), meaning),
            (f"{line:>{self.digits}}", "strong" if line == session.cursor else "dim"),
            ("┃" if line == session.cursor else "│" if line in session.marked else " ", "accent"),
        ]
        tint = self.pc_tint if line == self.pc else "marked-row" if line in session.marked else ""
        wrap = len(text) < _MOST_TO_WRAP and bool(_PROSE.match(text))
        return Row(
            spans, head, results, tint, wrap, line, enter="definition", tail_column=_RESULT_COLUMN
        )

    def _results(self, line: int) -> tuple[list[Span], str]:
        """The values of the line, and the worst of their states."""
        spans: list[Span] = []
        for frame in self.frames:
            function = frame.code.function
            if line == function.line:
                for parameter in function.parameters:
                    value = frame.value_of(parameter.name)
                    spans += [
                        (", ", "dim"),
                        *value_spans(parameter.type, value, self.session.radix),
                    ]
            for instruction in function.on_line.get(line, ()):
                if instruction.line == line and (result := self._result(frame, instruction)):
                    spans += [(", ", "dim"), *result]
        meanings = {meaning for _, meaning in spans}
        return spans[1:], next((meaning for meaning in _GLYPHS if meaning in meanings), "")

    def _result(self, frame: Frame, instruction: Instruction) -> list[Span]:
        value, radix = frame.registers[instruction.index], self.session.radix
        if value is None or not instruction.name:
            spans = []
        elif type(value) is Pointer and instruction.opcode == "alloca":
            machine = self.session.require_run().machine
            return held_spans(machine, instruction.name, value, radix)
        else:
            spans = value_spans(instruction.type, value, radix)
        draw = self.draws.get(instruction)
        if draw and draw.step > frame.entered_at and not taint_meaning(value):
            spans.append((f"{' ' * bool(spans)}(drew)", "undef"))
        return spans


class IRPane(Pane):
    NAME = "ir"
    REDRAW_ON: ClassVar[Change] = Change.RUN | Change.SELECTION | Change.BREAKPOINTS | Change.VIEW
    _breakpoints: dict[int, Span]
    _wrapping: tuple[object, Sequence[int]] = (None, ())

    def view(self) -> View:
        session, module = self.session, self.session.module
        if not module.text:
            return empty("No file is open. Press D for the demos, or run irdebug FILE.", "IR")
        if self.changes & (Change.BREAKPOINTS | Change.PROGRAM):
            self._breakpoints = {
                instruction.line: (
                    "○" if not b.enabled else "◆" if b.condition or b.count else "●",
                    "breakpoint",
                )
                for b in session.breakpoints.values()
                for instruction in b.instructions(module)
            }
        rows = LazyRows(len(module.lines), _Listing(session, self._breakpoints).row)
        problem = session.load_problem.partition("\n")[0]
        header = [Row([(f"Showing the last good program. {problem}", "error")])] if problem else []
        # While the user only scrolls, the view stays where they put it.
        moved = Change.RUN in self.changes or self.cursor != session.cursor - 1 or not self.changes
        cursor = session.cursor - 1 if moved else None
        view = View(rows, "IR", header, cursor=cursor, row_of_line=self._row_of_each_line(rows))
        if Change.PROGRAM | Change.RUN in self.changes:  # what is about to run lies below
            height = self.size.height
            top = session.cursor - 1 - height // 3 if session.cursor > height * 2 // 3 else 0
            return replace(view, top=top)
        return view

    def _row_of_each_line(self, rows: Sequence[Row]) -> Sequence[int]:
        """Comments wrap. Instructions do not, so that their results stay in a column."""
        lines, width = self.session.module.lines, self.columns
        key = (self.session.module, width, self.session.search)
        if len(lines) > _MOST_TO_WRAP:
            return ()
        if key != self._wrapping[0]:
            heights = (
                len(wrapped(rows[index], width)) if _PROSE.match(text) else 1
                for index, text in enumerate(lines)
            )
            self._wrapping = key, [i for i, height in enumerate(heights) for _ in range(height)]
        return self._wrapping[1]

    def shows_cursor(self) -> bool:
        return True

    def move_cursor(self, index: int) -> None:
        self.issue(f"line {max(min(index + 1, len(self.session.module.lines)), 1)}")

    def clicked(self, column: int, times: int) -> None:
        if column < 3:
            self.issue("toggle-break")
        else:
            super().clicked(column, times)
