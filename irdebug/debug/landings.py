"""Where a move may end while library code is passed over."""

from dataclasses import dataclass
from functools import cache, lru_cache

from irdebug.debug.source.listing import predecessors
from irdebug.interp.traps import Places
from irdebug.ir import Instruction, Module
from irdebug.ir.debug_info import debug_info
from irdebug.ir.library_code import Author, library_code


class Landings:
    """Each instruction of the user's. An inlined library function counts as its call would:
    only where control enters it.

    This depends on no run, so that stepping stops at the same places in both directions.
    """

    def __init__(self, module: Module) -> None:
        self._module, self._code = module, library_code(module)
        self._has, self._predecessors = cache(self._decide), cache(predecessors)

    def __contains__(self, instruction: object) -> bool:
        return isinstance(instruction, Instruction) and self._has(instruction)

    def _decide(self, instruction: Instruction) -> bool:
        author = self._code.author(instruction)
        if author is not Author.INLINED:
            return author is Author.USER
        function = self._module.function_of(instruction)
        if instruction is function.block_named[instruction.block].instructions[0]:
            blocks = self._predecessors(function)[instruction.block]
            before = [block.instructions[-1] for block in blocks]
        else:
            before = [function.instructions[instruction.index - 1]]
        nearest = debug_info(self._module).nearest
        calls = {self._code.users_location(nearest(found)) for found in (instruction, *before)}
        return len(calls) > 1 or not before or before[0].opcode == "alloca"


@lru_cache(maxsize=4)
def landings(module: Module) -> Landings:
    return Landings(module)


@dataclass(frozen=True)
class Either:
    """The union of two sets of instructions, which need not be listed."""

    first: Places
    second: Places

    def __contains__(self, instruction: object) -> bool:
        return instruction in self.first or instruction in self.second
