"""Predictions about LDS and occupancy."""

from typing import TYPE_CHECKING

from irdebug.errors import InputError
from irdebug.session.probes import Solution, number, probe
from irdebug.session.session import Session
from irdebug.work import Work

if TYPE_CHECKING:
    from irdebug.backend.lds.model import Frame, Report


def _kernel(session: Session, name: str) -> "Work[tuple[Report, Frame]]":
    from irdebug.backend.lds.report import analyse

    if not name:
        raise InputError("Name the kernel that the question is about.")
    kernel = session.module.function(name).name
    report = yield from session.ask(analyse, session.module, session.target)
    if kernel not in report.frames:
        raise InputError(report.refusal or f"@{kernel} is not a kernel.")
    return report, report.frames[kernel]


@probe("lds", "a number of bytes")
def _lds(session: Session, kernel: str) -> Work[Solution]:
    return number((yield from _kernel(session, kernel))[1].bytes)


@probe("waves", "a number")
def _waves(session: Session, kernel: str) -> Work[Solution]:
    """For each SIMD, with the launch that `lds-launch` chose."""
    from irdebug.features.lds.analysis.occupancy import occupancy
    from irdebug.features.lds.state import LdsState

    report, frame = yield from _kernel(session, kernel)
    found = yield from session.ask(occupancy, report, session.state(LdsState).launch)
    return number(found[frame.kernel].waves)
