"""What each pass of the optimiser does to a function, and running the module that it left."""

from irdebug.session.features import Feature, PaneInfo
from irdebug.session.state import Change

_PANE = PaneInfo(
    "passes",
    "Passes",
    "8",
    "Pass",
    applies=lambda session: bool(session.module.defined_functions),
    wide=True,
    redraw_on=Change.SELECTION | Change.SETTINGS | Change.VIEW,
)
FEATURE = Feature("Passes", [_PANE])
