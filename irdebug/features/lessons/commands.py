"""Taking a lesson."""

from irdebug.errors import InputError
from irdebug.features.lessons import player
from irdebug.features.lessons.document import Lesson, read_lesson
from irdebug.features.lessons.library import Library
from irdebug.features.lessons.player import GROUP, MODE, Progress
from irdebug.session.requests import Choice, Choose, Prompt
from irdebug.session.session import Change, Session
from irdebug.session.table import Reply, Work, command
from irdebug.view.rows import Row


def lesson_choices(session: Session, label: str = "Lesson: ") -> list[Choice]:
    choices = []
    for name, path in session.state(Library).paths.items():
        found = read_lesson(str(path))
        choices.append(Choice(name, f"{label}{found.title}. {found.summary}", f"lesson {name}"))
    return choices


def _shown(session: Session) -> Reply:
    """The screen has the lesson in its own panel."""
    return Reply() if session.screen else Reply(rows=player.step_rows(session.state(Progress))[0])


def open_lesson(session: Session, opened: Lesson) -> Work[Reply]:
    yield from player.begin(session, opened)
    return _shown(session)


@command("lesson [NAME]", GROUP, keys=["ctrl+l"], complete=lambda s: s.state(Library).paths)
def lesson(session: Session, name: str) -> Work[Reply]:
    """Begin a guided lesson."""
    if name:
        return (
            yield from open_lesson(session, read_lesson(str(session.state(Library).find(name))))
        )
    choices = lesson_choices(session, "")
    session.request(Choose("Take a lesson", choices))
    rows = [Row([(f"{choice.label:<12} {choice.detail}", "")]) for choice in choices]
    return Reply() if session.screen else Reply(title="Lessons", rows=rows)


@command("lesson-next", GROUP, keys=[">", "pagedown"], pane=MODE, hint="next")
def lesson_next(session: Session, _: str) -> Work[Reply]:
    """Show the rest of the step, reveal its answer, or go on to the next."""
    progress = session.state(Progress)
    if progress.has_more and session.zoomed in ("", MODE):
        progress.has_more, progress.pages_turned = False, progress.pages_turned + 1
        session.announce(Change.LAYOUT)
    elif progress.awaits_answer:
        yield from player.reveal(session, "")
    elif progress.index + 1 < len(progress.require_lesson().steps):
        yield from player.go_to_step(session, progress.index + 1)
    else:
        asked = [revealed for revealed in progress.revealed.values() if revealed.guess]
        score = f" You predicted {sum(r.is_right for r in asked)} of {len(asked)}." * bool(asked)
        return Reply(f"That was the last step.{score} Ctrl+l has more lessons.")
    return _shown(session)


@command("lesson-back", GROUP, keys=["<", "pageup"], pane=MODE, hint="back")
def lesson_back(session: Session, _: str) -> Work[Reply]:
    """Go back a step."""
    yield from player.go_to_step(session, max(session.state(Progress).index - 1, 0))
    return _shown(session)


@command("predict [GUESS]", GROUP, keys=["A"], pane=MODE, hint="answer")
def predict(session: Session, guess: str) -> Work[Reply]:
    """Answer the step's question, and see what really happens."""
    progress = session.state(Progress)
    if not progress.awaits_answer:
        raise InputError("There is no open question in this step.")
    if not guess:
        session.request(Prompt("predict ", player.answer_hint(progress.step)), "Give your guess.")
        return Reply()
    yield from player.reveal(session, guess)
    return _shown(session)


@command("lesson-return", GROUP, keys=["@"], pane=MODE, hint="reset")
def lesson_return(session: Session, _: str) -> Work[Reply]:
    """After exploring, put everything back as this step has it."""
    yield from player.go_to_step(session, session.state(Progress).index)
    return _shown(session)


@command("lesson-close", GROUP)
def lesson_close(session: Session, _: str) -> None:
    """Close the lesson, and keep its program open."""
    session.state(Progress).lesson = None
    session.modes -= {MODE}
    session.zoomed = ""
    session.announce(Change.LAYOUT)
