"""Listing a program's threads, and switching between them."""

from typing import TYPE_CHECKING

from irdebug.session.features import Feature, PaneInfo

if TYPE_CHECKING:
    from irdebug.session.session import Session

PANE = "threads"


def _applies(session: "Session") -> bool:
    return bool(session.machine and session.machine.program.starts_threads)


FEATURE = Feature("Threads", [PaneInfo(PANE, "Threads", "H", "Thr", applies=_applies)])
