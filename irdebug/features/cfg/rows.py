"""Rows about blocks, loops and divergence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from irdebug.features.cfg.analysis.divergence import Divergence, DivergenceReason
from irdebug.features.cfg.analysis.graph import FlowGraph, is_branch
from irdebug.features.cfg.analysis.uniformity import ValueOrBranch
from irdebug.features.cfg.drawing import DIVERGENT, LOOP, loop_words
from irdebug.ir import Block, Instruction
from irdebug.text import counted
from irdebug.view import Row

_NAMED_BLOCKS = 12
_CHAIN_ENDS = 6  # a shortened chain shows this many links at each end


def sentence(text: str, meaning: str = "", indent: int = 0, line: int = 0) -> Row:
    return Row([(text, meaning)], [(" " * indent, "")], wrap=True, line=line)


def _names(blocks: Sequence[str]) -> str:
    rest = f" and {len(blocks) - _NAMED_BLOCKS:,} more" if len(blocks) > _NAMED_BLOCKS else ""
    return ", ".join(f"%{name}" for name in blocks[:_NAMED_BLOCKS]) + rest


def summary(graph: FlowGraph, divergence: Divergence | None) -> str:
    parts = [counted(len(graph.position), "block"), counted(len(graph.loops), "loop")]
    if divergence:
        count = len(divergence.branches)
        parts.append(f"{count:,} divergent branch{'' if count == 1 else 'es'}")
    return ", ".join(parts)


def block_row(graph: FlowGraph, block: Block) -> Row:
    ends = {"from": graph.predecessors(block.name), "to": graph.successors(block.name)}
    parts = [f"{word} {_names(blocks)}" for word, blocks in ends.items() if blocks]
    if around := graph.loops_around[block.name]:
        parts.append(f"in the loop at %{around[-1].header}, depth {len(around)}")
    return Row([(f"%{block.name}  ", "label"), ("; ".join(parts), "dim")], wrap=True)


def loop_rows(graph: FlowGraph) -> Iterator[Row]:
    for loop in graph.loops:
        text = f"{loop_words(loop)} at %{loop.header}: {_names(loop.blocks)}"
        if len(loop.entries) > 1:
            text += f"; entered at {_names(loop.entries)}"
        head = [(f"{'  ' * min(loop.depth - 1, 8)}{LOOP} ", "accent")]
        yield Row([(text, "")], head, wrap=True, line=graph.function.block_named[loop.header].line)


def reason_row(reason: DivergenceReason, mark: str = DIVERGENT) -> Row:
    head = [(f"{reason.line:>5} ", "dim"), (f"{mark} ", "divergent")]
    meaning = "divergent" if reason.kind == "source" else ""
    return Row([(reason.text, meaning)], head, wrap=True, line=reason.line)


@lru_cache(maxsize=4)
def all_reason_rows(divergence: Divergence) -> list[Row]:
    in_order = sorted(divergence.reasons, key=lambda reason: reason.line)
    return [replace(reason_row(reason), enter="pane ir") for reason in in_order]


def chain_rows(divergence: Divergence, subject: ValueOrBranch) -> list[Row]:
    first, *rest = divergence.chain(subject)
    return [reason_row(first), *(reason_row(reason, " ") for reason in rest)]


def verdict_rows(divergence: Divergence, at: Instruction) -> list[Row]:
    """That an instruction's result or branch is uniform, or else why not, in short."""
    block = divergence.function.block_named[at.block]
    if at is block.instructions[-1] and is_branch(block):
        subject = ValueOrBranch(at.block, is_branch=True)
        uniform = f"The branch in %{at.block} is uniform."
    elif at.name:
        subject, uniform = ValueOrBranch(at.name), f"{at.name} is uniform: the same across a wave."
    else:
        return []
    if not divergence.has(subject):
        return [sentence(uniform, "ok")]
    rows = chain_rows(divergence, subject)
    if (skipped := len(rows) - 2 * _CHAIN_ENDS) > 1:
        rows[_CHAIN_ENDS:-_CHAIN_ENDS] = [sentence(f"… through {skipped:,} more", "dim", 8)]
    return rows


def branch_rows(divergence: Divergence) -> Iterator[Row]:
    for name in divergence.branches:
        yield from verdict_rows(divergence, divergence.function.block_named[name].instructions[-1])
