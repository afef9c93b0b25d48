"""The conditions of breakpoints, such as `%i == 40 && @count > 2`."""

import operator
import re
from collections.abc import Callable
from typing import Any

from irdebug.debug.expressions import PLACE, evaluate
from irdebug.errors import InputError
from irdebug.interp import Frame, Machine
from irdebug.interp.values import Drawn, Pointer, Poison, Value, ones, plain, signed, worst_taint
from irdebug.ir import NAME, FloatType, IntType, Type, local_name
from irdebug.options import parse_number

_TERM = r"(?:[%@]\"[^\"]*\"|[^\s=!<>&|\"])+"
_COMPARISON = re.compile(rf"\s*({_TERM})\s*(?:(==|!=|<=|>=|<|>)\s*({_TERM})\s*)?")
_RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Condition:
    """Comparisons joined by && and ||. One that names what has no value is false."""

    def __init__(self, text: str) -> None:
        self._alternatives = [
            [self._comparison(part) for part in alternative.split("&&")]
            for alternative in text.split("||")
        ]

    @staticmethod
    def _comparison(text: str) -> tuple[str, str, str]:
        found = _COMPARISON.fullmatch(text)
        if not (found and PLACE.fullmatch(found[1])):
            raise InputError(f"'{text.strip()}' is not a condition. Try %i == 40 or %x == poison.")
        right = found[3] or "0"
        if not (PLACE.fullmatch(right) or right in ("poison", "undef")):
            _literal(right)
        return found[1], found[2] or "!=", right

    @property
    def locals(self) -> list[str]:
        terms = (term for parts in self._alternatives for a, _, b in parts for term in (a, b))
        return [local_name(term) for term in terms if re.fullmatch(f"%{NAME}", term)]

    def holds(self, machine: Machine, frame: Frame | None) -> bool:
        return any(all(_holds(machine, frame, *c) for c in parts) for parts in self._alternatives)


def _literal(text: str) -> int | float:
    try:
        return 0 if text == "null" else parse_number(text)
    except InputError:
        try:
            return float(text)
        except ValueError:
            raise InputError(f"'{text}' is not a number or a name.") from None


def _holds(machine: Machine, frame: Frame | None, left: str, relation: str, right: str) -> bool:
    try:
        type_, value = evaluate(machine, frame, left)
        if right in ("poison", "undef"):
            is_so = isinstance(worst_taint(value), Poison if right == "poison" else Drawn)
            return is_so == (relation == "==")
        other = _number(*evaluate(machine, frame, right)) if right[0] in "%@#*" else _literal(right)
        number = _number(type_, value)
    except InputError:
        return False
    # Integers are signed, unless the other side can only be read as unsigned.
    if isinstance(type_, IntType) and other >= 1 << type_.bits - 1:
        number = int(number) & ones(type_.bits)
    return _RELATIONS[relation](number, other)


def _number(type_: Type, value: Value) -> int | float:
    value = plain(value)
    if isinstance(value, Pointer):
        return value.address()
    if isinstance(type_, IntType) and isinstance(value, int):
        return signed(value, type_.bits) if type_.bits > 1 else value
    if isinstance(type_, FloatType) and isinstance(value, float):
        return value
    raise InputError("It is not a number.")
