"""The lessons on offer: those that ship, and those that a teacher named."""

import re
from pathlib import Path

from irdebug.features.lessons.document import read_lesson
from irdebug.files import DEMOS
from irdebug.session.kit import Choice, InputError, Lifetime, Session, State
from irdebug.text import suggestion


class Library(State):
    LIFETIME = Lifetime.SESSION
    extra: tuple[Path, ...] = ()

    @property
    def paths(self) -> dict[str, Path]:
        """By name, in teaching order. A file's name may start with a number that sets its place."""
        shipped = sorted((DEMOS / "lessons").glob("*.md"))
        return {re.sub(r"^\d+-", "", path.stem): path for path in shipped} | {
            path.stem: path for path in self.extra
        }

    def find(self, name: str) -> Path:
        paths = self.paths
        if name not in paths:
            hint = suggestion(name, paths) or f" The lessons are {', '.join(paths)}."
            raise InputError(f"There is no lesson '{name}'.{hint}")
        return paths[name]


def lesson_choices(session: Session, label: str = "") -> list[Choice]:
    choices = []
    for name, path in session.state(Library).paths.items():
        found = read_lesson(str(path))
        choices.append(Choice(name, f"{label}{found.title}. {found.summary}", f"lesson {name}"))
    return choices
