"""Playing a lesson. A step is always reached by replay, so exploring can never derail it."""

from collections.abc import Mapping
from dataclasses import dataclass

from irdebug.features.lessons.document import Lesson, LessonError, Line, Step
from irdebug.interp import RunOptions
from irdebug.ir.diagnostics import InvalidIR
from irdebug.ir.load import load_text
from irdebug.session.kit import InputError, Session, Settings, split_command
from irdebug.session.parts import FIRST_PANE, Notation
from irdebug.session.probes import Solution, find_probe
from irdebug.session.requests import Focus
from irdebug.session.state import Change, Lifetime, State
from irdebug.work import Work, as_work

MODE = "lesson"
MAX_STEPS = 20_000_000  # so that a lesson with an endless loop can still be checked


@dataclass(frozen=True)
class Revealed:
    guess: str  # empty if the student just asked to see
    solution: Solution

    @property
    def is_right(self) -> bool:
        return bool(self.guess) and self.solution.accepts(self.guess)


class Progress(State):
    """Where the student is."""

    LIFETIME, CHANGE = Lifetime.SESSION, Change.LAYOUT
    lesson: Lesson | None = None
    index: int = 0
    revealed: Mapping[int, Revealed] = {}  # by step

    def require_lesson(self) -> Lesson:
        if not self.lesson:
            raise InputError("No lesson is open. Choose one with lesson.")
        return self.lesson

    @property
    def step(self) -> Step:
        return self.require_lesson().steps[self.index]

    @property
    def awaits_answer(self) -> bool:
        return bool(self.step.question) and self.index not in self.revealed


def begin(session: Session, lesson: Lesson) -> Work[None]:
    progress = session.state(Progress)
    progress.lesson, progress.index, progress.revealed = lesson, 0, {}
    session.layout.set_mode(MODE, on=True)
    return go_to_step(session, 0)


def _opens_program(step: Step) -> bool:
    return bool(step.program) or any(line.text.split()[0] == "demo" for line in step.commands[:1])


def go_to_step(session: Session, index: int) -> Work[None]:
    progress = session.state(Progress)
    steps, progress.index = progress.require_lesson().steps, index
    first = max((i for i in range(index + 1) if _opens_program(steps[i])), default=0)
    session.end(Lifetime.PROGRAM)
    session.layout.zoom("")
    session.state(Notation).radix = Notation.radix
    for earlier in steps[first:index]:
        yield from _enter(session, earlier)
        yield from _issue(session, earlier.question.commands if earlier.question else [])
    session.show(FIRST_PANE)  # an earlier step's pane could give this one's answer away
    session.request(Focus("ir"))
    yield from _enter(session, steps[index])
    if (question := steps[index].question) and index in progress.revealed:
        yield from _issue(session, question.commands)


def _enter(session: Session, step: Step) -> Work[None]:
    name = session.state(Progress).require_lesson().name
    if step.program:
        try:
            module = yield from session.ask(load_text, step.program.text, "lesson.ll")
        except InvalidIR as problem:
            line = step.program.number + problem.line - 1
            raise LessonError(name, line, problem.reason) from None
        except InputError as problem:
            raise LessonError(name, step.program.number, problem) from None
        session.open(module, Settings().with_(RunOptions(max_steps=MAX_STEPS)))
    yield from _issue(session, step.commands)


def _issue(session: Session, commands: list[Line]) -> Work[None]:
    name = session.state(Progress).require_lesson().name
    for number, text in commands:
        try:
            command, _ = split_command(text, session)
            if not command.in_lessons:
                raise InputError(f"A lesson cannot use '{command.name}'.")
            before = session.layout.pane
            yield from session.perform(text, trusted=False)
            if session.layout.pane != before and not session.layout.answer:
                session.request(Focus(session.layout.pane))
        except InputError as problem:
            raise LessonError(name, number, problem) from None


def reveal(session: Session, guess: str) -> Work[None]:
    """Run what the question is about, from the step's own state, and read the answer."""
    progress = session.state(Progress)
    question = progress.step.question
    assert question
    yield from go_to_step(session, progress.index)
    yield from _issue(session, question.commands)
    try:
        probe, argument = find_probe(question.probe.text)
        solution = yield from as_work(probe.read(session, argument))
    except InputError as problem:
        raise LessonError(progress.require_lesson().name, question.probe.number, problem) from None
    progress.revealed = {**progress.revealed, progress.index: Revealed(guess, solution)}


def check(lesson: Lesson) -> Work[list[str]]:
    """Play every step. Returns each question's answer, or raises at the first fault."""
    session, answers = Session(), []
    yield from begin(session, lesson)
    for index, step in enumerate(lesson.steps):
        yield from go_to_step(session, index)
        if step.question:
            yield from reveal(session, "")
            solution = session.state(Progress).revealed[index].solution
            answers.append(f"line {step.question.line}: {step.question.text} → {solution.text}")
    return answers


def answer_hint(step: Step) -> str:
    try:
        return find_probe(step.question.probe.text)[0].hint if step.question else ""
    except InputError:
        return ""  # revealing reports it, with its line
