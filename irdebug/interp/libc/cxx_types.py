"""C++ types at run time: reading a `std::type_info`, which handlers catch it, and dynamic_cast.

The layouts are those of <cxxabi.h>, and the rules those of [except.handle] and
[expr.dynamic.cast].
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from irdebug.demangle import demangle
from irdebug.interp import Machine, MemoryObject, Unsupported
from irdebug.interp.checks.access import load_defined
from irdebug.interp.libc.calling import c_function, library_object
from irdebug.interp.registry import VariableModel, variable_matcher
from irdebug.interp.values import NULL, Pointer, signed
from irdebug.ir import DataLayout
from irdebug.ir.types import PTR, IntType

_FUNDAMENTAL = re.compile(r"_ZTI(PK?)?([a-jl-ostv-y]|D[defhinsu]|DF16[_b])")
_VTABLE = re.compile(r"_ZTVN10__cxxabiv1\d+__(\w+)_type_infoE")
_VTABLE_SLOTS = 11  # no class in <cxxabi.h> has more
_CONST, _QUALIFIERS, _FUNCTION_PROMISES = 0x1, 0x7, 0x60
_VIRTUAL, _PUBLIC, _OFFSET_SHIFT = 0x1, 0x2, 8

# The classes that the language itself throws, and their bases, by mangled name.
EXCEPTION = "St9exception"
LANGUAGE_CLASSES = {
    EXCEPTION: "",
    "St8bad_cast": EXCEPTION,
    "St10bad_typeid": EXCEPTION,
    "St9bad_alloc": EXCEPTION,
    "St20bad_array_new_length": "St9bad_alloc",
}


class Base(NamedTuple):
    type: "CxxType"
    offset: int  # of a virtual base, where the vtable holds the offset
    virtual: bool = False
    public: bool = True


@dataclass(frozen=True)
class CxxType:
    """Two are equal if their type_infos have one symbol."""

    symbol: str
    kind: str = field(default="class", compare=False)  # as in __KIND_type_info
    bases: tuple[Base, ...] | None = field(default=(), compare=False)  # None if unknown
    flags: int = field(default=0, compare=False)  # of a pointer: how its pointee is qualified
    pointee: "CxxType | None" = field(default=None, compare=False)
    owner: "CxxType | None" = field(default=None, compare=False)  # of a pointer to member

    @property
    def name(self) -> str:
        readable = demangle(self.symbol.partition(".")[0])
        is_mangled = readable.startswith("typeinfo for ")
        return readable.removeprefix("typeinfo for ") if is_mangled else f"@{self.symbol}"


_VOID, _NULLPTR = CxxType("_ZTIv"), CxxType("_ZTIDn")


# Reading a type_info


def type_at(machine: Machine, pointer: Pointer) -> CxxType:
    pointer = machine.memory.resolve(pointer)
    return _read_type(machine.layout, pointer.object, pointer.offset)


def type_named(symbol: str) -> CxxType:
    """For a type_info that is only declared, or that is a bare tag in handwritten IR."""
    if found := _FUNDAMENTAL.fullmatch(symbol):
        if not found[1]:
            return CxxType(symbol, "fundamental")
        flags = _CONST if found[1] == "PK" else 0
        return CxxType(symbol, "pointer", flags=flags, pointee=type_named(f"_ZTI{found[2]}"))
    if not symbol.startswith("_ZTI"):
        return CxxType(symbol)
    base = LANGUAGE_CLASSES.get(symbol.removeprefix("_ZTI"))
    if base is None:
        return CxxType(symbol, bases=None)
    return CxxType(symbol, bases=(Base(type_named(f"_ZTI{base}"), 0),) if base else ())


@lru_cache(maxsize=256)
def _read_type(layout: DataLayout, source: MemoryObject, start: int) -> CxxType:
    """A type_info is constant, so it is looked at once and not loaded."""
    word = layout.size(PTR)
    symbol = source.name.removeprefix("@") + (f"+{start}" if start else "")
    pointers = source.pointers_overlapping(0, source.size)

    def linked(offset: int) -> CxxType:
        if not (found := pointers.get(start + offset)):
            raise Unsupported(f"the incomplete type_info @{symbol}")
        return _read_type(layout, found.object, found.offset)

    def number(offset: int, size: int) -> int:
        data = source.read_bytes(start + offset, size)
        return int.from_bytes(data, layout.byte_order, signed=True)

    def base(offset: int) -> Base:
        bits = number(offset + word, word)
        virtual, public = bool(bits & _VIRTUAL), bool(bits & _PUBLIC)
        return Base(linked(offset), bits >> _OFFSET_SHIFT, virtual, public)

    if not (start in pointers and (vtable := _VTABLE.fullmatch(pointers[start].object.name[1:]))):
        return type_named(symbol)
    kind, own = vtable[1], 2 * word  # its own fields follow the vtable pointer and the name
    if kind == "si_class":
        return CxxType(symbol, bases=(Base(linked(own), 0),))
    if kind == "vmi_class":
        places = (own + 8 + 2 * word * index for index in range(number(own + 4, 4)))
        return CxxType(symbol, bases=tuple(map(base, places)))
    if not kind.startswith("pointer"):
        return CxxType(symbol, kind)
    pointer = CxxType(symbol, kind, flags=number(own, 4), pointee=linked(own + word))
    return pointer if kind == "pointer" else replace(pointer, owner=linked(own + 2 * word))


def declared_type_info(symbol: str) -> VariableModel:
    """It holds its own name, which is all that a program reads of it."""
    name = symbol.removeprefix("_ZTI").encode() + b"\0"

    def fill(machine: Machine, target: MemoryObject) -> None:
        word = machine.layout.size(PTR)
        target.write_undef(0, word)
        machine.program.codec(PTR).write(machine, target, word, Pointer(target, 2 * word))
        target.write_bytes(2 * word, name)

    return VariableModel(lambda layout: 2 * layout.size(PTR) + len(name), fill)


@variable_matcher
def _supplied(symbol: str) -> VariableModel | None:
    if _VTABLE.fullmatch(symbol):  # it is recognised by its name, and never called through
        return VariableModel(
            lambda layout: _VTABLE_SLOTS * layout.size(PTR),
            lambda _machine, target: target.write_undef(0, target.size),
        )
    is_known = _FUNDAMENTAL.fullmatch(symbol) or symbol.removeprefix("_ZTI") in LANGUAGE_CLASSES
    return declared_type_info(symbol) if is_known and symbol.startswith("_ZTI") else None


# Base classes


class _Part(NamedTuple):
    """An object, or one of its base class subobjects."""

    type: CxxType
    address: Pointer  # stays null in a null object
    public: bool = True  # by this path
    place: tuple[str, int] = ("", 0)  # the virtual base that it lies in, and its offset there


def _word_in_vtable(machine: Machine, address: Pointer, offset: int) -> int:
    bits = machine.layout.pointer_bits()
    entry = vtable_of(machine, address) + offset
    return signed(load_defined(machine, entry, IntType(bits), "an offset in a vtable"), bits)


def vtable_of(machine: Machine, address: Pointer) -> Pointer:
    vtable: Pointer = load_defined(machine, address, PTR, "the vtable pointer")
    return vtable


def _parts(machine: Machine, whole: _Part) -> Iterator[_Part]:
    """Itself, and each base by each path that leads to it."""
    yield whole
    if whole.type.bases is None:
        raise Unsupported(f"the class {whole.type.name}, whose type_info is only declared,")
    for base in whole.type.bases:
        address, (within, offset) = whole.address, whole.place
        place = (base.type.symbol, 0) if base.virtual else (within, offset + base.offset)
        if not address.is_null:
            address += (
                _word_in_vtable(machine, address, base.offset) if base.virtual else base.offset
            )
        yield from _parts(machine, _Part(base.type, address, whole.public and base.public, place))


def as_base(machine: Machine, type_: CxxType, address: Pointer, wanted: CxxType) -> Pointer | None:
    """The object as `wanted`, if that is its class or a public and unambiguous base."""
    if type_ == wanted:
        return address
    if not type_.kind == wanted.kind == "class":
        return None
    found = [part for part in _parts(machine, _Part(type_, address)) if part.type == wanted]
    if len({part.place for part in found}) > 1:
        return None
    return next((part.address for part in found if part.public), None)


@c_function("ptr __dynamic_cast(ptr, ptr, ptr, int)")
def dynamic_cast(
    machine: Machine, address: Pointer, source_info: Pointer, target_info: Pointer, _hint: int
) -> Pointer:
    source, target = type_at(machine, source_info), type_at(machine, target_info)
    word = machine.layout.size(PTR)
    whole_info = load_defined(machine, vtable_of(machine, address) + -word, PTR, "the type_info")
    if whole_info.is_null:
        raise Unsupported("dynamic_cast of an object whose class was compiled without RTTI")
    start = address + _word_in_vtable(machine, address, -2 * word)
    whole = _Part(type_at(machine, whole_info), start)

    def paths_to_source(outer: _Part) -> list[bool]:
        parts = _parts(machine, outer._replace(public=True))
        return [p.public for p in parts if p.type == source and p.address.offset == address.offset]

    targets = {part.place: part for part in _parts(machine, whole) if part.type == target}
    derived = [(part, paths) for part in targets.values() if (paths := paths_to_source(part))]
    if len(derived) == 1 and any(derived[0][1]):
        return derived[0][0].address
    across = any(paths_to_source(whole)) and as_base(machine, whole.type, start, target)
    return across or NULL


# Handlers


def caught_as(
    machine: Machine, type_: CxxType, thrown: Pointer, handler: CxxType
) -> Pointer | None:
    """What a handler gets, if it matches: the object's address, but the value of a pointer."""
    if not handler.pointee:
        return as_base(machine, type_, thrown, handler)
    if handler.owner:
        if type_ == _NULLPTR:
            return _null_member(machine, handler.pointee)
        return thrown if _converts(type_, handler) else None
    if type_ == _NULLPTR:
        return NULL
    if type_.kind != "pointer" or not _keeps_qualifiers(type_, handler):
        return None
    assert type_.pointee
    value = thrown_pointer(machine, thrown)
    if _converts(type_, handler) or (handler.pointee == _VOID and type_.pointee.kind != "function"):
        return value
    return as_base(machine, type_.pointee, value, handler.pointee)


