"""Running forwards and backwards, and what the program prints."""

from irdebug.session.features import Feature, PaneInfo
from irdebug.session.state import Change

FEATURE = Feature(
    "Running",
    [PaneInfo("output", "Output", is_tab=False, redraw_on=Change.RUN)],
    cli={"run": "run a function to its end, checking for undefined behaviour"},
)
