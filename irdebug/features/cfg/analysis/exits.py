"""What exit unification did to each exit of a function, and why.

What happened is read from the two versions that LLVM printed. The reasons are inferred here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from irdebug.features.cfg.analysis.divergence import Divergence
from irdebug.features.cfg.analysis.exit_pass import users_block
from irdebug.features.cfg.analysis.graph import graph_of
from irdebug.ir import Block, Function

ExitKind = Literal["return", "unreachable", "endless-loop"]
Fate = Literal["kept", "merged", "made-return", "dummy-return"]

_MARKER = "@llvm.amdgcn.unreachable()"
# Metadata and attribute groups, which each version numbers in its own way.
_NUMBERS = re.compile(r"(?:, ![-\w.]+ !\d+)+$| #\d+$")


@dataclass(frozen=True)
class FunctionExit:
    block: str  # as it is called when the pass starts
    line: int | None  # of the user's block with that name; None if an earlier pass made it
    kind: ExitKind
    fate: Fate
    divergent_branch: str | None  # the nearest block with one that can lead here
    what: str
    why: str

    @property
    def message(self) -> str:
        return f"{self.what} {self.why}"


def block_text(block: Block) -> list[str]:
    return [
        _NUMBERS.sub("", line)
        for instruction in block.instructions
        for line in f"  {instruction.text}".split("\n")
    ]


def _ends_in(block: Block, opcode: str) -> bool:
    return block.instructions[-1].opcode == opcode


def _ends_in_tail_call(block: Block) -> bool:
    return len(block.instructions) > 1 and "musttail" in block.instructions[-2].flags


def _markers(function: Function) -> int:
    return sum(_MARKER in instruction.text for instruction in function.instructions)


def _shape(function: Function) -> list[tuple[str, str, tuple[str, ...]]]:
    return [(b.name, b.instructions[-1].opcode, b.successors) for b in function.blocks]


class Unification:
    def __init__(self, written: Function, before: Divergence, after: Function) -> None:
        self.written = written
        self.divergence = before
        self.before = before.function
        self.after = after
        self._graph = graph_of(self.before)

    @property
    def rewritten(self) -> bool:
        return _shape(self.before) != _shape(self.after)

    @property
    def reshaped_earlier(self) -> bool:
        """Whether the passes before this one changed the user's blocks or edges."""

        def as_written(name: str) -> str:
            return users_block(self.written, name)

        shape = [
            (as_written(name), opcode, tuple(map(as_written, successors)))
            for name, opcode, successors in _shape(self.before)
        ]
        return sorted(shape) != sorted(_shape(self.written))

    def line_of(self, block: str) -> int:
        """The line of the user's terminator, for a block of either version."""
        name = users_block(self.written, block)
        return self.written.block_named[name].instructions[-1].line if name else 0

    @cached_property
    def exits(self) -> tuple[FunctionExit, ...]:
        found = [*self._returns(), *self._unreachables(), *self._endless_loops()]
        return tuple(sorted(found, key=lambda exit_: self._graph.position[exit_.block]))

    def _ending_in(self, opcode: str) -> list[Block]:
        return [block for block in self.before.blocks if _ends_in(block, opcode)]

    def _lost_its_end(self, block: Block) -> bool:
        now = self.after.block_named.get(block.name)
        return not now or not _ends_in(now, block.instructions[-1].opcode)

    def _returns(self) -> Iterator[FunctionExit]:
        blocks = self._ending_in("ret")
        merged = any(map(self._lost_its_end, blocks))
        for block in blocks:
            if _ends_in_tail_call(block):
                why = "Nothing may come between a musttail call and its return."
                yield self._exit(block.name, "return", "kept", "The return stays.", why)
            elif merged:
                what = f"The return is merged into {self._final_return}."
                if block.name not in self.after.block_named:
                    what += " The block itself is folded away."
                yield self._exit(block.name, "return", "merged", what)
            else:
                yield self._exit(block.name, "return", "kept", "The return stays.")

    def _unreachables(self) -> Iterator[FunctionExit]:
        blocks = self._ending_in("unreachable")
        shared = "goes to one block with the others, which " if len(blocks) > 1 else ""
        fate: Fate = "kept"
        what = "The unreachable stays."
        if _markers(self.after) > _markers(self.before):
            fate = "made-return"
            what = (
                f"The unreachable {shared}becomes a call of llvm.amdgcn.unreachable and a return, "
                f"in {self._final_return}."
            )
        elif any(map(self._lost_its_end, blocks)):
            fate, what = "merged", "The unreachable is merged into %UnifiedUnreachableBlock."
        return (self._exit(block.name, "unreachable", fate, what) for block in blocks)

    def _endless_loops(self) -> Iterator[FunctionExit]:
        why = (
            "The passes that follow need a path from every block to an exit, "
            "so this is done with or without divergence."
        )
        for loop in (loop for loop in self._graph.loops if loop.endless):
            opened = [name for name in loop.blocks if self._gained_edge(name)]
            if not opened:
                yield self._exit(loop.header, "endless-loop", "kept", "The endless loop stays.")
                continue
            what = "The endless loop gets an edge, never taken, to a dummy return."
            if not any(name.startswith("DummyReturnBlock") for name in self.after.block_named):
                what += f" That is then merged into {self._final_return}."
            if (moved := self.after.block_named[opened[0]].successors[0]) not in loop.blocks:
                what += f" The block's own branch moves to %{moved}."
            yield self._exit(opened[0], "endless-loop", "dummy-return", what, why)

    def _gained_edge(self, name: str) -> bool:
        now = self.after.block_named.get(name)
        return now is not None and now.successors != self.before.block_named[name].successors

    @cached_property
    def _final_return(self) -> str:
        returns = (b for b in self.after.blocks if _ends_in(b, "ret") and not _ends_in_tail_call(b))
        return next((f"%{block.name}" for block in returns), "one")

    def _exit(
        self, block: str, kind: ExitKind, fate: Fate, what: str, why: str = ""
    ) -> FunctionExit:
        branch = self._divergent_before(block)
        why = why or self._why(block, fate, branch)
        line = self.line_of(block) or None
        return FunctionExit(block, line, kind, fate, branch or None, what, why)

    def _divergent_before(self, block: str) -> str:
        if not self.divergence.branches:
            return ""
        return next(filter(self.divergence.has_branch, self._graph.leading_to(block)), "")

    @cached_property
    def _exit_blocks(self) -> list[str]:
        ends = [block.name for block in (*self._ending_in("ret"), *self._ending_in("unreachable"))]
        return ends + [loop.header for loop in self._graph.loops if loop.endless]

    @cached_property
    def _divergent_exit(self) -> str:
        return next(filter(self._divergent_before, self._exit_blocks), "")

    def _why(self, block: str, fate: Fate, branch: str) -> str:
        if self._exit_blocks == [block]:
            return "It is the only exit, so there is nothing to unify."
        if fate == "kept":
            if self._divergent_exit:
                return "No other exit can be merged with it."
            return "Only uniform branches lead to the exits, so a whole wave takes the same one."
        if branch:
            return (
                f"The divergent branch in %{branch} can lead here, "
                "and the work-items of a wave must leave by one exit."
            )
        return (
            f"Only uniform branches lead here, but the exit at %{self._divergent_exit} is "
            "divergent, and one such exit pulls in all the others."
        )
