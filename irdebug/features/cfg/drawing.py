"""Draws a function as two rows for each block: edges arrive at its label and leave from its end."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from irdebug.features.cfg.analysis.divergence import Divergence
from irdebug.features.cfg.analysis.graph import Cycle, graph_of, is_branch
from irdebug.features.cfg.analysis.profile import Counts
from irdebug.ir import Block, Function, Local
from irdebug.view import Row, Span
from irdebug.view.gutter import Cell, Gutter, Link

DIVERGENT, CURRENT, MARKED, LOOP = "◆", "▶", "▌", "↺"
_NAMED_TARGETS = 6  # of a switch


@dataclass(frozen=True)
class Highlights:
    """What changes from one step, or one selection, to the next."""

    current: str = ""  # the block that is running
    focus: str = ""  # the block whose edges stand out
    marked: frozenset[str] = frozenset()
    counts: Counts | None = None
    notes: Mapping[str, Span] = field(default_factory=dict)  # beside a block's label


NO_HIGHLIGHTS = Highlights()


def legend(*, with_divergence: bool) -> Row:
    spans = [("─▸ edge", "dim"), ("  ═▷ back edge", "accent"), (f"  {LOOP} loop", "accent")]
    if with_divergence:
        spans.append((f"  ━▶ {DIVERGENT} divergent", "divergent"))
    return Row(spans)


def loop_words(loop: Cycle) -> str:
    words = "irreducible loop" if len(loop.entries) > 1 else "loop"
    return f"endless {words}" if loop.endless else words


class GraphDrawing:
    def __init__(self, function: Function, divergence: Divergence | None, width: int) -> None:
        self.function = function
        self.graph = graph_of(function)
        self._divergence = divergence
        max_tracks = min(max(width // 7, 3), 12)
        self._gutter = Gutter(self._links(), max_tracks, roomy_width=width // 4)

    def __len__(self) -> int:
        return 2 * len(self.function.blocks)

    def row_of(self, block: str, *, end: bool = False) -> int:
        return 2 * self.graph.position[block] + (1 if end else 0)

    def block_at(self, row: int) -> Block:
        return self.function.blocks[row // 2]

    def line_at(self, row: int) -> int:
        block = self.block_at(row)
        return block.instructions[-1].line if row % 2 else block.line

    def _diverges(self, block: str) -> bool:
        return self._divergence is not None and self._divergence.has_branch(block)

    def _links(self) -> Iterator[Link]:
        for source, target in self.graph.edges.edges:
            ends = self.row_of(source, end=True), self.row_of(target)
            if self.graph.is_back_edge(source, target):
                yield Link(*ends, "double", 2, "divergent" if self._diverges(source) else "accent")
            elif self._diverges(source):
                yield Link(*ends, "heavy", 1, "divergent")
            else:
                yield Link(*ends)

    def row(self, index: int, shown: Highlights = NO_HIGHLIGHTS) -> Row:
        """The caller sets `line`, as the function may be LLVM's version of the user's."""
        block, is_end = self.block_at(index), index % 2 == 1
        focus = self.row_of(shown.focus, end=True) if shown.focus else None
        gutter = [(cell.glyph, _meaning(cell)) for cell in self._gutter.cells(index, focus)]
        current, marked = block.name == shown.current, block.name in shown.marked
        sign = (CURRENT, "pc") if current and not is_end else (MARKED if marked else " ", "accent")
        head = [sign, *gutter]
        tint = "pc-row" if current else "marked-row" if marked else ""
        if is_end:
            return Row([("    ", ""), *self._end(block, shown.counts)], head, tint=tint)
        return Row([("  ", ""), *self._label(block, shown)], head, tint=tint)

    def _label(self, block: Block, shown: Highlights) -> Iterator[Span]:
        times = shown.counts.blocks.get(block.name, 0) if shown.counts else None
        yield f"{block.name}:", "dim" if times == 0 else "label"
        if times:
            yield f" {times:,}×", "value"
        around = self.graph.loops_around[block.name]
        if around:
            yield f"  {LOOP * len(around) if len(around) < 5 else f'{LOOP}{len(around)}'}", "accent"
        if loop := self.graph.headed_by(block.name):
            yield f" {loop_words(loop)}", "accent"
        if block.name not in self.graph.reachable:
            yield "  no path leads here", "dim"
        if note := shown.notes.get(block.name):
            yield f"  {note[0]}", note[1]

    def _end(self, block: Block, counts: Counts | None) -> Iterator[Span]:
        last, targets = block.instructions[-1], self.graph.successors(block.name)
        if self._diverges(block.name):
            yield f"{DIVERGENT} ", "divergent"
        yield last.opcode, "keyword"
        if last.callee is None and last.operands:
            if isinstance(chooser := last.operands[0], Local):
                yield f" {chooser.name}", "divergent" if self._diverges(block.name) else "local"
            elif last.opcode == "br":
                yield f" {last.text.split()[2].rstrip(',')}", "number"
        for number, target in enumerate(targets[:_NAMED_TARGETS]):
            yield ", " if number else " → ", "dim"
            yield target, ""
            if counts and is_branch(block) and (times := counts.edges.get((block.name, target))):
                yield f" {times:,}×", "value"
        if len(targets) > _NAMED_TARGETS:
            yield f" and {len(targets) - _NAMED_TARGETS} more", "dim"


def _meaning(cell: Cell) -> str:
    colour = cell.link.tag if cell.link else ""
    return f"{colour} bold".strip() if cell.focused else colour or "dim"
