"""The last comparison. It outlasts a visit to either side, but not a reload."""

from irdebug.features.compare.analysis.columns import SideBySide
from irdebug.features.compare.analysis.harness import Side
from irdebug.interp import RunOptions
from irdebug.ir import Module
from irdebug.session.kit import Session, State
from irdebug.view import NothingToShow


class CompareState(State):
    shown: SideBySide | None = None
    made_for: Module | None = None  # the user's own program at the time
    opened: Side | None = None
    displaced: tuple[Module, RunOptions] | None = None  # the run that the open side replaced


def last_comparison(session: Session) -> SideBySide:
    state = session.state(CompareState)
    if not state.shown:
        raise NothingToShow("Nothing has been compared yet. Try compare A B.", "Compare")
    if state.made_for is not session.program.own_module:
        raise NothingToShow("The program has been reloaded. Try compare A B again.", "Compare")
    return state.shown
