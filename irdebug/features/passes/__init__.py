"""What each pass of the optimiser does to a function, and running the module that it left."""

from irdebug.session.features import Feature, PaneInfo
from irdebug.session.state import STATIC

_PANE = PaneInfo("passes", "Passes", "8", "Pass", wide=True, redraw_on=STATIC)
FEATURE = Feature("Passes", [_PANE])
