"""A schedule as text, for the command line and the console."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from irdebug.features.sched import dag_view, views, wording
from irdebug.features.sched.analysis.model import Region
from irdebug.features.sched.analysis.query import Schedule
from irdebug.features.sched.analysis.verdicts import Verdict
from irdebug.features.sched.styled import Line, Span, paragraph


@dataclass(frozen=True)
class Detail:
    width: int = 100
    hidden: Collection[str] = ()
    edges: bool = False  # list each node's edges in words
    picks: bool = False


def heading(schedule: Schedule, width: int) -> Iterator[Line]:
    yield [Span(f"{schedule.triple}  {wording.target_title(schedule)}", "heading")]
    for note in schedule.notes:
        yield from paragraph(note, width, "dim")


def regions(shown: Sequence[Region], verdicts: Sequence[Verdict], detail: Detail) -> Iterator[Line]:
    by_region = defaultdict(list)
    for verdict in verdicts:
        by_region[verdict.pair.region].append(verdict)
    for own in shown:
        yield []
        yield from region(own, by_region[own], detail)
    if elsewhere := [verdict for verdict in verdicts if not verdict.shown]:
        yield from ([], [Span("Pairs that exist only in the code that fuses them", "heading")])
    for verdict in elsewhere:
        yield from views.verdict_rows(verdict, detail.width)


def region(own: Region, verdicts: Sequence[Verdict], detail: Detail) -> Iterator[Line]:
    width = detail.width
    title = f"@{own.function}  {wording.block_title(own)}  {wording.STAGE_NAMES[own.stage]}"
    yield [Span(f"{title}  {wording.phase_title(own)}", "heading")]
    yield from paragraph(wording.region_summary(own), width, "dim")
    view = dag_view.DagView(own, width, hidden=detail.hidden, verdicts=verdicts)
    yield view.heading()
    yield from map(view.row, range(len(view.sequence)))
    for verdict in verdicts:
        yield from views.verdict_rows(verdict, width)
    for node in view.sequence if detail.edges else ():
        yield [Span(f"{wording.node_name(node)}  {own.node[node].instruction.text}", "strong")]
        listed = dag_view.edge_rows(own, node, width - 4, detail.hidden)
        yield from ([Span("    "), *row] for row in listed)
    for index in range(len(own.picks)) if detail.picks else ():
        yield from views.pick_rows(own, index, width)


def comparison(
    sides: tuple[Schedule, Schedule], blocks: Sequence[tuple[str, str]], width: int
) -> Iterator[Line]:
    """`blocks` holds the names of functions and their IR blocks."""
    yield from views.comparison_heading(sides, width)
    for function, block in blocks:
        if rows := views.comparison_rows(sides, function, block, width):
            yield from ([], [Span(f"@{function}  %{block}", "heading")], *rows)
    yield from ([], [Span(views.COMPARISON_LEGEND, "dim")])
