"""Reading a lesson file. docs/lessons.md describes the format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from irdebug.errors import InputError
from irdebug.ir.load import decode, read_input
from irdebug.view import Row, Span, plain_text

if TYPE_CHECKING:
    from markdown_it.token import Token

FORMAT = 1
_MAX_BYTES = 1 << 20
_EMPHASIS = {"strong": "bold", "em": "italic"}


class Line(NamedTuple):
    number: int
    text: str


_NO_LINE = Line(0, "")


class LessonError(InputError):
    def __init__(self, name: str, line: int, problem: object) -> None:
        super().__init__(f"{name}:{line}: {problem}")


@dataclass
class Prediction:
    line: int
    text: str = ""
    commands: list[Line] = field(default_factory=list)  # run once the student has answered
    probe: Line = _NO_LINE  # what to read off the session then


@dataclass
class Step:
    title: str
    line: int
    program: Line | None = None
    commands: list[Line] = field(default_factory=list)
    text: list[Row] = field(default_factory=list)
    question: Prediction | None = None
    afterwards: list[Row] = field(default_factory=list)  # shown with the answer


@dataclass
class Lesson:
    name: str  # of its file
    title: str = ""
    summary: str = ""
    steps: list[Step] = field(default_factory=list)


def read_lesson(path: str) -> Lesson:
    data = read_input(path)
    if len(data) > _MAX_BYTES:
        raise InputError(f"{path} is larger than a lesson's limit of 1 MiB.")
    return parse_lesson(decode(data), path)


def parse_lesson(text: str, name: str) -> Lesson:
    from markdown_it import MarkdownIt  # slow to import, and most sessions have no lesson

    reader = _Reader(Lesson(name))
    for token in MarkdownIt("commonmark", {"html": False}).parse(text):
        reader.take(token)
    if not reader.lesson.title:
        raise LessonError(name, 1, "a lesson starts with its title: '# Title'.")
    if not reader.lesson.steps:
        raise LessonError(name, 1, "a lesson needs at least one step: '## Title of the step'.")
    return reader.lesson


class _Reader:
    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._heading = ""  # the tag of the heading that is open
        self._bullet = ""  # for the next paragraph
        self._depth = 0  # of lists

    def take(self, token: "Token") -> None:
        line = token.map[0] + 1 if token.map else 0
        match token.type:
            case "heading_open" | "heading_close":
                self._heading = token.tag if token.nesting > 0 else ""
            case "list_item_open" | "list_item_close":
                self._depth += token.nesting
                self._bullet = f"{token.info}. " if token.info else "• "
            case "inline":
                self._paragraph(list(_spans(token.children or [])), line)
            case "fence" | "code_block":
                self._block(token.info.split(), token.content, line)

    def _paragraph(self, spans: list[Span], line: int) -> None:
        lesson = self.lesson
        if self._heading == "h1" and not lesson.title:
            lesson.title = plain_text(spans)
        elif self._heading == "h2":
            lesson.steps.append(Step(plain_text(spans), line))
        elif not lesson.steps:
            lesson.summary = lesson.summary or plain_text(spans)
        elif self._heading:
            self._show([Row([(plain_text(spans), "heading")], wrap=True)])
        else:
            lead = "  " * (self._depth - 1) + (self._bullet or "  ")
            self._show([Row(spans, [(lead, "dim")] if self._depth else [], wrap=True)])
            self._bullet = ""

    def _show(self, rows: Sequence[Row]) -> None:
        step = self.lesson.steps[-1]
        shown = step.afterwards if step.question else step.text
        in_same_list = self._depth and shown and shown[-1].head
        if shown and not in_same_list:
            shown.append(Row())
        shown += rows

    def _fail(self, line: int, problem: str) -> LessonError:
        return LessonError(self.lesson.name, line, problem)

    def _block(self, info: list[str], content: str, line: int) -> None:
        lines = [Line(n, text.strip()) for n, text in enumerate(content.split("\n"), line + 1)]
        lines = [found for found in lines if found.text and not found.text.startswith("#")]
        if info[:1] == ["lesson-format"]:
            if (version := content.strip()) != str(FORMAT):
                problem = f"it has lesson format {version}; this irdebug reads {FORMAT}."
                raise self._fail(line, problem)
            return
        if not self.lesson.steps:
            raise self._fail(line, "this block stands before the first step ('## Title').")
        step = self.lesson.steps[-1]
        if info not in (["irdebug"], ["predict"], ["llvm", "program"]):
            code = content.splitlines()
            self._show([Row([(text, "accent")], [("  ", "")], wrap=True) for text in code])
        elif step.question:
            raise self._fail(line, "only text may follow a step's question. Begin a new step.")
        elif info == ["irdebug"]:
            step.commands += lines
        elif info == ["predict"]:
            step.question = self._question(lines, line)
        elif step.program or step.commands:
            raise self._fail(line, "a step has one program, and it comes before the commands.")
        else:
            step.program = Line(line + 1, content)

    def _question(self, lines: list[Line], line: int) -> Prediction:
        question = Prediction(line)
        for number, text in lines:
            key, _, value = text.partition(":")
            if key == "do":
                question.commands.append(Line(number, value.strip()))
            elif key == "answer":
                question.probe = Line(number, value.strip())
            else:
                question.text = f"{question.text} {text}".strip()
        if not (question.text and question.probe.text):
            raise self._fail(line, "a prediction needs a question and a line 'answer: WHAT'.")
        return question


def _spans(children: Sequence["Token"]) -> Iterator[Span]:
    styles: list[str] = []
    for child in children:
        if child.tag in _EMPHASIS:
            styles = [*styles, _EMPHASIS[child.tag]] if child.nesting > 0 else styles[:-1]
        elif child.type in ("softbreak", "hardbreak"):
            yield " ", ""
        elif child.content:
            code = ["accent"] if child.type == "code_inline" else []
            yield child.content, " ".join([*styles, *code])
