"""Draws a function as two rows for each block: edges arrive at its label and leave from its end."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from irdebug.features.cfg.analysis.divergence import Divergence
from irdebug.features.cfg.analysis.graph import Loop, graph_of, is_branch
from irdebug.ir.model import Block
from irdebug.ir.module import Function
from irdebug.ir.operands import Local
from irdebug.view.gutter import Cell, Gutter, Link
from irdebug.view.rows import Row, Span

DIVERGENT, CURRENT, MARKED, LOOP = "◆", "▶", "▌", "↺"
_NAMED_TARGETS = 6  # of a switch


@dataclass(frozen=True)
class Counts:
    """How often a run has entered each block of one function, and taken each edge."""

    blocks: Mapping[str, int] = field(default_factory=dict)
    edges: Mapping[tuple[str, str], int] = field(default_factory=dict)


@dataclass(frozen=True)
class Highlights:
    """What changes from one step, or one selection, to the next."""

    current: str = ""
    focus: str = ""  # its edges stand out
    marked: frozenset[str] = frozenset()
    counts: Counts | None = None
    notes: Mapping[str, Span] = field(default_factory=dict)  # beside a block's label


NO_HIGHLIGHTS = Highlights()


def legend(divergence: bool) -> list[Span]:
    spans = [("─▸ edge", "dim"), ("  ═▷ back edge", "accent"), (f"  {LOOP} loop", "accent")]
    return spans + [(f"  ━▶ {DIVERGENT} divergent", "divergent")] * divergence


def loop_words(loop: Loop) -> str:
    qualities = ["endless"] * loop.endless + ["irreducible"] * (len(loop.entries) > 1)
    return " ".join([*qualities, "loop"])


class Drawing:
    def __init__(self, function: Function, divergence: Divergence | None, width: int) -> None:
        self.function = function
        self.graph = graph_of(function)
        self._divergence = divergence
        self._gutter = Gutter(self._links(), min(max(width // 7, 3), 12), width // 4)

    def __len__(self) -> int:
        return 2 * len(self.function.blocks)

    def row_of(self, block: str, *, end: bool = False) -> int:
        return 2 * self.graph.position[block] + end

    def block_at(self, row: int) -> Block:
        return self.function.blocks[row // 2]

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

    def row(self, index: int, lights: Highlights = NO_HIGHLIGHTS) -> Row:
        """Without a line: the caller knows whether the function is the user's own."""
        block, is_end = self.block_at(index), index % 2 == 1
        focus = self.row_of(lights.focus, end=True) if lights.focus else None
        gutter = [(cell.glyph, _meaning(cell)) for cell in self._gutter.cells(index, focus)]
        current, marked = block.name == lights.current, block.name in lights.marked
        sign = (CURRENT, "pc") if current and not is_end else (MARKED if marked else " ", "accent")
        head = [sign, *gutter]
        tint = "pc-row" if current else "marked-row" if marked else ""
        if is_end:
            return Row([("    ", ""), *self._end(block, lights.counts)], head, tint=tint)
        return Row([("  ", ""), *self._label(block, lights)], head, tint=tint)

    def _label(self, block: Block, lights: Highlights) -> Iterator[Span]:
        times = lights.counts.blocks.get(block.name, 0) if lights.counts else None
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
        if note := lights.notes.get(block.name):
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
