"""The four views of the Schedule pane as rows, which the console prints too."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from irdebug.features.sched import dag_view, views, wording
from irdebug.features.sched import state as sched_state
from irdebug.features.sched.analysis.cpus import CpuTable, cpu_table
from irdebug.features.sched.analysis.model import Region
from irdebug.features.sched.analysis.query import Schedule, schedule
from irdebug.features.sched.analysis.verdicts import Verdict, judge
from irdebug.features.sched.state import Place, SchedState
from irdebug.features.sched.styled import Line, Span, paragraph
from irdebug.session.session import Session
from irdebug.view.rows import LazyRows, Row

# Asks an analysis, and gives its answer or else a line about the wait.
Ask = Callable[..., Any]

_NOT_ASKED = "The function is large, so LLVM was not asked about features. Press A to ask."


@dataclass(frozen=True)
class Page:
    title: str
    rows: Sequence[Row] = ()
    header: Sequence[Line] = ()
    footer: Sequence[Line] = ()  # the most useful first, as a small pane shows only a few
    cursor: int | None = None


def page(session: Session, ours: Schedule, ask: Ask, width: int) -> Page:
    return _PAGES[session.state(SchedState).view](session, ours, ask, width)


def _title(ours: Schedule, *more: str) -> str:
    return "  ".join([wording.target_title(ours), f"@{ours.target.function}", *more]).rstrip()


def _notes(ours: Schedule, width: int) -> list[Line]:
    return [line for note in ours.notes for line in paragraph(note, width, "dim")]


def _silence(ours: Schedule, thorough: bool, usual: str) -> str:
    """What the lack of a verdict means."""
    if not ours.target.fusion:
        return wording.NONE_WITH_FUSION
    return usual if thorough else f"Not fused. {_NOT_ASKED}"


# The DAG


@lru_cache(maxsize=4)
def _table(
    region: Region, width: int, hidden: frozenset[str], scheduled: bool, found: tuple[Verdict, ...]
) -> dag_view.DagView:
    return dag_view.DagView(region, width, hidden=hidden, scheduled=scheduled, verdicts=found)


def _dag(session: Session, ours: Schedule, ask: Ask, width: int) -> Page:
    state, place = session.state(SchedState), sched_state.locate(session, ours)
    if not place:
        return _no_region(session, ours, width)
    region, answer = place.region, ask(judge, ours, state.thorough(ours))
    verdicts = () if isinstance(answer, str) else answer
    table = _table(region, width, state.hidden, state.scheduled, verdicts)
    pick = state.pick_in(region)
    replay = {} if pick is None else views.replay_notes(region, pick)

    def row(index: int) -> Row:
        node = region.node[table.sequence[index]]
        line = (
            table.row(index, place.node)
            if pick is None
            else table.row(index, None, replay.get(node.id, Span("")))
        )
        name = wording.node_name(node.id)
        tint = "marked-row" if node.id == place.node or node.line == session.cursor else ""
        return Row(line, tint=tint, select=f"sched-node {name}", enter="sched-why")

    if pick is not None:
        footer = views.pick_rows(region, pick, width)
    else:
        waiting = [[Span(f"Verdicts: {answer}", "dim")]] if isinstance(answer, str) else []
        footer = waiting + _about_node(state, place, verdicts, width)
        footer += [] if state.thorough(ours) else paragraph(_NOT_ASKED, width, "dim")
    return Page(
        _title(ours, wording.block_title(region), wording.phase_title(region)),
        LazyRows(len(table.sequence), row),
        [_region_line(state, ours, region), *_notes(ours, width), table.heading()],
        footer,
        table.row_of[place.node],
    )


def _region_line(state: SchedState, ours: Schedule, region: Region) -> Line:
    peers = [other for other in ours.regions if other.stage == region.stage]
    number = f"region {peers.index(region) + 1}/{len(peers)}"
    line = [Span(f"{number} {wording.STAGE_NAMES[region.stage]}  ", "heading")]
    if not state.scheduled:
        line.append(Span("order before scheduling  ", "warning"))
    if state.hidden:
        line.append(Span(f"hiding {', '.join(sorted(state.hidden))}  ", "warning"))
    return [*line, Span(wording.region_summary(region), "dim")]


def _about_node(
    state: SchedState, place: Place, verdicts: Sequence[Verdict], width: int
) -> list[Line]:
    here = [verdict for verdict in verdicts if verdict.pair.region is place.region]
    own = [verdict for verdict in here if place.node in verdict.pair.nodes]
    offer = sched_state.offered(verdicts, place)
    own.sort(key=lambda v: (v.pair.nodes not in place.region.pairs, v is not offer))
    lines = _verdict_lines(own, offer, width)
    lines += dag_view.edge_rows(place.region, place.node, width, state.hidden)
    if offer and offer not in own:
        lines += _offer_lines(offer, width)
    others = [verdict for verdict in here if verdict not in own and verdict is not offer]
    return lines + _verdict_lines(others[:4], None, width)


def _verdict_lines(verdicts: Iterable[Verdict], offer: Verdict | None, width: int) -> list[Line]:
    lines: list[Line] = []
    for verdict in verdicts:
        title, *rest = views.verdict_rows(verdict, width)
        if verdict is offer and offer.features:
            title += [Span("   + ", "key"), Span(f"turns on {offer.features[0]}", "dim")]
        lines += [title, *rest]
    return lines


def _offer_lines(offer: Verdict, width: int) -> list[Line]:
    text = f"turns on {(offer.features or [''])[0]}, which fuses {wording.pair_title(offer)}"
    return paragraph(text, width, "ok", Span("+ ", "key"))


def node_details(
    ours: Schedule, place: Place, verdicts: Sequence[Verdict], thorough: bool, width: int
) -> list[Line]:
    """All that is known of one node."""
    region, node = place.region, place.region.node[place.node]
    figures = f"latency {node.latency}, depth {node.depth}, height {node.height}"
    critical = ", on the critical path" * (node.id in region.critical_path)
    origin = f"from IR line {node.line}" if node.line else "from no one IR line"
    lines = paragraph(node.instruction.text, width, "strong")
    lines += paragraph(f"{figures}{critical}; {origin}", width, "dim")
    lines += dag_view.edge_rows(region, node.id, width)
    own = [v for v in verdicts if v.pair.region is region and node.id in v.pair.nodes]
    unpaired = _silence(ours, thorough, wording.NOT_PAIRED)
    lines += _verdict_lines(own, None, width) or paragraph(unpaired, width)
    picks = (index for index, pick in enumerate(region.picks) if pick.node == node.id)
    return lines + [line for index in picks for line in views.pick_rows(region, index, width)]


def _no_region(session: Session, ours: Schedule, width: int) -> Page:
    block = sched_state.block_at_cursor(session)
    text = (
        f"LLVM scheduled nothing in %{block}: it was merged into another block, or has fewer "
        "than two instructions that can move."
    )
    more = "Press ] for the next region." if ours.regions else "Press m to try another CPU."
    lines = paragraph(f"{text} {more}", width, "dim") + _notes(ours, width)
    return Page(_title(ours), header=lines)


# The other views


def _pairs(session: Session, ours: Schedule, ask: Ask, width: int) -> Page:
    thorough = session.state(SchedState).thorough(ours)
    title, verdicts = _title(ours, "pairs"), ask(judge, ours, thorough)
    if isinstance(verdicts, str):
        return Page(title, header=[[Span(verdicts, "dim")]])
    if not verdicts:
        return Page(title, header=paragraph(_silence(ours, thorough, wording.NO_PAIRS), width))
    rows, last = [], None
    for verdict in verdicts:
        region = verdict.pair.region
        if region is not last:
            where = f"{wording.block_title(region)}  {wording.STAGE_NAMES[region.stage]}"
            rows.append(Row([(f"{where}  {wording.phase_title(region)}", "heading")]))
        last = region
        rows += _pair_rows(ours, verdict, width)
    hint = "Enter shows a pair in its DAG." if thorough else _NOT_ASKED
    return Page(title, rows, footer=paragraph(hint, width, "dim"))


def _pair_rows(ours: Schedule, verdict: Verdict, width: int) -> Iterable[Row]:
    pair, offer = verdict.pair, sched_state.offered([verdict], None)
    arguments = {"sched-enable": offer.features[0]} if offer and offer.features else {}
    enter = ""
    if verdict.shown:
        number = [r for r in ours.regions if r.stage == pair.stage].index(pair.region) + 1
        enter = f"sched-node {pair.nodes[0]} {pair.stage} {number}"
    line = pair.first.line or pair.second.line
    for spans in _verdict_lines([verdict], offer, width):
        yield Row(spans, line=line, enter=enter, arguments=arguments)


def _versus(session: Session, ours: Schedule, ask: Ask, width: int) -> Page:
    place = sched_state.locate(session, ours)
    block = (place and place.region.block) or sched_state.block_at_cursor(session)
    function = ours.target.function
    title, sides = f"What if  @{function}  %{block}", []
    for target in sched_state.compared_targets(session):
        side = ask(schedule, *sched_state.question(session, target))
        if isinstance(side, str):
            return Page(title, header=paragraph(side, width, "dim"))
        sides.append(side)
    both = (sides[0], sides[1])
    lines = views.comparison_rows(both, function, block, width)
    lines = lines or paragraph(f"Neither has code for %{block}. ] goes on.", width, "dim")
    footer = [[Span(views.COMPARISON_LEGEND, "dim")]]
    return Page(title, list(map(Row, lines)), views.comparison_heading(both, width), footer)


def watched_table(ours: Schedule, state: SchedState) -> CpuTable:
    """`cpu_table`, which leaves each partial result where the pane finds it."""
    return cpu_table(ours, lambda table: setattr(state, "partial_table", (ours, table)))


def _cpus(session: Session, ours: Schedule, ask: Ask, width: int) -> Page:
    state, title = session.state(SchedState), f"CPUs of {ours.triple}  @{ours.target.function}"
    table, header = ask(watched_table, ours, state), []
    if isinstance(table, str):
        partial = state.partial_table
        if not partial or partial[0] is not ours:
            return Page(title, header=[[Span(table, "dim")]])
        header = [[Span(f"{partial[1].answered} of {partial[1].total} CPUs. {table}", "dim")]]
        table = partial[1]
    return Page(title, list(map(Row, views.cpu_rows(table, width, ours.cpu))), header)


_PAGES = {
    sched_state.DAG: _dag,
    sched_state.PAIRS: _pairs,
    sched_state.VERSUS: _versus,
    sched_state.CPUS: _cpus,
}
