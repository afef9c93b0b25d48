"""The elements of a C++ vector or string, found by the names of its members."""

from collections.abc import Iterator
from typing import NamedTuple

from irdebug.debug.source import types
from irdebug.debug.source.data import parts, scalar, string_of
from irdebug.debug.source.variables import Datum, SourceScope, in_memory
from irdebug.interp import Pointer, Value
from irdebug.ir.debug_info import DINode
from irdebug.ir.types import I8, PTR

# The path to the first element's address, and to the end or the length.
_SHAPES = (
    ("_M_impl._M_start", "_M_impl._M_finish"),  # libstdc++'s vector
    ("_M_dataplus", "_M_string_length"),  # and its string
    ("__begin_", "__end_"),  # libc++'s vector
    ("__rep_.__l.__data_", "__rep_.__l.__size_"),  # and its string, when that is long
)


class Elements(NamedTuple):
    type: DINode
    first: Pointer
    length: int
    is_text: bool

    def at(self, index: int) -> Datum:
        return in_memory(self.type, self.first + index * types.bits_of(self.type) // 8)

    def named(self) -> Iterator[tuple[str, Datum]]:
        return ((f"[{index}]", self.at(index)) for index in range(self.length))

    def text(self, scope: SourceScope) -> str:
        """In quotes; "" unless it is a string, and all of what would show is defined."""
        codes = (scope.read(self.at(index), I8) for index in range(self.length))
        return string_of(codes) if self.is_text else ""


def elements(scope: SourceScope, datum: Datum) -> Elements | None:
    """None for any other type, and for one that has not been constructed."""
    record = types.stripped(datum.type)
    if scope.is_rust or not scope.machine.library_code.has_node(record):
        return None
    is_text = record.text("name").startswith("basic_string<char,")
    if short := _member(scope, datum, "__rep_.__s"):  # libc++'s string
        is_long = _member(scope, short, "__is_long_")
        if not is_long or scalar(scope, is_long) != 1:
            return _short_string(scope, short, is_text)
    for paths in _SHAPES:
        start, end = (_member(scope, datum, path) for path in paths)
        if start and end and (type_ := _element_type(datum, start)):
            first = scope.read(start, PTR)
            length = _length(first, scalar(scope, end), types.bits_of(type_) // 8)
            return None if length is None else Elements(type_, first, length, is_text)
    return None


def _short_string(scope: SourceScope, short: Datum, is_text: bool) -> Elements | None:
    """Its characters lie in the string itself."""
    array, size = (_member(scope, short, name) for name in ("__data_", "__size_"))
    if not (array and size and len(array.pieces) == 1):
        return None
    whole, length = array.pieces[0][1], scalar(scope, size)
    if not (type(whole) is Pointer and type(length) is int):
        return None
    type_ = types.stripped(array.type)["baseType"]
    return Elements(type_, whole + array.offset // 8, length, is_text)


def _member(scope: SourceScope, datum: Datum | None, path: str) -> Datum | None:
    for name in path.split("."):
        is_record = datum and datum.tag in types.RECORDS
        datum = dict(parts(scope, datum)).get(name) if datum and is_record else None
    return datum


def _element_type(datum: Datum, start: Datum) -> DINode | None:
    if start.tag in types.POINTERS:
        return types.stripped(start.type)["baseType"]
    owner = types.stripped(datum.type)
    is_string = owner.text("name").startswith("basic_string<")
    parameters = owner["templateParams"].members
    return parameters[0]["type"] if is_string and parameters else None


def _length(first: Value, end: Value, size: int) -> int | None:
    if type(first) is not Pointer or not size:
        return None
    if type(end) is Pointer and end.object is first.object:
        end = (end.offset - first.offset) // size
    return end if type(end) is int and end >= 0 else None
