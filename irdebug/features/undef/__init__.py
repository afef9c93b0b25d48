"""Each draw of undef, and where other draws lead."""

from irdebug.session.features import Feature, PaneInfo
from irdebug.session.state import Change

FEATURE = Feature(
    "Undef",
    [
        PaneInfo("draws", "Undef", "3", redraw_on=Change.RUN | Change.VIEW),
        PaneInfo("explore", "Outcomes", applies=lambda _: False, wide=True, redraw_on=Change.VIEW),
    ],
    cli={"explore": "run under many choices of undef and group the outcomes"},
)
