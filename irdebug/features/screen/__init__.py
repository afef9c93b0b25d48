"""Panes, help and leaving."""

from irdebug.session.features import Feature, PaneInfo
from irdebug.session.state import Change

FEATURE = Feature(
    "The screen", [PaneInfo("answer", "Answer", is_tab=False, redraw_on=Change.LAYOUT)]
)
