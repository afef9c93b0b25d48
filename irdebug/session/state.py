"""Each piece of state has an owner, which announces its own changes and has a lifetime."""

from collections.abc import Callable
from enum import Flag, IntEnum, auto
from typing import ClassVar


class Change(Flag):
    PROGRAM = auto()  # another module; every other flag is set too
    RUN = auto()  # another step, or another run
    SELECTION = auto()  # the cursor, the marked lines or the frame
    BREAKPOINTS = auto()
    SETTINGS = auto()
    VIEW = auto()  # the state of some pane, or the radix
    LAYOUT = auto()  # which panes are on show


EVERYTHING = ~Change(0)
STATIC = Change.SELECTION | Change.SETTINGS | Change.VIEW  # for a pane that is not about the run


class Lifetime(IntEnum):
    """When one ends, so do those above it here."""

    RUN = auto()  # until the run starts anew, as with another seed or launch
    MODULE = auto()  # until the file is reloaded, or another module is visited
    PROGRAM = auto()  # until another file or demo is opened
    SESSION = auto()


class State:
    """Subclass it with defaults as class attributes, and get it by `session.state(YourClass)`.

    Assigning to a public field announces the change. So keep the values immutable.
    """

    LIFETIME: ClassVar[Lifetime] = Lifetime.PROGRAM
    CHANGE: ClassVar[Change] = Change.VIEW

    def __init__(self, announce: Callable[[Change], None]) -> None:
        self._announce = announce

    def __setattr__(self, name: str, value: object) -> None:
        changed = not name.startswith("_") and getattr(self, name) != value
        super().__setattr__(name, value)
        if changed:
            self._announce(self.CHANGE)
