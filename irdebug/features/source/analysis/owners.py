"""Which statement clang made each block for.

A block's name tells its job, as in `for.inc7`. The source locations of the branches into it
tell which of several nested statements it serves.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from irdebug.debug.source.listing import SourceListing, predecessors
from irdebug.debug.source.outline import Statement
from irdebug.ir import Block, Function

# The first block that clang makes for a statement. The others need one of these before them.
_OPENERS = ("if.then", "for.cond", "while.cond", "while.body", "do.body")
# A statement has at most one of each of these.
_ONCE = (
    *_OPENERS,
    *"if.else if.end for.body for.inc for.end for.cond.cleanup".split(),
    *"while.exit while.end do.cond do.end".split(),
)
_KINDS = {"if": ("if",), "for": ("for", "range-for"), "while": ("while",), "do": ("do",)}


def job(block: str) -> str:
    """The name without the number that LLVM adds to keep it unique."""
    return block.rstrip("0123456789")


class Owners:
    def __init__(self, listing: SourceListing, function: Function) -> None:
        self._listing, self._before = listing, predecessors(function)
        self.blocks: dict[Statement, list[Block]] = defaultdict(list)
        self._jobs: dict[Statement, set[str]] = defaultdict(set)
        for block in function.blocks:
            if owner := self._owner(block):
                self.blocks[owner].append(block)
                self._jobs[owner].add(job(block.name))

    def _owner(self, block: Block) -> Statement | None:
        name = job(block.name)
        if name == "cleanup" or name.startswith("ehcleanup"):
            return self._scope_left(block)
        if name == "cleanup.cont":
            return next(filter(None, map(self._scope_left, self._before[block.name])), None)
        sources = self._before[block.name]
        if name in ("for.inc", "do.cond"):
            sources = [*sources, block]
        enclosing = self._enclosing(sources)
        if name.startswith("sw."):
            switches = (b for b in sources if b.instructions[-1].opcode == "switch")
            in_macro = [s for s in self._enclosing(list(switches))[:1] if s.kind == "simple"]
            return next(iter(in_macro or [s for s in enclosing if s.kind == "switch"]), None)
        if name in _ONCE:
            return next((s for s in enclosing if self._may_own(s, name)), None)
        return next(iter(enclosing), None)

    def _may_own(self, statement: Statement, name: str) -> bool:
        family, jobs = name.partition(".")[0], self._jobs[statement]
        if statement.kind == "simple":  # a macro, which may hold any number of statements
            return name in _OPENERS or any(known.startswith(f"{family}.") for known in jobs)
        is_open = name in _OPENERS or not jobs.isdisjoint(_OPENERS)
        return statement.kind in _KINDS[family] and is_open and name not in jobs

    def _enclosing(self, sources: list[Block]) -> list[Statement]:
        """The statements that hold the ends of all these blocks, innermost first."""
        chains = [list(last.outwards()) for last in self._last_statements(sources)]
        return [s for s in chains[0] if all(s in chain for chain in chains)] if chains else []

    def _last_statements(self, blocks: list[Block]) -> Iterator[Statement]:
        waiting, seen = list(blocks), set(blocks)
        while waiting:
            block = waiting.pop()
            if found := self._statements(block):
                yield found[-1]
            else:
                fresh = [source for source in self._before[block.name] if source not in seen]
                seen.update(fresh)
                waiting += fresh

    def _statements(self, block: Block) -> list[Statement]:
        return list(filter(None, map(self._listing.statement_of, block.instructions)))

    def _scope_left(self, block: Block) -> Statement | None:
        """A cleanup is located at a closing brace. Its owner is the statement with that body."""
        found = next(iter(self._statements(block)), None)
        parent = found.parent if found and found.kind == "block" else None
        return parent if parent and parent.kind not in ("block", "definition", "file") else found


@lru_cache(maxsize=16)
def owners(listing: SourceListing, function: Function) -> Owners:
    return Owners(listing, function)
