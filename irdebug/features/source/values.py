"""A source value as the spans of one line."""

from irdebug.debug.source import types
from irdebug.debug.source.data import parts, scalar, scalar_text, string_text
from irdebug.debug.source.dwarf import Unavailable
from irdebug.debug.source.variables import Datum, SourceScope
from irdebug.interp import ObjectKind
from irdebug.interp.values import Drawn, Pointer, Poison, Unwritten
from irdebug.view import Span

_MAX_PARTS = 40  # on one line
_MEANINGS = {Poison: "poison", Drawn: "undef", Unwritten: "dim"}


def datum_spans(scope: SourceScope, datum: Datum, radix: str = "signed") -> list[Span]:
    """A pointer is followed once, to show what it points at."""
    return _SpanMaker(scope, radix).spans(datum, follow=True)


class _SpanMaker:
    def __init__(self, scope: SourceScope, radix: str) -> None:
        self._scope, self._radix, self._room = scope, radix, _MAX_PARTS

    def spans(self, datum: Datum, follow: bool = False) -> list[Span]:
        self._room -= 1
        try:
            if not datum.pieces:
                raise Unavailable(datum.missing)
            if datum.tag == "array_type" or datum.tag in types.RECORDS:
                return self._string(datum) or self._aggregate(datum)
            return self._scalar(datum, follow)
        except Unavailable as reason:
            return [(f"<{reason}>", "dim")]

    def _string(self, datum: Datum) -> list[Span]:
        text = string_text(self._scope, datum)
        return [(text, "string")] if text else []

    def _aggregate(self, datum: Datum) -> list[Span]:
        is_array = datum.tag == "array_type"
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
            if not is_array:
                spans.append((f"{name} = ", "dim"))
            spans += self.spans(part)
        return [("{", "dim"), *spans[1:], ("}", "dim")]

    def _scalar(self, datum: Datum, follow: bool) -> list[Span]:
        value, text = scalar(self._scope, datum), scalar_text(self._scope, datum, self._radix)
        spans = [(text, _MEANINGS.get(type(value), "value"))]
        target = value.object if type(value) is Pointer else None
        if target is None or target.id < 0 or target.kind == ObjectKind.FUNCTION:
            return spans
        if quoted := self._string(datum):
            return quoted
        for _, part in parts(self._scope, datum) if follow else ():
            spans += [(" → ", "dim"), *self.spans(part)]
        return spans
