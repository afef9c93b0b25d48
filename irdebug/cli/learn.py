"""Take a guided lesson, in a panel beside the live debugger.

LESSON is the name of one that ships, or a Markdown file. Without it, they are offered.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from irdebug.cli.opening import Opening
from irdebug.cli.output import print_lines
from irdebug.cli.tui import show
from irdebug.features.lessons import player
from irdebug.features.lessons.commands import open_lesson
from irdebug.features.lessons.document import Lesson, read_lesson
from irdebug.features.lessons.library import Library
from irdebug.session.kit import InputError, Session, finish
from irdebug.text import counted

EXAMPLES = """\
  irdebug learn
  irdebug learn poison
  irdebug learn --check my-lesson.md
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON", nargs="?", help="a name, or a .md file")
    parser.add_argument(
        "--check",
        action="store_true",
        help="play it through without a screen, and print the answers",
    )
    parser.add_argument("--list", action="store_true", help="list the lessons that ship")


def main(options: Namespace) -> int:
    if options.list:
        lessons = {
            name: read_lesson(str(path)) for name, path in Session().state(Library).paths.items()
        }
        print_lines(f"{name:<12} {found.title}. {found.summary}" for name, found in lessons.items())
        return 0
    if not options.check:
        return show(lambda: _open(options.lesson))
    if not options.lesson:
        raise InputError("Name the lesson to check: irdebug learn --check FILE.")
    lesson = _find(options.lesson)
    answers = finish(player.check(lesson))
    print_lines(
        [*answers, f"{options.lesson}: {counted(len(lesson.steps), 'step')} played, no fault"]
    )
    return 0


def _find(name: str) -> Lesson:
    is_file = name.endswith(".md") or Path(name).name != name or name == "-"
    return read_lesson(name if is_file else str(Session().state(Library).find(name)))


def _open(name: str | None) -> tuple[Session, Opening]:
    session = Session()
    if not name:
        return session, lambda: session.perform("lesson")
    lesson = _find(name)
    return session, lambda: open_lesson(session, lesson)