def thrown_pointer(machine: Machine, thrown: Pointer) -> Pointer:
    value: Pointer = load_defined(machine, thrown, PTR, "the thrown pointer")
    return value


def _keeps_qualifiers(source: CxxType, target: CxxType) -> bool:
    """A conversion may add const or volatile, and may drop noexcept."""
    lost, gained = source.flags & ~target.flags, target.flags & ~source.flags
    return not (lost & _QUALIFIERS or gained & _FUNCTION_PROMISES)


def _converts(source: CxxType, target: CxxType) -> bool:
    """Whether one pointer type becomes the other by a change of qualifiers alone."""
    if not (source.pointee and target.pointee and source.owner == target.owner):
        return False
    if not _keeps_qualifiers(source, target):
        return False
    if source.pointee == target.pointee:
        return True
    # Further down, const may be added only under const, and noexcept must stay.
    changed = (source.pointee.flags ^ target.pointee.flags) & _FUNCTION_PROMISES
    return bool(target.flags & _CONST) and not changed and _converts(source.pointee, target.pointee)


def _null_member(machine: Machine, member: CxxType) -> Pointer:
    """A null pointer to a data member is -1, and one to a member function is all zero."""
    word = machine.layout.size(PTR)
    if member.kind == "function":
        return library_object(machine, "null member function", lambda: bytes(2 * word))
    return library_object(machine, "null data member", lambda: b"\xff" * word)
