"""Testing whether one function may replace another."""

from irdebug.session.features import Feature, PaneInfo
from irdebug.session.state import Change

FEATURE = Feature(
    "Compare",
    [PaneInfo("compare", "Compare", applies=lambda _: False, wide=True, redraw_on=Change.VIEW)],
    cli={"compare": "test whether one function behaves as another may"},
)
