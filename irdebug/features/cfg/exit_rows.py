"""Rows about exit unification: the fate of each exit, the graph before and after, the diff."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest

from irdebug.features.cfg.analysis.exits import Fate, Unification, block_text
from irdebug.features.cfg.drawing import GraphDrawing, Highlights
from irdebug.features.cfg.rows import sentence
from irdebug.ir import Function
from irdebug.ir.diffs import hunks
from irdebug.view import Row, Span
from irdebug.view.diffs import diff_rows
from irdebug.view.wrapping import fit

AFTER = "After (divergence is not marked)"
_FATES: dict[Fate, Span] = {
    "kept": ("exit, kept", "dim"),
    "merged": ("exit, merged", "changed"),
    "made-return": ("exit, made a return", "changed"),
    "dummy-return": ("gets a dummy return", "changed"),
}


def fates(found: Unification) -> Iterator[Row]:
    """What became of each exit, and why."""
    for exit_ in found.exits:
        line = exit_.line or 0
        place = f", line {line}" if line else ""
        spans = [(f"%{exit_.block}", "label"), (f"{place}: ", "dim"), (exit_.what, "")]
        yield Row(spans, wrap=True, line=line)
        yield sentence(exit_.why, "dim", 2, found.line_of(exit_.divergent_branch or "") or line)
    if found.reshaped_earlier:
        text = "These are the blocks as the pass meets them, after earlier passes changed some."
        yield sentence(text, "warning")


def graph_before(found: Unification, width: int) -> list[Row]:
    notes = {exit_.block: _FATES[exit_.fate] for exit_ in found.exits}
    return _annotated(GraphDrawing(found.before, found.divergence, width), found, notes)


def graph_after(found: Unification, width: int) -> list[Row]:
    notes: dict[str, Span] = {}
    for block in found.after.blocks:
        old = found.before.block_named.get(block.name)
        if not old:
            notes[block.name] = ("+ new", "added")
        elif block_text(old) != block_text(block):
            notes[block.name] = ("changed", "changed")
    return _annotated(GraphDrawing(found.after, None, width), found, notes)


def _annotated(drawing: GraphDrawing, found: Unification, notes: dict[str, Span]) -> list[Row]:
    highlights = Highlights(notes=notes)
    return [
        replace(drawing.row(index, highlights), line=found.line_of(drawing.block_at(index).name))
        for index in range(len(drawing))
    ]


@lru_cache(maxsize=4)
def overview(found: Unification, width: int) -> list[Row]:
    """The fates, and under them the two graphs, side by side if they fit."""
    verdict = "rewrites these exits" if found.rewritten else "leaves these exits alone"
    rows = [sentence(f"LLVM {verdict}", "heading"), *fates(found), Row()]
    if not found.rewritten:
        return rows + graph_before(found, width)
    left = [sentence("Before", "heading"), *graph_before(found, width // 2)]
    right = [sentence(AFTER, "heading"), *graph_after(found, width // 2)]
    column = max(len(row.text) for row in left) + 2
    if column + max(len(row.text) for row in right) > width:
        return [*rows, *left, Row(), *right]
    return rows + [
        Row([*fit([*old.head, *old.spans], column), *new.head, *new.spans], line=old.line)
        for old, new in zip_longest(left, right, fillvalue=Row())
    ]


def changes(found: Unification) -> list[Row]:
    rows: list[Row] = []
    for hunk in hunks(_listing(found.before), _listing(found.after), context=2):
        if rows:
            rows.append(Row([("  …", "dim")]))
        rows += diff_rows(hunk.lines)
    return rows


def _listing(function: Function) -> list[str]:
    return [line for block in function.blocks for line in (f"{block.name}:", *block_text(block))]
