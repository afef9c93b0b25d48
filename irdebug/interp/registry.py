"""How instructions, intrinsics and library functions are registered.

A builder is called once for each place that uses it, and returns the handler for that place.
A handler takes the machine and the operands' values, and returns the result.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, TypeVar

from irdebug.interp.values import Value
from irdebug.ir.layout import DataLayout
from irdebug.ir.model import Instruction
from irdebug.ir.module import Function, Module
from irdebug.ir.operands import Zero
from irdebug.ir.types import Type

if TYPE_CHECKING:
    from irdebug.interp.program import LoadedProgram

Handler = Callable[..., Value]


@dataclass(frozen=True)
class Site:
    """One instruction of a program, as its builder sees it."""

    instruction: Instruction
    program: "LoadedProgram"
    callee: str = ""  # the full name of the intrinsic or library function being built

    @property
    def module(self) -> Module:
        """The user's, or the library that the instruction is in."""
        return self.program.module.owner(self.instruction.line)

    @property
    def function(self) -> Function:
        return self.module.functions[self.instruction.function]

    @property
    def layout(self) -> DataLayout:
        return self.program.layout

    @property
    def type(self) -> Type:
        return self.instruction.type

    @property
    def flags(self) -> frozenset[str]:
        return self.instruction.flags

    def operand_type(self, index: int = 0) -> Type:
        return self.instruction.operands[index].type

    def lane_bits(self, index: int = 0) -> int:
        """The width of an operand, or of one of its lanes."""
        return self.layout.bits(self.operand_type(index).scalar)


Builder = Callable[[Site], Handler]
B = TypeVar("B", bound=Builder)

_TYPE_SUFFIX = re.compile(r"\.((nx)?v\d|a\d|[ifp]\d|bf16|ppcf128|sl?_)\w*$")
_instructions: dict[str, Builder] = {}
_externals: dict[str, Builder] = {}
_external_matchers: list[Callable[[str], Builder | None]] = []


def _registrar(table: dict[str, Builder], names: tuple[str, ...]) -> Callable[[B], B]:
    def register(builder: B) -> B:
        if taken := table.keys() & names:
            raise ValueError(f"{', '.join(sorted(taken))} is defined twice")
        table.update(dict.fromkeys(names, builder))
        return builder

    return register


def instruction(*opcodes: str) -> Callable[[B], B]:
    return _registrar(_instructions, opcodes)


def external(*names: str) -> Callable[[B], B]:
    """A function that modules only declare. Name an intrinsic without its type suffixes."""
    return _registrar(_externals, names)


def external_matcher(match: Callable[[str], Builder | None]) -> None:
    """For functions that no list can name, such as those with mangled names."""
    _external_matchers.append(match)


@cache
def _import_all(package: str) -> None:
    for found in iter_modules(import_module(package).__path__):
        import_module(f"{package}.{found.name}")


def find_instruction(opcode: str) -> Builder | None:
    _import_all("irdebug.interp.ops")
    return _instructions.get(opcode)


def without_types(intrinsic: str) -> str:
    while _TYPE_SUFFIX.search(intrinsic):
        intrinsic = intrinsic.rpartition(".")[0]
    return intrinsic


def find_external(name: str) -> Builder | None:
    intrinsic = name.startswith("llvm.")
    _import_all("irdebug.interp.intrinsics" if intrinsic else "irdebug.interp.libc")
    stem = name
    while intrinsic and stem not in _externals and _TYPE_SUFFIX.search(stem):
        stem = stem.rpartition(".")[0]
    if stem in _externals:
        return _externals[stem]
    return next(filter(None, (match(name) for match in _external_matchers)), None)


def borrowed(site: Site, name: str, result: Type, *operands: Type, predicate: str = "") -> Handler:
    """The handler of another instruction or intrinsic, as one part of the one at `site`."""
    build = find_external(name) if name.startswith("llvm.") else find_instruction(name)
    assert build, name
    stand_in = replace(
        site.instruction,
        opcode=name,
        type=result,
        operands=tuple(map(Zero, operands)),
        predicate=predicate,
    )
    return build(Site(stand_in, site.program, name))
