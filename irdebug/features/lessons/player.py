"""Playing a lesson. A step is always reached by replay, so exploring can never derail it."""

from dataclasses import dataclass, field, replace

from irdebug.backend.target import TargetOptions
from irdebug.errors import InputError
from irdebug.features.lessons.document import Lesson, LessonError, Line, Step
from irdebug.features.lessons.probes import find_probe, read_truth
from irdebug.features.lessons.truths import Truth
from irdebug.interp.options import RunOptions
from irdebug.ir.diagnostics import InvalidIR
from irdebug.ir.load import load_text
from irdebug.session.requests import Focus
from irdebug.session.session import Change, Session
from irdebug.session.table import Work, split_command
from irdebug.view.rows import Row

GROUP = "Lessons"
MODE = "lesson"
MAX_STEPS = 20_000_000  # so that a lesson with an endless loop can still be checked


@dataclass(frozen=True)
class Revealed:
    guess: str  # empty if the student just asked to see
    truth: Truth

    @property
    def is_right(self) -> bool:
        return bool(self.guess) and self.truth.accepts(self.guess)


@dataclass
class Progress:
    """Where the student is."""

    lasting = True
    lesson: Lesson | None = None
    index: int = 0
    revealed: dict[int, Revealed] = field(default_factory=dict)
    has_more: bool = False  # the panel is too small for the step, and has not shown its end
    pages_turned: int = 0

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
    session.modes |= {MODE}
    return go_to_step(session, 0)


def _opens_program(step: Step) -> bool:
    return bool(step.program) or any(line.text.split()[0] == "demo" for line in step.commands[:1])


def go_to_step(session: Session, index: int) -> Work[None]:
    progress = session.state(Progress)
    steps, progress.index = progress.require_lesson().steps, index
    first = max((i for i in range(index + 1) if _opens_program(steps[i])), default=0)
    progress.has_more = False
    session.forget_views()
    try:
        for earlier in steps[first:index]:
            yield from _enter(session, earlier)
            yield from _issue(session, earlier.question.commands if earlier.question else [])
        session.answer = None
        session.show("values")  # an earlier step's pane could give this one's answer away
        session.request(Focus("ir"))
        yield from _enter(session, steps[index])
        if (question := steps[index].question) and index in progress.revealed:
            yield from _issue(session, question.commands)
    finally:
        session.announce(Change.LAYOUT | Change.VIEW)


def _enter(session: Session, step: Step) -> Work[None]:
    name = session.state(Progress).require_lesson().name
    if step.program:
        try:
            module = yield from session.ask(load_text, step.program.text, "lesson.ll")
        except InvalidIR as problem:
            raise LessonError(
                name, step.program.number + problem.line - 1, problem.reason
            ) from None
        except InputError as problem:
            raise LessonError(name, step.program.number, problem) from None
        session.open(module, replace(RunOptions(), max_steps=MAX_STEPS), TargetOptions())
    yield from _issue(session, step.commands)


def _issue(session: Session, commands: list[Line]) -> Work[None]:
    name = session.state(Progress).require_lesson().name
    for number, text in commands:
        try:
            command, _ = split_command(text)
            if command.group in (GROUP, "Presenting") or command.name == "quit":
                raise InputError(f"A lesson cannot use '{command.name}'.")
            before = session.pane
            yield from session.perform(text, trusted=False)
            if session.pane != before and not session.answer:
                session.request(Focus(session.pane))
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
        truth = yield from read_truth(session, question.probe.text)
    except InputError as problem:
        raise LessonError(progress.require_lesson().name, question.probe.number, problem) from None
    progress.revealed[progress.index] = Revealed(guess, truth)
    session.announce(Change.LAYOUT | Change.VIEW)


def check(lesson: Lesson) -> Work[list[str]]:
    """Play every step. Returns each question's answer, or raises at the first fault."""
    session, answers = Session(), []
    yield from begin(session, lesson)
    for index, step in enumerate(lesson.steps):
        yield from go_to_step(session, index)
        if step.question:
            yield from reveal(session, "")
            truth = session.state(Progress).revealed[index].truth
            answers.append(f"line {step.question.line}: {step.question.text} → {truth.text}")
    return answers


def answer_hint(step: Step) -> str:
    try:
        return find_probe(step.question.probe.text)[0].hint if step.question else ""
    except InputError:
        return ""  # revealing reports it, with its line


def step_rows(progress: Progress) -> tuple[list[Row], int]:
    """The step as it stands, and the index of the row at which what is new begins."""
    step = progress.step
    rows = [Row([(step.title, "heading")], wrap=True), *step.text]
    if not step.question:
        return rows, 0
    parts = enumerate(step.question.text.split("`"))
    question = [(text, "accent bold" if index % 2 else "bold") for index, text in parts]
    revealed = progress.revealed.get(progress.index)
    if not revealed and (hint := answer_hint(step)):
        question.append((f" ({hint})", "dim"))
    rows += [Row(), Row([("Predict: ", "warning bold"), *question], wrap=True)]
    if not revealed:
        return rows, 0
    verdict = [("The answer is ", ""), (revealed.truth.text, "strong"), (".", "")]
    if revealed.is_right:
        verdict = [("✓ Right. ", "ok bold"), *verdict]
    elif revealed.guess:
        verdict = [(f"✗ You said {revealed.guess}. ", "error"), *verdict]
    return [
        *rows,
        Row(verdict, wrap=True),
        *[Row()] * bool(step.afterwards),
        *step.afterwards,
    ], len(rows) - 1
