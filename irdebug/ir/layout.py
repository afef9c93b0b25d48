"""Sizes, alignments and field offsets under a module's `target datalayout`."""

from dataclasses import dataclass
from typing import Literal

from irdebug.errors import InputError
from irdebug.ir.types import (
    ArrayType,
    FloatType,
    IntType,
    PointerType,
    StructType,
    Type,
    VectorType,
)

# What LLVM assumes where a layout is silent.
_DEFAULTS = "e-p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-a:0"
_NAMED_BARRIER = 'target("amdgcn.named.barrier"'


class UnsizedType(InputError):
    """The size of a type that has none was asked for."""


@dataclass(frozen=True, slots=True)
class _PointerSpec:
    bits: int
    alignment: int
    index_bits: int


@dataclass(frozen=True, slots=True)
class StructLayout:
    offsets: tuple[int, ...]
    size: int
    alignment: int


def align_up(number: int, alignment: int) -> int:
    return -(-number // alignment) * alignment


class DataLayout:
    """All results are in bytes unless their name says bits. Alignments are the ABI's."""

    def __init__(self, text: str = "", vscale: int = 1) -> None:
        self.text = text
        self.vscale = vscale
        self.byte_order: Literal["little", "big"] = "little"
        self.alloca_address_space = 0
        self._pointers: dict[int, _PointerSpec] = {}
        self._alignments: dict[str, dict[int, int]] = {kind: {} for kind in "ifva"}
        self._structs: dict[StructType, StructLayout] = {}
        for spec in f"{_DEFAULTS}-{text}".split("-"):
            if spec:
                self._read(spec)

    def _read(self, spec: str) -> None:
        kind, (first, *rest) = spec[0], spec[1:].split(":")
        if kind in "eE":
            self.byte_order = "little" if kind == "e" else "big"
        elif kind == "A":
            self.alloca_address_space = int(first)
        elif kind == "p":
            space = int(first.lstrip("eu").partition("(")[0] or 0)
            bits, alignment, *more = map(int, rest)
            index_bits = more[1] if len(more) > 1 else bits
            self._pointers[space] = _PointerSpec(bits, alignment // 8, index_bits)
        elif kind in self._alignments:
            self._alignments[kind][int(first or 0)] = max(int(rest[0]) // 8, 1)

    def _pointer(self, address_space: int) -> _PointerSpec:
        return self._pointers.get(address_space) or self._pointers[0]

    def pointer_bits(self, address_space: int = 0) -> int:
        return self._pointer(address_space).bits

    def index_bits(self, address_space: int = 0) -> int:
        return self._pointer(address_space).index_bits

    def lanes(self, vector: VectorType) -> int:
        return vector.count * (self.vscale if vector.scalable else 1)

    def bits(self, type_: Type) -> int:
        """The bits in a value of the type."""
        match type_:
            case IntType() | FloatType():
                return type_.bits
            case PointerType():
                return self.pointer_bits(type_.address_space)
            case VectorType():
                return self.lanes(type_) * self.bits(type_.element)
            case ArrayType():
                return type_.count * self.size(type_.element) * 8
            case StructType():
                return self.struct(type_).size * 8
        if str(type_).startswith(_NAMED_BARRIER):
            return 128
        raise UnsizedType(f"The type {type_} has no known size.")

    def store_size(self, type_: Type) -> int:
        """The bytes that a load or store touches."""
        return (self.bits(type_) + 7) // 8

    def size(self, type_: Type) -> int:
        """The distance between two elements of an array of the type."""
        if isinstance(type_, VectorType) and type_.scalable:
            return self.size(VectorType(type_.count, type_.element)) * self.vscale
        if isinstance(type_, ArrayType):
            return type_.count * self.size(type_.element)
        return align_up(self.store_size(type_), self.alignment(type_))

    def alignment(self, type_: Type) -> int:
        match type_:
            case IntType():
                known = self._alignments["i"]
                return known[min((b for b in known if b >= type_.bits), default=max(known))]
            case PointerType():
                return self._pointer(type_.address_space).alignment
            case ArrayType():
                return self.alignment(type_.element)
            case StructType():
                least = 1 if type_.packed else self._alignments["a"][0]
                return max(self.struct(type_).alignment, least)
            case VectorType():
                bits, known = type_.count * self.bits(type_.element), self._alignments["v"]
            case _:
                bits, known = self.bits(type_), self._alignments["f"]
        natural = 1 << max((bits + 7) // 8 - 1, 0).bit_length()
        return known.get(bits) or natural

    def struct(self, type_: StructType) -> StructLayout:
        if type_ not in self._structs:
            offsets, end, strictest = [], 0, 1
            for field in type_.fields:
                alignment = 1 if type_.packed else self.alignment(field)
                offsets.append(align_up(end, alignment))
                end = offsets[-1] + self.size(field)
                strictest = max(strictest, alignment)
            self._structs[type_] = StructLayout(tuple(offsets), align_up(end, strictest), strictest)
        return self._structs[type_]
