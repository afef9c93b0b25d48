"""The demos that ship with irdebug.

Each is an .ll file whose first comment line describes it. A comment `; irdebug: FLAGS`
gives the flags that it opens with; `--pane NAME` among them picks the pane on show.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from irdebug.files import DEMOS
from irdebug.ir import Module
from irdebug.ir.load import load_bytes, with_source
from irdebug.session.kit import InputError, Session, Settings, split_words
from irdebug.session.parts import FIRST_PANE
from irdebug.text import suggestion
from irdebug.toolchain.clang import language_of

_FIRST = ("undef", "poison", "memory", "lds", "fusion")
_FLAGS = re.compile(r"^; irdebug: (.*)", re.MULTILINE)
_ADVICE = re.compile(r"(?:; .*\n)+;((?:\n; (?!python |From ).*)+)")
_PANE = re.compile(r"--pane (\w+)")


@dataclass(frozen=True)
class Demo:
    name: str

    @property
    def path(self) -> Path:
        return DEMOS / f"{self.name}.ll"

    @property
    def description(self) -> str:
        return self.path.read_text("utf-8").partition("\n")[0].lstrip("; ")

    @property
    def advice(self) -> str:
        """What to try: the first paragraph of comments after the description."""
        found = _ADVICE.match(self.path.read_text("utf-8"))
        return " ".join(found[1].replace("\n;", "").split()) if found else ""

    def load(self) -> Module:
        module = load_bytes(self.path.read_bytes(), self.path.name)
        sources = [path for path in DEMOS.glob(f"{self.name}.*") if language_of(path.name)]
        return with_source(module, sources[0].read_text("utf-8")) if sources else module

    def open_in(self, session: Session, module: Module) -> None:
        flags = " ".join(_FLAGS.findall(module.text))
        words = split_words(_PANE.sub("", flags))
        session.open(module, Settings().with_flags(words))
        session.show(next(iter(_PANE.findall(flags)), FIRST_PANE))


def all_demos() -> list[Demo]:
    names = sorted(path.stem for path in DEMOS.glob("*.ll"))
    return [Demo(name) for name in dict.fromkeys([*_FIRST, *names]) if name in names]


def find_demo(name: str) -> Demo:
    names = [demo.name for demo in all_demos()]
    if name not in names:
        hint = suggestion(name, names) or f" The demos are {', '.join(names)}."
        raise InputError(f"There is no demo '{name}'.{hint}")
    return Demo(name)
