"""The rows that the report and the pane have in common."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from irdebug.features.cfg.analysis.divergence import Divergence, Reason
from irdebug.features.cfg.analysis.exits import Unification, block_text
from irdebug.features.cfg.analysis.graph import Graph
from irdebug.features.cfg.analysis.uniformity import Subject
from irdebug.features.cfg.drawing import DIVERGENT, LOOP, Drawing, Highlights, loop_words
from irdebug.ir.module import Function
from irdebug.text import counted
from irdebug.view.rows import Row, Span

AFTER = "After (divergence is not marked)"
_NAMED_BLOCKS = 12
_CHAIN_ENDS = 6  # a longer chain shows this many links at each end
_CONTEXT = 2
_FATES = {
    "kept": ("exit, kept", "dim"),
    "merged": ("exit, merged", "changed"),
    "made-return": ("exit, made a return", "changed"),
    "dummy-return": ("gets a dummy return", "changed"),
}


def heading(text: str) -> Row:
    return Row([(text, "heading")], wrap=True)


def sentence(text: str, meaning: str = "", indent: int = 0, line: int = 0) -> Row:
    return Row([(text, meaning)], [(" " * indent, "")], wrap=True, line=line)


def at_line(row: Row, line: int) -> Row:
    return replace(row, line=line, tail=[(str(line), "dim")]) if line else row


def names(blocks: list[str]) -> str:
    rest = f" and {len(blocks) - _NAMED_BLOCKS:,} more" if len(blocks) > _NAMED_BLOCKS else ""
    return ", ".join(f"%{name}" for name in blocks[:_NAMED_BLOCKS]) + rest


def summary(graph: Graph, divergence: Divergence | None) -> str:
    parts = [counted(len(graph.position), "block"), counted(len(graph.loops), "loop")]
    if divergence:
        count = len(divergence.branches)
        parts.append(f"{count:,} divergent branch{'' if count == 1 else 'es'}")
    return ", ".join(parts)


def line_of_row(drawing: Drawing, index: int) -> int:
    block = drawing.block_at(index)
    return block.instructions[-1].line if index % 2 else block.line


def loop_rows(graph: Graph) -> Iterator[Row]:
    for loop in graph.loops:
        members = graph.in_order(loop.blocks)
        text = f"{loop_words(loop)} at %{loop.header}: {names(members)}"
        if len(loop.entries) > 1:
            text += f"; entered at {names(list(loop.entries))}"
        head = [(f"{'  ' * min(loop.depth - 1, 8)}{LOOP} ", "accent")]
        yield Row([(text, "")], head, wrap=True, line=graph.function.block_named[loop.header].line)


def reason_row(reason: Reason, mark: str = "") -> Row:
    head = [(f"{reason.line:>5} ", "dim"), (f"{mark or ' '} ", "divergent")]
    meaning = "divergent" if reason.kind == "source" else ""
    return Row([(reason.text, meaning)], head, wrap=True, line=reason.line)


def chain_rows(divergence: Divergence, subject: Subject, *, whole: bool = True) -> list[Row]:
    first, *rest = divergence.chain(subject)
    rows = [reason_row(first, DIVERGENT), *map(reason_row, rest)]
    if not whole and len(rows) > 2 * _CHAIN_ENDS + 1:
        skipped = f"… through {len(rows) - 2 * _CHAIN_ENDS:,} more"
        rows[_CHAIN_ENDS:-_CHAIN_ENDS] = [sentence(skipped, "dim", 8)]
    return rows


def branch_rows(divergence: Divergence) -> Iterator[Row]:
    for block in divergence.branches:
        yield from chain_rows(divergence, Subject(block, True), whole=False)


def value_rows(divergence: Divergence) -> list[Row]:
    return [reason_row(divergence.reason(Subject(name)), DIVERGENT) for name in divergence.values]


def exit_rows(found: Unification) -> Iterator[Row]:
    """What became of each exit, and why."""
    for exit_ in found.exits:
        place = f", line {exit_.line}" if exit_.line else ""
        spans = [(f"%{exit_.block}", "label"), (f"{place}: ", "dim"), (exit_.what, "")]
        yield Row(spans, wrap=True, line=exit_.line)
        yield sentence(exit_.why, "dim", 2, found.line_of(exit_.branch) or exit_.line)
    if found.reshaped_earlier:
        text = "These are the blocks as the pass meets them, after earlier passes changed some."
        yield sentence(text, "warning")


def side_rows(found: Unification, side: str, width: int) -> list[Row]:
    """The graph "before" or "after" the pass."""
    notes: dict[str, Span]
    if side == "before":
        drawing = Drawing(found.before, found.divergence, width)
        notes = {exit_.block: _FATES[exit_.fate] for exit_ in found.exits}
    else:
        drawing = Drawing(found.after, None, width)
        notes = dict(_novelties(found))
    lights = Highlights(notes=notes)
    return [
        replace(drawing.row(index, lights), line=found.line_of(drawing.block_at(index).name))
        for index in range(len(drawing))
    ]


def _novelties(found: Unification) -> Iterator[tuple[str, Span]]:
    for block in found.after.blocks:
        old = found.before.block_named.get(block.name)
        if not old:
            yield block.name, ("+ new", "added")
        elif block_text(old) != block_text(block):
            yield block.name, ("changed", "changed")


def _listing(function: Function) -> list[str]:
    return [line for block in function.blocks for line in (f"{block.name}:", *block_text(block))]


def diff_rows(found: Unification) -> Iterator[Row]:
    old, new = _listing(found.before), _listing(found.after)
    groups = SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT)
    for number, group in enumerate(groups):
        if number:
            yield Row([("  …", "dim")])
        for kind, a, a_end, b, b_end in group:
            if kind == "equal":
                yield from (Row([(line, "dim")], [("  ", "")]) for line in old[a:a_end])
                continue
            yield from (Row([(line, "removed")], [("- ", "removed")]) for line in old[a:a_end])
            yield from (Row([(line, "added")], [("+ ", "added")]) for line in new[b:b_end])
