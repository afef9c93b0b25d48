"""What the Schedule pane shows: which view, and which region and node of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from irdebug.backend.target import Target
from irdebug.errors import InputError
from irdebug.features.sched.analysis.cpus import CpuTable
from irdebug.features.sched.analysis.model import EXIT, PRE_RA, Region
from irdebug.features.sched.analysis.query import Schedule
from irdebug.features.sched.analysis.verdicts import NEEDS_FEATURE, QUICK_SIZE, Verdict
from irdebug.ir.module import Module
from irdebug.session.session import Session

DAG, PAIRS, VERSUS, CPUS = "dag", "pairs", "versus", "cpus"


@dataclass(frozen=True)
class Place:
    region: Region
    node: int


@dataclass(eq=False)
class SchedState:
    view: str = DAG
    stage: str = PRE_RA
    hidden: frozenset[str] = frozenset()
    scheduled: bool = True  # rows in the final order, rather than the one that came in
    # The place holds for as long as the IR's cursor stays on the line that it had then.
    place: Place | None = None
    place_cursor: int = 0
    replay: tuple[Region, int] | None = None
    earlier: tuple[Module, Target] | None = None  # the target before the last change
    partial_table: tuple[Schedule, CpuTable] | None = None
    asked_thoroughly: set[str] = field(default_factory=set)  # large functions worth the wait

    def thorough(self, ours: Schedule) -> bool:
        return ours.size <= QUICK_SIZE or ours.target.function in self.asked_thoroughly

    def pick_in(self, region: Region) -> int | None:
        return self.replay[1] if self.replay and self.replay[0] is region else None


def question(session: Session, target: Target | None = None) -> tuple[Module, Target]:
    """The arguments of `schedule` for the function at the cursor."""
    if not session.function:
        raise InputError("No function has a body here, so there is nothing to schedule.")
    asked = replace(target or session.target, function=session.function.name)
    return session.module, replace(asked, strategy=Target.strategy)


def compared_targets(session: Session) -> tuple[Target, Target]:
    """Before the last change and now; without a change, now and with fusion switched."""
    earlier, now = session.state(SchedState).earlier, session.target
    if earlier and earlier[0] is session.module and earlier[1] != now:
        return earlier[1], now
    return now, replace(now, fusion=not now.fusion)


def block_at_cursor(session: Session) -> str:
    function = session.function
    found = session.module.block_at(session.cursor)
    return found[1].name if found else function.blocks[0].name if function else ""


def locate(session: Session, ours: Schedule) -> Place | None:
    """The chosen node, or else the one that the IR's cursor leads to. None if the cursor's block
    has no region."""
    state, line = session.state(SchedState), session.cursor
    kept = state.place if state.place and state.place.region in ours.regions else None
    if kept and state.place_cursor == line:
        return kept
    if ours.regions and session.function and line <= session.function.line:
        # On no instruction yet, so begin where there is most to see.
        return start_of(
            max(ours.regions, key=lambda r: (r.stage == state.stage, bool(r.pairs), len(r.edges)))
        )
    block = block_at_cursor(session)
    near = [region for region in ours.regions if region.block == block or line in region.lines]

    def distance(region: Region) -> tuple[object, ...]:
        gap = min((_gap(own, line) for own in region.lines), default=(True, 0))
        is_kept = bool(kept and kept.region is region)
        return region.stage != state.stage, region.block != block, gap, not is_kept

    if not near:
        return None
    region = min(near, key=distance)
    nodes = (region.node[node] for node in region.sequence())
    return Place(region, min(nodes, key=lambda node: (not node.line, _gap(node.line, line))).id)


def start_of(region: Region) -> Place:
    """Its first fused pair, or else its first node."""
    return Place(region, region.pairs[0][0] if region.pairs else region.order[0])


def _gap(line: int, cursor: int) -> tuple[bool, int]:
    """An instruction with no code of its own was most likely folded into a later one."""
    return line < cursor, abs(line - cursor)


def choose(session: Session, place: Place) -> None:
    """Select a node: the cursor goes to its IR line, and its fused partner's is marked."""
    state, region = session.state(SchedState), place.region
    line = region.node[place.node].line
    if not line and session.cursor not in region.lines:
        line = min(region.lines, default=0)
    partner = region.node[region.partner.get(place.node, place.node)].line
    state.place, state.place_cursor, state.stage = place, line or session.cursor, region.stage
    session.select(state.place_cursor, filter(None, [line, partner]))


def offered(verdicts: Sequence[Verdict], place: Place | None) -> Verdict | None:
    """The pair whose feature one key turns on: the nearest to the selection, a branch first."""

    def distance(verdict: Verdict) -> tuple[bool, ...]:
        here = bool(place and verdict.pair.region is place.region)
        selected = here and bool(place and place.node in verdict.pair.nodes)
        return not selected, not here, EXIT not in verdict.pair.nodes

    return min((v for v in verdicts if v.kind == NEEDS_FEATURE), key=distance, default=None)
