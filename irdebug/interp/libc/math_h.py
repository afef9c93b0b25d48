"""math.h, for float, double and long double. Results are correctly rounded; errno is not set."""

import re
from collections.abc import Callable

from irdebug.interp import Machine, Unsupported
from irdebug.interp.checks.access import store
from irdebug.interp.intrinsics.floating import FUNCTIONS
from irdebug.interp.libc.calling import bind, check_types
from irdebug.interp.ops import arithmetic
from irdebug.interp.ops.arithmetic import floating
from irdebug.interp.ops.lanes import lanewise
from irdebug.interp.registry import Builder, Handler, Site, borrowed, external_matcher
from irdebug.interp.values import Pointer, Value, floats, ones
from irdebug.interp.values.floats import exact, lane_type
from irdebug.ir.types import I32, FloatType

_ARITY = dict.fromkeys(
    "atan2 pow fmod hypot remainder fmin fmax fdim copysign nextafter".split(), 2
)
_BY_MPFR = FUNCTIONS | {
    **{n: n for n in "asinh acosh atanh cbrt erf erfc expm1 log1p fmod hypot remainder".split()},
    "tgamma": "gamma",
}
_AS_INTRINSIC = {
    **{name: name for name in "fabs copysign lround llround lrint llrint ldexp".split()},
    **{"fmin": "minnum", "fmax": "maxnum", "scalbn": "ldexp", "scalbln": "ldexp"},
}
_CLASS_TESTS: dict[str, Callable[[str], int]] = {
    "isnan": lambda kind: kind.endswith("nan"),
    "isinf": lambda kind: {"pinf": 1, "ninf": -1}.get(kind, 0),
    "finite": lambda kind: not kind.endswith(("nan", "inf")),
    "fpclassify": lambda kind: ["nan", "inf", "zero", "sub", "norm"].index(kind[1:]),
}


def _checked(site: Site, name: str) -> FloatType:
    """The format that the call works in."""
    kinds = ["real"] * _ARITY.get(name, 3 if name == "fma" else 1)
    if name in ("ldexp", "scalbn", "scalbln", "frexp", "modf"):
        kinds.append("ptr" if name in ("frexp", "modf") else "int")
    gives_integer = name in _CLASS_TESTS or name.startswith(("lr", "llr", "ilogb"))
    check_types(site, "int" if gives_integer else "real", kinds)
    types = [site.type, *(operand.type for operand in site.instruction.operands)]
    formats = {type_ for type_ in types if isinstance(type_, FloatType)}
    result_fits = gives_integer or site.type in formats
    if len(formats) > 1 or len(types) != len(kinds) + 1 or not result_fits:
        raise Unsupported(f"@{site.callee} with these types")
    return formats.pop()


def _split(site: Site, type_: FloatType) -> Handler:
    """frexp and modf, which store their second result."""

    def split(machine: Machine, value: Value, result: Pointer) -> Value:
        if "frexp" in site.callee:
            fraction, exponent = arithmetic.frexp(type_, value)
            store(machine, result, I32, exponent & ones(32))
        else:
            fraction, whole = arithmetic.modf(type_, value)
            store(machine, result, type_, whole)
        return fraction

    return bind(site, "real", ["real", "ptr"], split)


def _fdim(site: Site, type_: FloatType) -> Handler:
    wanted = exact(type_)
    return floating(site, wanted.formula(lambda x, y: 0.0 if x <= y else wanted.context.sub(x, y)))


def _lgamma(site: Site, type_: FloatType) -> Handler:
    wanted = exact(type_)
    return floating(site, wanted.formula(lambda x: wanted.context.lgamma(x)[0]))


def _nextafter(site: Site, type_: FloatType) -> Handler:
    number, layout = floats.reader(type_), floats.fields(type_)

    def kernel(value: Value, goal: Value) -> Value:
        x, y = number(value), number(goal)
        if not (x < y or x > y):
            return goal if x == y else floats.preferred_nan(type_)
        negative, exponent, fraction = layout.split(floats.to_bits(type_, value))
        # Magnitudes are in the order of their bits.
        change = -1 if x and (x < y) == negative else 1
        magnitude = (exponent << layout.precision - 1 | fraction) + change
        bits = layout.join(negative if x else y < 0, *divmod(magnitude, 1 << layout.precision - 1))
        return floats.from_bits(type_, bits)

    return floating(site, kernel)


def _ilogb(site: Site, type_: FloatType) -> Handler:
    def kernel(value: Value) -> int:
        kind = floats.classify(type_, value)[1:]
        special = {"inf": ones(31), "nan": 1 << 31, "zero": 1 << 31}
        return special.get(kind) or arithmetic.frexp(type_, value)[1] - 1 & ones(32)

    return lanewise(site, kernel)


_OTHERS = {f.__name__[1:]: f for f in (_fdim, _lgamma, _nextafter, _ilogb)}
_OTHERS |= {"frexp": _split, "modf": _split}
_NAMES = _BY_MPFR.keys() | _AS_INTRINSIC.keys() | _CLASS_TESTS.keys() | _OTHERS.keys()


def _build(site: Site, name: str) -> Handler:
    type_ = lane_type(_checked(site, name))
    if name in _BY_MPFR:
        return floating(site, arithmetic.rounded(type_, _BY_MPFR[name]))
    if name in _AS_INTRINSIC:
        operands = [operand.type for operand in site.instruction.operands]
        return borrowed(site, f"llvm.{_AS_INTRINSIC[name]}", site.type, *operands)
    if name in _CLASS_TESTS:
        test = _CLASS_TESTS[name]
        return bind(
            site, "int", ["real"], lambda _, value: int(test(floats.classify(type_, value)))
        )
    return _OTHERS[name](site, type_)


@external_matcher
def _match(symbol: str) -> Builder | None:
    stem = re.sub(r"^__|_finite$", "", symbol)
    candidates = (stem, re.sub(r"(f|l|f16|f32|f64|f128)$", "", stem))
    name = next((candidate for candidate in candidates if candidate in _NAMES), None)
    return (lambda site: _build(site, name)) if name else None
