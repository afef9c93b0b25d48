"""Reading a datum by its source type: its parts, and the text of a scalar or a string."""

import re
from collections.abc import Iterator
from dataclasses import replace

from irdebug.debug.source import types
from irdebug.debug.source.dwarf import Unavailable
from irdebug.debug.source.variables import Datum, SourceScope, in_memory
from irdebug.interp import Pointer, Value, ones, plain
from irdebug.interp.values.wording import show
from irdebug.ir import FloatType, IntType, PointerType, Type
from irdebug.ir.debug_info import DINode

_MAX_STRING = 60  # characters
_MAX_NAMELESS_DEPTH = (
    16  # of nameless members and base classes, which bad metadata can make endless
)
_FLOATS = {16: "half", 32: "float", 64: "double"}
_ESCAPES = {0: "\\0", 9: "\\t", 10: "\\n", 13: "\\r", 34: '\\"', 92: "\\\\"}


def type_name(datum: Datum) -> str:
    type_ = types.stripped(datum.type) if datum.indexed else datum.type
    return types.as_c(type_, skip=datum.indexed)


def _scalar_type(scope: SourceScope, datum: Datum) -> Type:
    bits, name = types.bits_of(datum.type), types.stripped(datum.type).text("name")
    if datum.tag in types.POINTERS:
        layout = scope.machine.layout  # only the width matters: the default one, or that of LDS
        return PointerType(next((n for n in (0, 3) if layout.pointer_bits(n) == bits), 0))
    if types.encoding(datum.type) == "float":
        is_x87 = name == "long double" and scope.machine.module.triple.startswith(("x86", "i"))
        wide = "x86_fp80" if is_x87 else "fp128"
        return FloatType("bfloat" if name == "__bf16" else _FLOATS.get(bits, wide))
    if not 0 < bits <= 1 << 16 or "complex" in types.encoding(datum.type):
        raise Unavailable("unsupported type")
    return IntType(datum.width or types.stripped(datum.type).number("dataSize", bits))


def scalar(scope: SourceScope, datum: Datum) -> Value:
    return scope.read(datum, _scalar_type(scope, datum))


def pointee(scope: SourceScope, datum: Datum, index: int = 0) -> Datum:
    pointer, target = plain(scalar(scope, datum)), types.stripped(datum.type)["baseType"]
    if type(pointer) is not Pointer:
        raise Unavailable("not a valid pointer")
    return in_memory(target, pointer + index * types.bits_of(target) // 8)


def parts(scope: SourceScope, datum: Datum, depth: int = 0) -> Iterator[tuple[str, Datum]]:
    """Elements as `[0]`, members by name, or what a pointer points at as `*`."""
    if datum.tag == "array_type":
        for index in range(next(iter(scope.counts(datum)), 0) or 0):
            yield f"[{index}]", scope.element(datum, index)
    elif datum.tag in types.RECORDS and depth < _MAX_NAMELESS_DEPTH:
        for member in types.members(types.stripped(datum.type)):
            offset = datum.offset + member.offset
            part = replace(datum, type=member.type, offset=offset, width=member.width)
            yield from [(member.name, part)] if member.name else parts(scope, part, depth + 1)
    elif datum.tag in types.POINTERS and types.bits_of(types.stripped(datum.type)["baseType"]):
        yield "*", pointee(scope, datum)


def scalar_text(scope: SourceScope, datum: Datum, radix: str = "signed") -> str:
    """As the source would write it: `-3`, `true`, `65 'A'`, an enumerator, or `&list`."""
    type_, value = _scalar_type(scope, datum), scalar(scope, datum)
    if datum.tag in types.POINTERS:  # the source's names have no % or @
        return re.sub(r"&[%@](?!\d)", "&", show(type_, value), count=1)
    encoding = types.encoding(datum.type)
    if radix == "signed" and not encoding.startswith("signed"):
        radix = "unsigned"
    text = show(type_, value, radix)
    if not (isinstance(type_, IntType) and type(value) is int):
        return text
    if type_.bits == 1:  # a bit-field is a number, though the IR would call it true or false
        text = str(-value if radix == "signed" else value)
    if encoding == "boolean" and value < 2:
        text = "true" if value else "false"
    elif types.is_character(datum.type):
        text += f" '{_character(value)}'"
    return _enumerator(types.stripped(datum.type), value, type_.bits) or text


def string_text(scope: SourceScope, datum: Datum) -> str:
    """A `char` array or pointer in quotes. Empty unless each character up to a zero is defined."""
    is_array, inner = datum.tag == "array_type", types.stripped(datum.type)["baseType"]
    if not ((is_array or datum.tag == "pointer_type") and types.is_character(inner)):
        return ""
    counts = scope.counts(datum) if is_array else [None]
    if len(counts) != 1:
        return ""
    text = ""
    for index in range(_MAX_STRING):
        try:
            part = scope.element(datum, index) if is_array else pointee(scope, datum, index)
            code = 0 if index == counts[0] else scalar(scope, part)
        except Unavailable:
            return ""
        if type(code) is not int:
            return ""
        if not code:
            return f'"{text}"'
        text += _character(code)
    return f'"{text}"…'


def _character(code: int) -> str:
    return _ESCAPES.get(code) or (chr(code) if 32 <= code < 127 else f"\\x{code:02x}")


def _enumerator(type_: DINode, value: int, bits: int) -> str:
    named = (node for node in type_["elements"].members if node.kind == "DIEnumerator")
    return next((n.text("name") for n in named if n.number("value") & ones(bits) == value), "")
