"""Accesses to the memory that work-items share."""

import re
from functools import lru_cache
from typing import NamedTuple

from irdebug.ir import GlobalRef, Instruction

_ORDERINGS = frozenset({"unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"})
_ATOMIC_BUILTIN = re.compile(r"_Z\d+atom(ic)?_(?!init)")


class Touch(NamedTuple):
    item: int
    step: int
    instruction: Instruction
    address: int  # as a generic pointer has it
    size: int
    write: bool

    @property
    def end(self) -> int:
        return self.address + self.size

    @property
    def verb(self) -> str:
        verb = "writes" if self.write else "reads"
        return f"atomically {verb}" if is_atomic(self.instruction) else verb


@lru_cache(maxsize=4096)
def is_atomic(instruction: Instruction) -> bool:
    if isinstance(instruction.callee, GlobalRef):
        return bool(_ATOMIC_BUILTIN.match(instruction.callee.name))
    return not _ORDERINGS.isdisjoint(instruction.flags)


def acquires(flags: frozenset[str]) -> bool:
    return not flags.isdisjoint(("acquire", "acq_rel", "seq_cst"))


def releases(flags: frozenset[str]) -> bool:
    return not flags.isdisjoint(("release", "acq_rel", "seq_cst"))
