"""What each view of the CFG pane shows, on the screen and in a transcript alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import zip_longest

from irdebug.errors import InputError
from irdebug.features.cfg import rows as views
from irdebug.features.cfg.analysis.divergence import Divergence
from irdebug.features.cfg.analysis.exits import Unification
from irdebug.features.cfg.analysis.graph import is_branch
from irdebug.features.cfg.analysis.query import GpuFlow
from irdebug.features.cfg.analysis.uniformity import Subject
from irdebug.features.cfg.drawing import Drawing, Highlights, legend
from irdebug.features.cfg.state import Tally
from irdebug.features.sched.styled import Span, fit
from irdebug.ir.model import Block, Instruction
from irdebug.ir.module import Function
from irdebug.session.session import Session
from irdebug.view.rows import LazyRows, Row

NOT_FOR_GPU = (
    "Divergence and exit unification belong to AMDGPU, and this module is for another target. "
    "If it names no triple, try `set cpu gfx90a`. `demo divergence` opens a kernel."
)

_drawing = lru_cache(maxsize=8)(Drawing)


@dataclass(frozen=True)
class Page:
    rows: Sequence[Row]
    details: list[Row] = field(default_factory=list)  # about the selection
    cursor: int | None = None  # the row of the selection
    legend: Row | None = None


def graph_page(
    session: Session, function: Function, flow: GpuFlow | None, tally: Tally, width: int
) -> Page:
    divergence = flow.divergence.get(function.name) if flow else None
    drawing = _drawing(function, divergence, width)
    block = _block_at(session, function, session.cursor)
    frame = session.frame
    running = frame.instruction if frame and frame.instruction.function == function.name else None
    marked = (_block_at(session, function, line) for line in (session.cursor, *session.marked))
    lights = Highlights(
        running.block if running else "",
        block.name if block else "",
        frozenset(found.name for found in marked if found),
        tally.counts,
    )

    def row(index: int) -> Row:
        drawn = views.at_line(drawing.row(index, lights), views.line_of_row(drawing, index))
        return replace(drawn, enter="pane ir")

    page = Page(LazyRows(len(drawing), row), legend=Row(legend(divergence is not None)))
    if not block:
        return page
    details = list(_about_cursor(session, divergence)) if divergence else []
    if divergence and not details:
        details = list(_about(divergence, block.instructions[-1]))
    details += _about_block(drawing, block)
    is_end = session.cursor >= block.instructions[-1].line > block.line
    return replace(page, details=details, cursor=drawing.row_of(block.name, end=is_end))


def _block_at(session: Session, function: Function, line: int) -> Block | None:
    found = session.module.block_at(line)
    return found[1] if found and found[0] is function else None


def _about_block(drawing: Drawing, block: Block) -> Iterator[Row]:
    graph = drawing.graph
    ends = {"from": graph.predecessors(block.name), "to": graph.successors(block.name)}
    parts = [f"{word} {views.names(names)}" for word, names in ends.items() if names]
    if around := graph.loops_around[block.name]:
        parts.append(f"in the loop at %{around[-1].header}, depth {len(around)}")
    yield Row([(f"%{block.name}  ", "label"), ("; ".join(parts), "dim")], wrap=True)


def _about_cursor(session: Session, divergence: Divergence) -> Iterator[Row]:
    for instruction in divergence.function.on_line.get(session.cursor, ())[:1]:
        yield from _about(divergence, instruction)


def _about(divergence: Divergence, at: Instruction) -> Iterator[Row]:
    block = divergence.function.block_named[at.block]
    if at is block.instructions[-1] and is_branch(block):
        if divergence.has_branch(at.block):
            yield from views.chain_rows(divergence, Subject(at.block, True), whole=False)
        else:
            yield views.sentence(f"The branch in %{at.block} is uniform.", "ok")
    elif divergence.has_value(at.name):
        yield from views.chain_rows(divergence, Subject(at.name), whole=False)
    elif at.name:
        yield views.sentence(f"{at.name} is uniform: the same across a wave.", "ok")


def has_page(function: Function, flow: GpuFlow, view: str) -> bool:
    return function.name in (flow.divergence if view == "divergence" else flow.unification)


def gpu_page(session: Session, function: Function, flow: GpuFlow, view: str, width: int) -> Page:
    if not has_page(function, flow, view):
        raise InputError(flow.notes[function.name])
    if view == "divergence":
        return _divergence_page(session, flow.divergence[function.name])
    found = flow.unification[function.name]
    if view == "exits":
        return Page(_exit_rows(found, width))
    return Page(list(views.diff_rows(found)) or [views.sentence("The pass changes nothing here.")])


@lru_cache(maxsize=4)
def _marked_rows(divergence: Divergence) -> list[Row]:
    branches = (divergence.reason(Subject(block, True)) for block in divergence.branches)
    rows = [*views.value_rows(divergence), *(views.reason_row(r, "◆") for r in branches)]
    return [replace(row, enter="pane ir") for row in sorted(rows, key=lambda row: row.line)]


def _divergence_page(session: Session, divergence: Divergence) -> Page:
    rows = _marked_rows(divergence)
    if not rows:
        return Page([views.sentence("Nothing is divergent: a wave agrees on every value.")])
    details = list(_about_cursor(session, divergence))
    lit = {row.line for row in details} | session.marked
    cursor = next((i for i, row in enumerate(rows) if row.line == session.cursor), None)
    shown = [replace(row, tint="marked-row") if row.line in lit else row for row in rows]
    return Page(shown, details, cursor)


@lru_cache(maxsize=4)
def _exit_rows(found: Unification, width: int) -> list[Row]:
    verdict = "rewrites these exits" if found.rewritten else "leaves these exits alone"
    rows = [views.heading(f"LLVM {verdict}"), *views.exit_rows(found), Row()]
    if not found.rewritten:
        return rows + views.side_rows(found, "before", width)
    half = width // 2
    left = [views.heading("Before"), *views.side_rows(found, "before", half)]
    right = [views.heading(views.AFTER), *views.side_rows(found, "after", half)]
    column = max(len(row.text) for row in left) + 2
    if column + max(len(row.text) for row in right) > width:
        return [*rows, *left, Row(), *right]
    return rows + [_beside(a, b, column) for a, b in zip_longest(left, right, fillvalue=Row())]


def _beside(left: Row, right: Row, column: int) -> Row:
    padded = fit((Span(*span) for span in (*left.head, *left.spans)), column)
    return Row([*padded, *right.head, *right.spans], line=left.line)
