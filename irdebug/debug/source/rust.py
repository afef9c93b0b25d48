"""Rust's enums, slices, strings and common collections, as the program means them.

The layouts are read from debug information, by the names of fields that rustc's own
gdb_providers.py relies on. A type that lacks one of them is shown as a plain struct.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from irdebug.debug.source import types
from irdebug.debug.source.dwarf import Unavailable, load
from irdebug.debug.source.variables import Datum, SourceScope, in_memory
from irdebug.interp import Pointer, ones, plain
from irdebug.ir.debug_info import DINode
from irdebug.ir.types import I8, PTR, IntType

_MAX_WRAPPERS = 12
_UNWRITTEN = re.compile(r", alloc::alloc::Global|, std::[\w:]*RandomState|\b\w+::")
_SLICE = re.compile(r"(?:&|&mut |\*const |\*mut |alloc::boxed::Box<)(\[|str\b)")
_COUNTED = {"alloc::rc::Rc": "value", "alloc::sync::Arc": "data"}  # the field after the counts
_CELLS = {
    "core::cell::Cell": "value",
    "core::cell::RefCell": "value",
    "std::sync::poison::mutex::Mutex": "data",
}
_EMPTY_BUCKET = 0x80  # in a hash table's control byte


class Collection(NamedTuple):
    length: int
    at: Callable[[int], Datum]
    is_text: bool = False


def path(type_: DINode) -> str:
    """Such as `alloc::vec::Vec`."""
    names = [link.text("name") for link in types.stripped(type_).chain("scope")]
    return "::".join(reversed(names)).partition("<")[0]


def type_name(type_: DINode) -> str:
    """As people write it: with no paths, and no parameters that have their defaults."""
    links = list(takewhile(lambda link: types.tag(link) == "array_type", type_.chain("baseType")))
    name = _UNWRITTEN.sub("", types.as_c(links[-1]["baseType"] if links else type_))
    for link in reversed(links):
        name = f"[{name}; {''.join(part.text('count') for part in link['elements'].members)}]"
    return name


def fields(datum: Datum) -> Iterator[tuple[str, Datum]]:
    """Those of a tuple are numbered. Markers such as PhantomData are left out."""
    for member in types.members(types.stripped(datum.type)):
        if not path(member.type).startswith(("core::marker::", "alloc::alloc::Global")):
            part = replace(datum, type=member.type, offset=datum.offset + member.offset)
            yield member.name.removeprefix("__"), part


def _field(datum: Datum, *names: str) -> Datum:
    for name in names:
        datum = dict(fields(datum))[name]
    return datum


def _unwrapped(datum: Datum) -> Datum:
    """The number or pointer inside such wrappers as NonNull."""
    for _ in range(_MAX_WRAPPERS):
        datum = next(fields(datum), ("", datum))[1]
    return datum


def _number(scope: SourceScope, datum: Datum) -> int:
    datum = _unwrapped(datum)
    value = scope.read(datum, IntType(min(types.bits_of(datum.type), 128) or 8))
    if type(value) is not int:
        raise Unavailable("not made yet")
    return value


def _pointer(scope: SourceScope, datum: Datum) -> Pointer:
    pointer = plain(scope.read(_unwrapped(datum), PTR))
    if type(pointer) is not Pointer:
        raise Unavailable("not a valid pointer")
    return pointer


def _first_parameter(datum: Datum) -> DINode:
    return types.stripped(datum.type)["templateParams"].members[0]["type"]


def variant(scope: SourceScope, datum: Datum) -> Datum | None:
    """The variant that an enum holds, as a struct with its name; None for any other type."""
    members = types.stripped(datum.type)["elements"].members
    if not (choice := next((m for m in members if types.tag(m) == "variant_part"), None)):
        return None
    variants = choice["elements"].members
    chosen = [each for each in variants if "extraData" not in each.fields]
    if tag := choice["discriminator"]:
        at = replace(datum, type=tag["baseType"], offset=datum.offset + tag.number("offset"))
        value, mask = _number(scope, at), ones(min(types.bits_of(at.type), 128))
        chosen[:0] = (each for each in variants if _discriminant(each, mask) == value)
    if not chosen:
        raise Unavailable("not a variant")
    return replace(datum, type=chosen[0]["baseType"])


def _discriminant(variant: DINode, mask: int) -> int | None:
    number = variant.text("extraData").rpartition(" ")[2]
    return int(number) & mask if number.lstrip("-").isdigit() and len(number) < 50 else None


def held(scope: SourceScope, datum: Datum) -> Datum | None:
    """What an Rc, an Arc, a cell or a Mutex holds; None for any other type."""
    name = path(datum.type)
    with suppress(KeyError):
        if name in _CELLS:
            return _field(datum, _CELLS[name], "value")
        if name in _COUNTED and (pointer := _field(datum, "ptr", "pointer")).tag in types.POINTERS:
            counted = in_memory(types.stripped(pointer.type)["baseType"], _pointer(scope, pointer))
            return _field(counted, _COUNTED[name])
    return None


def collection(scope: SourceScope, datum: Datum) -> Collection | None:
    try:
        return _collection(scope, datum)
    except (KeyError, IndexError):  # the library has another layout
        return None


def _collection(scope: SourceScope, datum: Datum) -> Collection | None:
    match path(datum.type).split("::"):
        case ["alloc", "string", "String"]:
            return _vector(scope, _field(datum, "vec"))._replace(is_text=True)
        case ["alloc", "vec", "Vec"]:
            return _vector(scope, datum)
        case ["alloc", "collections", "vec_deque", "VecDeque"]:
            whole, head = _vector(scope, datum), _number(scope, _field(datum, "head"))
            room = _number(scope, _field(datum, "buf", "inner", "cap")) or 1
            return whole._replace(at=lambda index: whole.at((head + index) % room))
        case ["std", "collections", "hash", "map", "HashMap"]:
            return _table(scope, _field(datum, "base", "table"))
        case ["std", "collections", "hash", "set", "HashSet"]:
            pairs = _table(scope, _field(datum, "base", "map", "table"))
            return pairs._replace(at=lambda index: _field(pairs.at(index), "0"))
    if not (found := _SLICE.match(types.stripped(datum.type).text("name"))):
        return None
    start, length = _field(datum, "data_ptr"), _field(datum, "length")
    element = _run(types.stripped(start.type)["baseType"], _pointer(scope, start))
    return Collection(_number(scope, length), element, found[1] == "str")


def _run(type_: DINode, start: Pointer) -> Callable[[int], Datum]:
    return lambda index: in_memory(type_, start + index * types.bits_of(type_) // 8)


def _vector(scope: SourceScope, datum: Datum) -> Collection:
    length = _number(scope, _field(datum, "len"))
    start = _pointer(scope, _field(datum, "buf", "inner", "ptr"))
    return Collection(length, _run(_first_parameter(datum), start))


def _table(scope: SourceScope, table: Datum) -> Collection:
    """Its buckets lie below its control bytes, the first one highest."""
    inner = _field(table, "table")
    last, control = _number(scope, _field(inner, "bucket_mask")), _field(inner, "ctrl")
    start = _pointer(scope, control)
    controls = (load(scope.machine, start + index, I8) for index in range(last + 1))
    full = (i for i, byte in enumerate(controls) if type(byte) is int and byte < _EMPTY_BUCKET)
    bucket, found = _run(_first_parameter(table), start), list[int]()

    def element(index: int) -> Datum:
        while len(found) <= index:  # a large table is searched only as far as it is shown
            if (at := next(full, None)) is None:
                raise Unavailable("being changed")
            found.append(at)
        return bucket(-1 - found[index])

    return Collection(_number(scope, _field(inner, "items")), element)


def text(scope: SourceScope, string: Collection, most: int) -> str:
    """Its first bytes, decoded."""
    codes = [_number(scope, string.at(index)) for index in range(min(string.length, most))]
    return bytes(code & 0xFF for code in codes).decode(errors="replace")


def parts(scope: SourceScope, datum: Datum) -> Iterator[tuple[str, Datum]]:
    """Of a struct, tuple or enum."""
    if found := collection(scope, datum):
        return ((f"[{index}]", found.at(index)) for index in range(found.length))
    if inner := held(scope, datum):
        return iter([("0", inner)])
    return fields(variant(scope, datum) or datum)
