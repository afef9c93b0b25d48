"""Source values on one line, and expressions such as `list->next->items[2]`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from irdebug.debug.source import types
from irdebug.debug.source.dwarf import Unavailable
from irdebug.debug.source.variables import Datum, Scope, in_memory
from irdebug.errors import InputError
from irdebug.interp.memory.objects import ObjectKind
from irdebug.interp.values import Drawn, Pointer, Poison, Unwritten, Value, ones, plain
from irdebug.interp.values.wording import show
from irdebug.ir.debug_info import DINode
from irdebug.ir.types import FloatType, IntType, PointerType, Type
from irdebug.text import suggestion
from irdebug.view.rows import Span

_MAX_SCALARS = 40  # on one line
_MAX_TEXT = 60
_FLOATS = {16: "half", 32: "float", 64: "double"}
_MEANINGS = {Poison: "poison", Drawn: "undef", Unwritten: "dim"}
_ESCAPES = {0: "\\0", 9: "\\t", 10: "\\n", 13: "\\r", 34: '\\"', 92: "\\\\"}
_EXPRESSION = re.compile(r"(\**)\s*([\w$]+)((?:\s*(?:(?:\.|->)\s*[\w$]+|\[\s*-?\w+\s*\]))*)")
_SUFFIX = re.compile(r"(?:\.|->)\s*([\w$]+)|\[\s*(-?\w+)\s*\]")


def type_name(datum: Datum) -> str:
    type_ = types.stripped(datum.type) if datum.indexed else datum.type
    return types.spelled(type_, skip=datum.indexed)


def _kind(datum: Datum) -> str:
    return types.tag(types.stripped(datum.type))


def _scalar_type(scope: Scope, datum: Datum) -> Type:
    bits, name = types.bits_of(datum.type), types.stripped(datum.type).text("name")
    if _kind(datum) in types.POINTERS:
        layout = scope.machine.layout
        return PointerType(next((n for n in (0, 3) if layout.pointer_bits(n) == bits), 0))
    if types.encoding(datum.type) == "float":
        is_x87 = name == "long double" and scope.machine.module.triple.startswith(("x86", "i"))
        wide = "x86_fp80" if is_x87 else "fp128"
        return FloatType("bfloat" if name == "__bf16" else _FLOATS.get(bits, wide))
    if not 0 < bits <= 1 << 16 or "complex" in types.encoding(datum.type):
        raise Unavailable("unsupported type")
    return IntType(datum.width or types.stripped(datum.type).number("dataSize", bits))


def scalar(scope: Scope, datum: Datum) -> Value:
    return scope.read(datum, _scalar_type(scope, datum))


def pointee(scope: Scope, datum: Datum, index: int = 0) -> Datum:
    pointer, target = plain(scalar(scope, datum)), types.stripped(datum.type)["baseType"]
    if type(pointer) is not Pointer:
        raise Unavailable("not a valid pointer")
    return in_memory(target, pointer + index * types.bits_of(target) // 8)


def parts(scope: Scope, datum: Datum, depth: int = 0) -> Iterator[tuple[str, Datum]]:
    """Elements as `[0]`, members by name, or what a pointer points at as `*`."""
    kind = _kind(datum)
    if kind == "array_type":
        for index in range(next(iter(scope.counts(datum)), 0) or 0):
            yield f"[{index}]", scope.element(datum, index)
    elif kind in types.RECORDS and depth < 16:
        for member in types.members(types.stripped(datum.type)):
            offset = datum.offset + member.offset
            part = replace(datum, type=member.type, offset=offset, width=member.width)
            yield from [(member.name, part)] if member.name else parts(scope, part, depth + 1)
    elif kind in types.POINTERS and types.bits_of(types.stripped(datum.type)["baseType"]):
        yield "*", pointee(scope, datum)


def named_parts(scope: Scope, expression: str, datum: Datum) -> Iterator[tuple[str, Datum]]:
    """Each part with an expression that `find` reads. A pointer to a struct has its members."""
    bare = expression.lstrip("*")
    stem = bare + "[0]" * (len(expression) - len(bare))
    for name, part in parts(scope, datum):
        if name != "*":
            yield stem + (name if name[0] == "[" else f".{name}"), part
        elif _kind(part) in types.RECORDS:
            yield from ((f"{stem}->{member}", inner) for member, inner in parts(scope, part))
        else:
            yield f"*{expression}", part


class _Line:
    def __init__(self, scope: Scope, radix: str) -> None:
        self._scope, self._radix, self._room = scope, radix, _MAX_SCALARS

    def spans(self, datum: Datum, follow: bool = False) -> list[Span]:
        self._room -= 1
        kind = _kind(datum)
        try:
            if not datum.pieces:
                raise Unavailable(datum.missing)
            if kind == "array_type" or kind in types.RECORDS:
                return self._text(datum) or self._aggregate(datum, kind == "array_type")
            if kind in types.POINTERS:
                return self._pointer(datum, follow)
            return self._scalar(datum)
        except Unavailable as reason:
            return [(f"<{reason}>", "dim")]

    def _aggregate(self, datum: Datum, is_array: bool) -> list[Span]:
        if "DIFlagFwdDecl" in types.stripped(datum.type).text("flags"):
            raise Unavailable("incomplete type")
        if is_array and self._scope.counts(datum)[:1] == [None]:
            raise Unavailable("of unknown size")
        spans: list[Span] = []
        for name, part in parts(self._scope, datum):
            spans.append((", ", "dim"))
            if self._room <= 0:
                spans.append(("…", "dim"))
                break
            spans += [(f"{name} = ", "dim")] * (not is_array) + self.spans(part)
        return [("{", "dim"), *spans[1:], ("}", "dim")]

    def _scalar(self, datum: Datum) -> list[Span]:
        type_, value = _scalar_type(self._scope, datum), scalar(self._scope, datum)
        encoding = types.encoding(datum.type)
        radix = self._radix
        if radix == "signed" and not encoding.startswith("signed"):
            radix = "unsigned"
        text = show(type_, value, radix)
        if isinstance(type_, IntType) and type(value) is int:
            if type_.bits == 1:  # a bit-field, which is a number all the same
                text = str(-value if radix == "signed" else value)
            if encoding == "boolean" and value < 2:
                text = "true" if value else "false"
            elif types.is_character(datum.type):
                text += f" '{_character(value)}'"
            text = _enumerator(types.stripped(datum.type), value, type_.bits) or text
        return [(text, _MEANINGS.get(type(value), "value"))]

    def _pointer(self, datum: Datum, follow: bool) -> list[Span]:
        value = scalar(self._scope, datum)
        text = show(_scalar_type(self._scope, datum), value)
        spans = [(re.sub(r"&[%@](?!\d)", "&", text, count=1), _MEANINGS.get(type(value), "value"))]
        if (
            type(value) is not Pointer
            or value.object.id < 0
            or value.object.kind == ObjectKind.FUNCTION
        ):
            return spans
        if quoted := self._text(datum):
            return quoted
        targets = parts(self._scope, datum) if follow else ()
        return spans + [span for _, part in targets for span in [(" → ", "dim"), *self.spans(part)]]

    def _text(self, datum: Datum) -> list[Span]:
        """A string in quotes, if the characters are plain up to a zero."""
        is_array, scope = _kind(datum) == "array_type", self._scope
        inner = types.stripped(datum.type)["baseType"]
        counts = scope.counts(datum) if is_array else [None]
        if _kind(datum) not in ("array_type", "pointer_type") or not types.is_character(inner):
            return []
        text = ""
        for index in range(_MAX_TEXT if len(counts) == 1 else 0):
            try:
                part = scope.element(datum, index) if is_array else pointee(scope, datum, index)
                code = 0 if index == counts[0] else scalar(scope, part)
            except Unavailable:
                return []
            if type(code) is not int:
                return []
            if not code:
                return [(f'"{text}"', "string")]
            text += _character(code)
        return [(f'"{text}"…', "string")] if text else []


def _character(code: int) -> str:
    return _ESCAPES.get(code) or (chr(code) if 32 <= code < 127 else f"\\x{code:02x}")


def _enumerator(type_: DINode, value: int, bits: int) -> str:
    named = (node for node in type_["elements"].members if node.kind == "DIEnumerator")
    return next((n.text("name") for n in named if n.number("value") & ones(bits) == value), "")


def datum_spans(scope: Scope, datum: Datum, radix: str = "signed") -> list[Span]:
    return _Line(scope, radix).spans(datum, follow=True)


def find(scope: Scope, expression: str) -> Datum:
    """A variable, with any `.member`, `->member` and `[index]` after it and `*` before it."""
    found = _EXPRESSION.fullmatch(expression.strip())
    if not found:
        raise InputError(f"'{expression}' is not a variable, such as n, *p or list->items[2].")
    known = {variable.name: variable.datum for variable in [*scope.globals(), *scope.locals()]}
    if found[2] not in known:
        raise InputError(f"There is no variable {found[2]} here.{suggestion(found[2], known)}")
    datum = known[found[2]]
    try:
        for name, index in _SUFFIX.findall(found[3]) + [("", "0")] * len(found[1]):
            if name:
                datum = _member(scope, datum, name)
            else:
                datum = _element(scope, datum, _index(scope, index))
    except Unavailable as reason:
        raise InputError(f"Cannot follow {expression}: {reason}.") from None
    return datum


def _index(scope: Scope, text: str) -> int:
    if re.fullmatch(r"-?\d{1,18}", text):
        return int(text)
    shown = "".join(part for part, _ in datum_spans(scope, find(scope, text)))
    if not re.fullmatch(r"-?\d+", shown):
        raise InputError(f"The index {text} is {shown}, not a number.")
    return int(shown)


def _member(scope: Scope, datum: Datum, name: str) -> Datum:
    record = pointee(scope, datum) if _kind(datum) in types.POINTERS else datum
    known = dict(parts(scope, record)) if _kind(record) in types.RECORDS else {}
    if name not in known:
        raise InputError(f"{type_name(record)} has no member {name}.{suggestion(name, known)}")
    return known[name]


def _element(scope: Scope, datum: Datum, index: int) -> Datum:
    if _kind(datum) in types.POINTERS:
        return pointee(scope, datum, index)
    if _kind(datum) != "array_type":
        raise InputError(f"{type_name(datum)} is neither an array nor a pointer.")
    count = next(iter(scope.counts(datum)), None)
    if index < 0 or (count and index >= count):
        raise InputError(f"{type_name(datum)} has no element {index}.")
    return scope.element(datum, index)
