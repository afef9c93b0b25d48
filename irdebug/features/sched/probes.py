"""Predictions about the schedule."""

from irdebug.features.sched.analysis.model import Region
from irdebug.features.sched.analysis.verdicts import FUSED, judge
from irdebug.features.sched.state import ask_schedule, selected_node
from irdebug.session.kit import InputError, Session, Work, natural
from irdebug.session.probes import Solution, number, probe, yes_or_no


@probe("fused", "yes or no")
def _fused(session: Session, line: str) -> Work[Solution]:
    """`fused 12`: is an instruction from that line in a pair that lasts into the final code?"""
    wanted = natural(line)
    schedule = yield from ask_schedule(session)
    if not any(wanted in region.lines for region in schedule.regions):
        raise InputError(f"LLVM schedules nothing from line {wanted} in this function.")
    judged = yield from session.ask(judge, schedule, False)
    pairs = (verdict.pair for verdict in judged if verdict.kind == FUSED)
    return yes_or_no(any(wanted in (pair.first.line, pair.second.line) for pair in pairs))


def _region(session: Session) -> Work[Region]:
    """The one that the Schedule pane would show."""
    if not (selected := selected_node(session, (yield from ask_schedule(session)))):
        raise InputError("LLVM schedules nothing in the block at the cursor.")
    return selected.region


@probe("critical-path", "a number of cycles")
def _critical_path(session: Session, _: str) -> Work[Solution]:
    return number((yield from _region(session)).critical_length)


@probe("pairs", "a number")
def _pairs(session: Session, _: str) -> Work[Solution]:
    return number(len((yield from _region(session)).pairs))


@probe("between", "a number")
def _between(session: Session, names: str) -> Work[Solution]:
    """`between CMP32rr JCC_1`: the instructions that are scheduled between these two."""
    region = yield from _region(session)
    opcodes = [region.node[node].opcode for node in region.sequence()]
    pair = names.split()
    if len(pair) != 2 or pair[0] == pair[1] or any(opcodes.count(name) != 1 for name in pair):
        raise InputError(f"between needs two opcodes that occur once in {', '.join(opcodes)}.")
    return number(abs(opcodes.index(pair[0]) - opcodes.index(pair[1])) - 1)
