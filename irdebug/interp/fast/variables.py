"""How generated code holds a value, and how one passes to and from the stepper.

A local that would be poison, drawn, NaN or not yet defined is simply unbound, so Python itself
stops the first instruction that uses it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from irdebug.interp.memory.objects import NOWHERE
from irdebug.interp.values import Pointer, Value, ones
from irdebug.ir.types import DOUBLE, FLOAT, IntType, PointerType, Type

Scope = Mapping[str, Any]
Parts = tuple[Any, ...]
_WIDEST_INTEGER = 256


def literal(number: int) -> str:
    return f"({number})" if number < 0 else str(number)


def full_range(bits: int) -> tuple[int, int]:
    return (0, 1) if bits == 1 else (-1 << bits - 1, ones(bits - 1))


@dataclass(frozen=True)
class _OneLocal:
    code: str  # a name, or a literal

    @property
    def parts(self) -> str:
        return self.code

    boxed = parts


@dataclass(frozen=True)
class Int(_OneLocal):
    """Held signed, except that an i1 is 0 or 1. It is known to lie from `low` to `high`."""

    bits: int
    low: int
    high: int

    @property
    def unsigned(self) -> str:
        if self.low >= 0:
            return self.code
        if self.low == self.high:
            return literal(self.low & ones(self.bits))
        return f"({self.code} if {self.code} >= 0 else {self.code} + {1 << self.bits})"

    @property
    def unsigned_range(self) -> tuple[int, int]:
        if self.low < 0 <= self.high:
            return 0, ones(self.bits)
        return self.low & ones(self.bits), self.high & ones(self.bits)

    @property
    def boxed(self) -> str:
        return self.unsigned

    def unbox(self, value: Value) -> Parts | None:
        if type(value) is not int:
            return None
        if self.bits > 1 and value >> self.bits - 1:
            value -= 1 << self.bits
        return (value,)


@dataclass(frozen=True)
class Real(_OneLocal):
    """A float or a double. Never NaN."""

    def unbox(self, value: Value) -> Parts | None:
        return (value,) if type(value) is float and value == value else None


@dataclass(frozen=True)
class Ptr:
    """Null, or an offset from a real object."""

    object: str
    offset: str
    alignment: int = 1  # known to divide the address
    inside: bool = False  # known to be in bounds, or one past the end
    size: int | None = None  # known where `object` always names the same global or alloca
    always_live: bool = False

    @property
    def parts(self) -> str:
        return f"{self.object}, {self.offset}"

    @property
    def boxed(self) -> str:
        return f"Pointer({self.parts})"

    @property
    def address(self) -> str:
        return f"{self.object}.base" + ("" if self.offset == "0" else f" + {self.offset}")

    def unbox(self, value: Value) -> Parts | None:
        if type(value) is not Pointer:
            return None
        target, offset = value.object, value.offset
        if target.id < 0 and (offset or target is not NOWHERE):
            return None
        return None if self.inside and not 0 <= offset <= target.size else (target, offset)


@dataclass(frozen=True)
class Boxed(_OneLocal):
    """Any other value, as the stepper holds it. Only the stepper's handlers look inside."""

    fresh: bool = False  # only a handler may copy it, as with a tainted constant

    def unbox(self, value: Value) -> Parts | None:
        return None if value is None else (value,)


Variable = Int | Real | Ptr | Boxed


class Boxer:
    """Gives the stepper's form of each variable that is bound."""

    def __init__(self, variables: Mapping[int, Variable], namespace: Scope) -> None:
        pairs = variables.items()
        self._integers = [(s, v.code, ones(v.bits)) for s, v in pairs if isinstance(v, Int)]
        self._others = [(s, v.code) for s, v in pairs if isinstance(v, Real | Boxed)]
        self._pointers = [
            (s, v.object, namespace.get(v.object), v.offset) for s, v in pairs if isinstance(v, Ptr)
        ]

    def box(self, scope: Scope, into: list[Value] | dict[int, Value]) -> None:
        for slot, name, mask in self._integers:
            if name in scope:
                into[slot] = scope[name] & mask
        for slot, name in self._others:
            if name in scope:
                into[slot] = scope[name]
        for slot, name, fixed, offset in self._pointers:
            if target := fixed or scope.get(name):
                if offset == "0":
                    into[slot] = Pointer(target)
                elif offset in scope:
                    into[slot] = Pointer(target, scope[offset])


def variable_for(type_: Type, suffix: str) -> Variable:
    """Locals for a value of which only the type is known."""
    if isinstance(type_, IntType) and type_.bits <= _WIDEST_INTEGER:
        return Int(f"v{suffix}", type_.bits, *full_range(type_.bits))
    if isinstance(type_, PointerType):
        return Ptr(f"o{suffix}", f"f{suffix}")
    return Real(f"v{suffix}") if type_ in (FLOAT, DOUBLE) else Boxed(f"v{suffix}")
