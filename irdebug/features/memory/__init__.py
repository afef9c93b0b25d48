"""The objects in memory, as typed values or as bytes."""

from irdebug.session.features import Feature, PaneInfo
from irdebug.session.state import Change

FEATURE = Feature(
    "Memory", [PaneInfo("memory", "Memory", "2", "Mem", redraw_on=Change.RUN | Change.VIEW)]
)
