"""The lessons on offer: those that ship, and those that a teacher named."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from irdebug.errors import InputError
from irdebug.features.program.demos import FOLDER
from irdebug.text import suggestion


@dataclass
class Library:
    lasting = True
    extra: list[Path] = field(default_factory=list)

    @property
    def paths(self) -> dict[str, Path]:
        """By name, in teaching order. A file's name may start with a number that sets its place."""
        shipped = sorted((FOLDER / "lessons").glob("*.md"))
        return {re.sub(r"^\d+-", "", path.stem): path for path in shipped} | {
            path.stem: path for path in self.extra
        }

    def find(self, name: str) -> Path:
        paths = self.paths
        if name not in paths:
            hint = suggestion(name, paths) or f" The lessons are {', '.join(paths)}."
            raise InputError(f"There is no lesson '{name}'.{hint}")
        return paths[name]
