"""The source that the IR came from: its statements, variables and lowering."""

from irdebug.ir.debug_info import debug_info
from irdebug.session.features import Feature, PaneInfo

FEATURE = Feature(
    "Source",
    [PaneInfo("source", "Source", "7", "Src", applies=lambda s: bool(debug_info(s.module)))],
)
