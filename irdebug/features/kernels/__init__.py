"""Stepping a GPU kernel by work-item, wave and barrier, and watching its LDS."""

from typing import TYPE_CHECKING

from irdebug.session.features import Feature, PaneInfo
from irdebug.session.state import Lifetime

if TYPE_CHECKING:
    from irdebug.session.session import Session

PANE = "gpu"


def _applies(session: "Session") -> bool:
    """With --block, any void function is launched. A work-item's thread has a label."""
    machine = session.machine
    labelled = machine and machine.thread.label and not machine.program.starts_threads
    return session.module.has_kernel or bool(labelled)


FEATURE = Feature(
    "GPU kernels",
    [PaneInfo(PANE, "Lanes", "9", applies=_applies, wide=True, view_lifetime=Lifetime.RUN)],
)
