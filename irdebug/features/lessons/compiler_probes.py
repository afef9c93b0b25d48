"""Predictions about what LLVM makes of the program. Slow analyses are imported when asked."""

from typing import TYPE_CHECKING

from irdebug.errors import InputError
from irdebug.features.compare.analysis import verdicts
from irdebug.features.compare.analysis.sides import side
from irdebug.features.lessons.truths import Truth, number, probe, yes_or_no
from irdebug.features.sched import state as sched_state
from irdebug.features.sched.analysis.model import Region
from irdebug.features.sched.analysis.query import schedule
from irdebug.features.sched.analysis.verdicts import FUSED, judge
from irdebug.interp.options import RunOptions, natural
from irdebug.ir.instructions import OPCODES
from irdebug.session.session import Session
from irdebug.session.table import Work
from irdebug.text import suggestion

if TYPE_CHECKING:
    from irdebug.backend.lds.model import Frame, Report
    from irdebug.features.cfg.analysis.query import GpuFlow


@probe("refines", "yes or no")
def _refines(session: Session, names: str) -> Work[Truth]:
    """`refines A B`: may the function A be replaced by B? As far as `compare` can tell."""
    if len(pair := names.split()) != 2:
        raise InputError("refines needs two functions: the original, and what replaces it.")
    a, b = (side(session.module, name) for name in pair)
    found = yield lambda: verdicts.compare(a, b, RunOptions())
    if found.verdict not in (verdicts.OK, verdicts.MISMATCH):
        raise InputError(f"Whether {pair[1]} may replace {pair[0]} is {found.verdict}.")
    return yes_or_no(found.verdict == verdicts.OK)


@probe("count", "a number")
def _count(session: Session, opcodes: str) -> Truth:
    """`count load store`: such instructions in the function at the cursor; with none, all."""
    if not session.function:
        raise InputError("This module defines no function.")
    wanted = opcodes.split()
    for opcode in wanted:
        if opcode not in OPCODES:
            raise InputError(f"There is no instruction '{opcode}'.{suggestion(opcode, OPCODES)}")
    return number(sum(not wanted or i.opcode in wanted for i in session.function.instructions))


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
def _lds(session: Session, kernel: str) -> Work[Truth]:
    return number((yield from _kernel(session, kernel))[1].bytes)


@probe("waves", "a number")
def _waves(session: Session, kernel: str) -> Work[Truth]:
    """For each SIMD, with the launch that `lds-launch` chose."""
    from irdebug.features.lds.analysis.occupancy import occupancy
    from irdebug.features.lds.state import LdsState

    report, frame = yield from _kernel(session, kernel)
    found = yield from session.ask(occupancy, report, session.state(LdsState).launch)
    return number(found[frame.kernel].waves)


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
def _divergent(session: Session, name: str) -> Work[Truth]:
    """A value of the function at the cursor, or the branch that ends a block."""
    from irdebug.features.cfg import state as cfg

    subject = cfg.named_subject(cfg.shown_function(session), name, session.cursor)
    flow, function = yield from _flow(session)
    found = flow.divergence[function]
    return yes_or_no((found.has_branch if subject.is_branch else found.has_value)(subject.name))


@probe("returns", "a number")
def _returns(session: Session, _: str) -> Work[Truth]:
    """The `ret` instructions of the function at the cursor, once its exits are unified."""
    flow, function = yield from _flow(session)
    return number(sum(i.opcode == "ret" for i in flow.unification[function].after.instructions))


@probe("fused", "yes or no")
def _fused(session: Session, line: str) -> Work[Truth]:
    """`fused 12`: is an instruction from that line in a pair that lasts into the final code?"""
    wanted = natural(line)
    ours = yield from session.ask(schedule, *sched_state.question(session))
    if not any(wanted in region.lines for region in ours.regions):
        raise InputError(f"LLVM schedules nothing from line {wanted} in this function.")
    judged = yield from session.ask(judge, ours, False)
    pairs = (verdict.pair for verdict in judged if verdict.kind == FUSED)
    return yes_or_no(any(wanted in (pair.first.line, pair.second.line) for pair in pairs))


def _region(session: Session) -> Work[Region]:
    """The one that the Schedule pane would show."""
    ours = yield from session.ask(schedule, *sched_state.question(session))
    if not (place := sched_state.locate(session, ours)):
        raise InputError("LLVM schedules nothing in the block at the cursor.")
    return place.region


@probe("critical-path", "a number of cycles")
def _critical_path(session: Session, _: str) -> Work[Truth]:
    return number((yield from _region(session)).critical_length)


@probe("pairs", "a number")
def _pairs(session: Session, _: str) -> Work[Truth]:
    return number(len((yield from _region(session)).pairs))


@probe("between", "a number")
def _between(session: Session, names: str) -> Work[Truth]:
    """`between CMP32rr JCC_1`: the instructions that are scheduled between these two."""
    region = yield from _region(session)
    opcodes = [region.node[node].opcode for node in region.sequence()]
    pair = names.split()
    if len(pair) != 2 or pair[0] == pair[1] or any(opcodes.count(name) != 1 for name in pair):
        raise InputError(f"between needs two opcodes that occur once in {', '.join(opcodes)}.")
    return number(abs(opcodes.index(pair[0]) - opcodes.index(pair[1])) - 1)
