"""A module beside its source: which statement each instruction belongs to, and the reverse."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property, lru_cache

from irdebug.debug.source.files import SourceText, find_text
from irdebug.debug.source.outline import JUMPS, Statement
from irdebug.ir import Block, Function, Instruction, Module
from irdebug.ir.debug_info import Location, SourceFile, debug_info


def predecessors(function: Function) -> Mapping[str, list[Block]]:
    found: dict[str, list[Block]] = {block.name: [] for block in function.blocks}
    for block in function.blocks:
        for successor in dict.fromkeys(block.successors):
            found[successor].append(block)
    return found


def _is_misplaced(instruction: Instruction) -> bool:
    """clang gives the test of a case range the source location of whatever it emitted last."""
    return instruction.block.startswith("sw.caserange")


class SourceListing:
    def __init__(self, module: Module, on_disk: bool) -> None:
        self.module, self.info = module, debug_info(module)
        self._on_disk = on_disk
        self._texts: dict[SourceFile, SourceText | None] = {}
        self._starts: dict[Function, frozenset[Instruction]] = {}

    def text(self, file: SourceFile) -> SourceText | None:
        if file not in self._texts:
            self._texts[file] = find_text(self.module, file, on_disk=self._on_disk)
        return self._texts[file]

    def statement(self, location: Location) -> Statement | None:
        text = self.text(location.file)
        return text.outline.at((location.line, location.column)) if text else None

    def statement_of(self, instruction: Instruction) -> Statement | None:
        if _is_misplaced(instruction):
            return None
        # The branch that closes a do loop is located in the body, but its !llvm.loop is right.
        loop = self.info.node(instruction.metadata.get("llvm.loop", "")).members
        starts = (self.info.place(node) for node in loop if node.kind == "DILocation")
        own = self.info.location(instruction)
        start = next(starts, None)
        location = start if own and start and start.inlined_at is own.inlined_at else own
        return self.statement(location) if location else None

    @cached_property
    def by_line(self) -> Mapping[SourceFile, Mapping[int, list[Instruction]]]:
        """The instructions of each source line. This reads the whole module."""
        found: dict[SourceFile, dict[int, list[Instruction]]] = defaultdict(dict)
        for function in self.module.defined_functions:
            for instruction in function.instructions:
                if location := self.info.location(instruction):
                    found[location.file].setdefault(location.line, []).append(instruction)
        return dict(found)

    def instructions_of(self, file: SourceFile, statement: Statement) -> list[Instruction]:
        """Those of the statement and of all inside it."""
        lines = self.by_line.get(file, {})
        on_lines = (
            i for n in range(statement.start[0], statement.end[0] + 1) for i in lines.get(n, ())
        )
        inside = [
            instruction
            for instruction in on_lines
            if (at := self.info.location(instruction)) and statement.contains((at.line, at.column))
        ]
        return sorted(inside, key=lambda instruction: instruction.line)

    # Where stepping stops

    def starts(self, function: Function) -> frozenset[Instruction]:
        """Where control can pass from one statement into another.

        This depends on no run, so that stepping stops at the same places in both directions.
        """
        if function not in self._starts:
            self._starts[function] = frozenset(self._find_starts(function))
        return self._starts[function]

    def _find_starts(self, function: Function) -> Iterator[Instruction]:
        steps = {
            block.name: [(i, step) for i in block.instructions if (step := self._step_of(i))]
            for block in function.blocks
        }
        before = predecessors(function)

        def arriving(name: str) -> set[Hashable]:
            """The statements that can have run last when the block is entered."""
            found: set[Hashable] = set()
            waiting, seen = [name], {name}
            while waiting:
                sources = before[waiting.pop()]
                if not sources:
                    found.add(None)  # the function has just been entered
                found.update(steps[block.name][-1][1] for block in sources if steps[block.name])
                # A loop whose body is one statement starts that statement again.
                jumps = (block.instructions[-1] for block in sources)
                found.update(self._step_at(jump) for jump in jumps if "llvm.loop" in jump.metadata)
                fresh = {block.name for block in sources if not steps[block.name]} - seen
                seen |= fresh
                waiting += fresh
            return found

        for block in function.blocks:
            last = arriving(block.name) if steps[block.name] else set()
            for instruction, step in steps[block.name]:
                if last != {step}:
                    yield instruction
                last = {step}

    def _step_of(self, instruction: Instruction) -> Hashable:
        """Like `_step_at`, but None for the glue that clang puts between statements."""
        location = self.info.location(instruction)
        is_marker = instruction.opcode in ("phi", "alloca") or "@llvm.lifetime." in instruction.text
        if not location or is_marker or _is_misplaced(instruction):
            return None
        statement = self.statement_of(instruction)
        is_jump = instruction.opcode == "br" and len(instruction.labels) == 1
        if statement and is_jump and statement.kind not in JUMPS:
            return None
        return self._step_at(instruction)

    def _step_at(self, instruction: Instruction) -> Hashable:
        """What one source step covers: a statement or, if its text is missing, a line."""
        at = self.info.location(instruction)
        return at and (self.statement_of(instruction) or (at.file, at.line), at.inlined_at)

    def stops_on(self, file: SourceFile, line: int) -> list[Instruction]:
        """Where a breakpoint on a source line stops: at the start of its first statement."""
        here = self.by_line.get(file, {}).get(line, [])
        text = self.text(file)
        begun = [s for s in text.outline.on_line(line) if s.start[0] == line] if text else []
        for statement in begun:
            if statement.kind not in ("definition", "block", "do"):
                inside = self.instructions_of(file, statement)
                if own := [i for i in inside if self._begins(i, statement)]:
                    return own
        return [i for i in here if i in self.starts(self.module.functions[i.function])]

    def _begins(self, instruction: Instruction, statement: Statement) -> bool:
        starts = self.starts(self.module.functions[instruction.function])
        return instruction in starts and self.statement_of(instruction) is statement


@lru_cache(maxsize=4)
def listing(module: Module, on_disk: bool) -> SourceListing:
    return SourceListing(module, on_disk)


def prepared_listing(module: Module, on_disk: bool) -> SourceListing:
    """The listing with its slow parts already computed, so that a thread can do the waiting."""
    found = listing(module, on_disk)
    for function in module.defined_functions if found.by_line else ():
        found.starts(function)
    return found
