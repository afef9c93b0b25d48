"""Values and frames, and why they are what they are."""

from irdebug.session.features import Feature, PaneInfo

FEATURE = Feature(
    "Values", [PaneInfo("values", "Values", "1", "Val"), PaneInfo("stack", "Stack", is_tab=False)]
)
