"""Taking a lesson."""

from functools import partial

from irdebug.features.lessons import player
from irdebug.features.lessons.document import Lesson, read_lesson
from irdebug.features.lessons.library import Library, lesson_choices
from irdebug.features.lessons.player import MODE, Progress
from irdebug.session.kit import Command, InputError, Reply, Session, Work
from irdebug.session.requests import Choose, Prompt, TurnPage

_for_student = partial(Command, pane=MODE, in_lessons=False)
_PANEL = Reply(pane=MODE)


def open_lesson(session: Session, opened: Lesson) -> Work[Reply]:
    yield from player.begin(session, opened)
    return _PANEL


@Command(
    "lesson",
    "[NAME]",
    keys=["ctrl+l"],
    complete=lambda session: session.state(Library).paths,
    claims=lambda session, word: word in session.state(Library).paths,
    in_lessons=False,
)
def lesson(session: Session, name: str) -> Reply | Work[Reply]:
    """Begin a guided lesson."""
    if name:
        return open_lesson(session, read_lesson(str(session.state(Library).find(name))))
    return session.offer(Choose("Take a lesson", lesson_choices(session)))


@_for_student("lesson next", keys=[">", "pagedown"], hint="next")
def lesson_next(session: Session, _: str) -> Work[Reply]:
    """Show the rest of the step, reveal its answer, or go on to the next."""
    progress = session.state(Progress)
    if session.request(TurnPage(MODE)):
        return Reply()
    if progress.awaits_answer:
        yield from player.reveal(session, "")
    elif progress.index + 1 < len(progress.require_lesson().steps):
        yield from player.go_to_step(session, progress.index + 1)
    else:
        asked = [revealed for revealed in progress.revealed.values() if revealed.guess]
        score = f" You predicted {sum(r.is_right for r in asked)} of {len(asked)}." if asked else ""
        return Reply(f"That was the last step.{score} Ctrl+l has more lessons.")
    return _PANEL


@_for_student("lesson back", keys=["<", "pageup"], hint="back")
def lesson_back(session: Session, _: str) -> Work[Reply]:
    """Go back a step."""
    yield from player.go_to_step(session, max(session.state(Progress).index - 1, 0))
    return _PANEL


@_for_student("predict", "[GUESS]", keys=["A"], hint="answer")
def predict(session: Session, guess: str) -> Work[Reply]:
    """Answer the step's question, and see what really happens."""
    progress = session.state(Progress)
    if not progress.awaits_answer:
        raise InputError("There is no open question in this step.")
    if not guess:
        session.request(Prompt("predict ", player.answer_hint(progress.step)), "Give your guess.")
        return Reply()
    yield from player.reveal(session, guess)
    return _PANEL


@_for_student("lesson return", keys=["@"], hint="reset")
def lesson_return(session: Session, _: str) -> Work[Reply]:
    """After exploring, put everything back as this step has it."""
    yield from player.go_to_step(session, session.state(Progress).index)
    return _PANEL


@_for_student("lesson close")
def lesson_close(session: Session, _: str) -> None:
    """Close the lesson, and keep its program open."""
    session.state(Progress).lesson = None
    session.layout.set_mode(MODE, on=False)
    session.layout.zoom("")
