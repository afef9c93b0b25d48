"""complex.h, and the functions that compilers call to multiply and divide complex numbers.

An ABI passes a complex number as two scalars, as one aggregate or in memory. Here it is a pair.
"""

import math
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from irdebug.interp import Machine, Unsupported
from irdebug.interp.checks.access import load
from irdebug.interp.registry import Builder, Handler, Site, external_matcher
from irdebug.interp.taint import defined
from irdebug.interp.values import Value, scalars
from irdebug.interp.values.floats import exact
from irdebug.interp.values.shapes import member_types
from irdebug.ir import FloatType, Type

Number = Any  # an mpfr or a float
Formula = Callable[..., tuple[Number, ...]]  # from a context of MPFR, and the arguments' parts

_BY_MPC = "sqrt exp log pow sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh".split()
_TO_REAL = ("abs", "arg", "real", "imag")
_SYMBOL = re.compile(
    rf"__(mul|div)[sdxt]c3|(conj)[fl]?|c({'|'.join(_BY_MPC)}|{'|'.join(_TO_REAL)}|proj)[fl]?"
)


def _is_infinite(*parts: Number) -> bool:
    return any(part in (math.inf, -math.inf) for part in parts)


def _is_nan(*parts: Number) -> bool:
    return all(part != part for part in parts)


def _direction(*parts: Number) -> list[float]:
    """Of an infinity: 1 for each infinite part and 0 for the other, with their signs."""
    return [0.0 if _is_nan(part) else math.copysign(_is_infinite(part), part) for part in parts]


def _product(context: Any, a: Number, b: Number, c: Number, d: Number) -> tuple[Number, Number]:
    times = context.mul
    return context.sub(times(a, c), times(b, d)), context.add(times(a, d), times(b, c))


def _multiply(context: Any, *parts: Number) -> tuple[Number, ...]:
    """C's Annex G: an infinity times anything but zero is an infinity, even with a NaN part."""
    product = _product(context, *parts)
    overflowed = _is_infinite(*(context.mul(x, y) for x in parts[:2] for y in parts[2:]))
    if not (_is_nan(*product) and (overflowed or _is_infinite(*parts))):
        return product
    pairs = (_direction(*pair) if _is_infinite(*pair) else pair for pair in (parts[:2], parts[2:]))
    finite = [0.0 if _is_nan(part) else part for pair in pairs for part in pair]
    return tuple(context.mul(math.inf, part) for part in _product(context, *finite))


def _quotient(narrow: Any, a: Number, b: Number, c: Number, d: Number) -> tuple[Number, ...]:
    """Smith's method with no overflow on the way, but for float the plain one in double.
    That gives the last bits of GCC 12's library."""
    context = type(narrow)(precision=max(narrow.precision, 53))
    if context.precision > narrow.precision:
        along = c, context.minus(d)
    elif context.abs(c) < context.abs(d):
        along = context.div(c, d), -1.0
    else:
        along = 1.0, context.minus(context.div(d, c))
    divisor = _product(context, c, d, *along)[0]
    return tuple(context.div(part, divisor) for part in _product(context, a, b, *along))


def _divide(context: Any, a: Number, b: Number, c: Number, d: Number) -> tuple[Number, ...]:
    """With Annex G's infinities and zeros, where the formula gives only NaN."""
    quotient = _quotient(context, a, b, c, d)
    if not _is_nan(*quotient):
        return quotient
    if c == d == 0:
        return tuple(context.mul(math.copysign(math.inf, c), part) for part in (a, b))
    if _is_infinite(a, b) and not _is_infinite(c, d):
        scale, (a, b) = math.inf, _direction(a, b)
    elif _is_infinite(c, d) and not _is_infinite(a, b):
        scale, (c, d) = 0.0, _direction(c, d)
    else:
        return quotient
    return tuple(context.mul(scale, x) for x in _product(context, a, b, c, context.minus(d)))


def _by_mpc(name: str, context: Any, *parts: Number) -> tuple[Number, ...]:
    from gmpy2 import mpc  # slow to import

    pairs = zip(parts[::2], parts[1::2], strict=True)
    result = getattr(context, name)(*[mpc(*pair, context.precision) for pair in pairs])
    return result.real, result.imag


_FORMULAS: dict[str, Formula] = {
    **{name: partial(_by_mpc, name) for name in _BY_MPC},
    "mul": _multiply,
    "div": _divide,
    "abs": lambda context, x, y: (context.hypot(x, y),),
    "arg": lambda context, x, y: (context.atan2(y, x),),
    "real": lambda _, x, y: (x,),
    "imag": lambda _, x, y: (y,),
    "conj": lambda context, x, y: (x, context.minus(y)),
    "proj": lambda _, x, y: (math.inf, math.copysign(0, y)) if _is_infinite(x, y) else (x, y),
}


def _build(name: str, site: Site) -> Handler:
    def parts_of(type_: Type) -> list[Type]:
        return list(member_types(site.layout, type_) or [type_])

    assert site.instruction.signature
    in_memory = [attributes.byval for attributes in site.instruction.signature.parameters]
    passed = [each or site.operand_type(index) for index, each in enumerate(in_memory)]
    taken, given = [part for type_ in passed for part in parts_of(type_)], parts_of(site.type)
    shape = 4 if name in ("mul", "div", "pow") else 2, 1 if name in _TO_REAL else 2
    same = len({*taken, *given}) == 1 and isinstance(given[0], FloatType)
    if not same or (len(taken), len(given)) != shape:
        raise Unsupported(f"@{site.callee} with these types")
    format_ = exact(given[0])

    def run(machine: Machine, *values: Value) -> Value:
        pairs = zip(values, in_memory, strict=True)
        loaded = tuple(load(machine, value, type_) if type_ else value for value, type_ in pairs)
        parts = scalars(defined(machine, loaded, f"an argument of @{site.callee}"))
        result = _FORMULAS[name](format_.context, *map(format_.number, parts))
        return tuple(map(format_.value, result)) if result[1:] else format_.value(result[0])

    return run


@external_matcher
def _match(symbol: str) -> Builder | None:
    found = _SYMBOL.fullmatch(symbol)
    return partial(_build, found[1] or found[2] or found[3]) if found else None
