"""Predictions about divergence and exits."""

from typing import TYPE_CHECKING

from irdebug.errors import InputError
from irdebug.session.probes import Solution, number, probe, yes_or_no
from irdebug.session.session import Session
from irdebug.work import Work

if TYPE_CHECKING:
    from irdebug.features.cfg.analysis.query import GpuFlow


def _flow(session: Session) -> "Work[tuple[GpuFlow, str]]":
    from irdebug.features.cfg import state as cfg
    from irdebug.features.cfg.analysis.query import gpu_flow, is_for_gpu

    function = cfg.shown_function(session)
    if not is_for_gpu(session.module, session.target):
        raise InputError("Divergence and exits are known for AMDGPU alone.")
    flow = yield from session.ask(gpu_flow, *cfg.question(session, function))
    if function.name in flow.notes:
        raise InputError(flow.notes[function.name])
    return flow, function.name


@probe("divergent", "yes or no")
def _divergent(session: Session, name: str) -> Work[Solution]:
    """A value of the function at the cursor, or the branch that ends a block."""
    from irdebug.features.cfg import state as cfg

    subject = cfg.named_subject(cfg.shown_function(session), name, session.cursor)
    flow, function = yield from _flow(session)
    found = flow.divergence[function]
    return yes_or_no((found.has_branch if subject.is_branch else found.has_value)(subject.name))


@probe("returns", "a number")
def _returns(session: Session, _: str) -> Work[Solution]:
    """The `ret` instructions of the function at the cursor, once its exits are unified."""
    flow, function = yield from _flow(session)
    return number(sum(i.opcode == "ret" for i in flow.unification[function].after.instructions))
