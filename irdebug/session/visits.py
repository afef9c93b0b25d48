"""Showing another module for a while, such as a stage of the optimiser, and coming back."""

from dataclasses import dataclass

from irdebug.debug.breakpoints import Breakpoint
from irdebug.interp.options import RunOptions
from irdebug.ir.module import Module
from irdebug.session.session import Session, Source


@dataclass(frozen=True)
class Home:
    module: Module
    options: RunOptions
    source: Source | None
    breakpoints: tuple[Breakpoint, ...]
    cursor: int


class _Visit:
    home: Home | None = None
    away: Module | None = None


def home(session: Session) -> Home:
    """The user's own program, whether or not it is on show."""
    state = session.state(_Visit)
    if state.home and state.away is session.module:
        return state.home
    breakpoints = tuple(session.breakpoints.values())
    return Home(session.module, session.options, session.source, breakpoints, session.cursor)


def visit(session: Session, module: Module, options: RunOptions) -> None:
    """Open a module. If it is the user's own, its file and breakpoints come back with it."""
    state, own = session.state(_Visit), home(session)
    if module is own.module:
        state.home = state.away = None
        session.open(module, options, session.target, own.source, own.breakpoints)
    else:
        state.home, state.away = own, module
        # A stage of the optimiser still comes from the same source.
        module.sources = {**own.module.sources, **module.sources}
        module.folder = module.folder or own.module.folder
        session.open(module, options, session.target)
