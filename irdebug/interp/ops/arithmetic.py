"""Floating-point arithmetic on clean scalars, for instructions, intrinsics and math.h alike."""

import math
import operator
from collections.abc import Callable
from typing import Any

from irdebug.interp.checks.promises import banned_by_flags
from irdebug.interp.ops.lanes import Kernel, lanewise
from irdebug.interp.registry import Handler, Site
from irdebug.interp.stops import MakesPoison
from irdebug.interp.values import Value, floats, ones, signed
from irdebug.interp.values.floats import exact, lane_type
from irdebug.interp.values.wording import show_float
from irdebug.ir import FloatType, Type

# Rounding one of these to double and then to float is the same as rounding it once.
_IN_DOUBLE: dict[str, Callable[..., float]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "fmod": math.fmod,
    "sqrt": math.sqrt,
}
_BEYOND_ANY_EXPONENT = 40_000


def rounded(type_: Type, name: str) -> Kernel:
    """The correctly rounded function that MPFR knows by this name."""
    lane, quick = lane_type(type_), _IN_DOUBLE.get(name)
    if not quick or lane.name not in ("float", "double"):
        return exact(lane).function(name)
    narrow = floats.round_to_single if lane.name == "float" else float

    def kernel(*operands: float) -> Value:
        try:
            result = quick(*operands)
        except (ArithmeticError, ValueError):  # Python refuses what IEEE 754 defines
            return exact(lane).function(name)(*operands)
        return narrow(result) if result == result else math.nan

    return kernel


def with_sign(type_: Type, sign: Callable[..., int]) -> Kernel:
    """The first operand with another sign, chosen from the signs of all. Payloads survive."""
    lane = lane_type(type_)
    top = lane.bits - 1
    floats.fields(lane)

    def kernel(*operands: Value) -> Value:
        bits = [floats.to_bits(lane, operand) for operand in operands]
        return floats.from_bits(lane, sign(*[b >> top for b in bits]) << top | bits[0] & ones(top))

    return kernel


def extremum(type_: Type, pick: Callable[..., Any], winning: tuple[str, ...]) -> Kernel:
    """`pick` is min or max. A number beats any NaN but the `winning` classes, and -0.0 < 0.0."""
    lane = lane_type(type_)
    number = floats.reader(lane)

    def kernel(*operands: Value) -> Value:
        numbers = [value for value in operands if number(value) == number(value)]
        if len(numbers) < len(operands) and (
            not numbers or any(floats.classify(lane, value) in winning for value in operands)
        ):
            return floats.preferred_nan(lane)
        return pick(numbers, key=lambda v: (number(v), math.copysign(1, number(v))))

    return kernel


def scaled(type_: Type, exponent_bits: int) -> Kernel:
    """ldexp."""
    wanted, most = exact(type_), _BEYOND_ANY_EXPONENT
    return lambda value, n: wanted.scaled(value, max(-most, min(signed(n, exponent_bits), most)))


def frexp(type_: Type, value: Value) -> tuple[Value, int]:
    wanted = exact(type_)
    number = wanted.number(value)
    if not (number and abs(number) < math.inf):
        return wanted.value(number), 0
    exponent, fraction = wanted.context.frexp(number)
    return wanted.value(fraction), exponent


def modf(type_: Type, value: Value) -> tuple[Value, Value]:
    """The fraction and the whole part."""
    wanted = exact(type_)
    whole, fraction = wanted.context.modf(wanted.number(value))
    return wanted.value(fraction), wanted.value(whole)


def to_integer(type_: Type, bits: int, *, is_signed: bool, saturating: bool = False) -> Kernel:
    """Towards zero."""
    lane = lane_type(type_)
    number, (low, high) = floats.reader(lane), integer_range(bits, is_signed)

    def kernel(value: Value) -> int:
        real = number(value)
        whole = _truncated(real) if abs(real) < math.inf else real
        if low <= whole <= high:
            return int(whole) & ones(bits)
        if saturating:
            return (high if whole > 0 else low if whole < 0 else 0) & ones(bits)
        kind = "signed" if is_signed else "unsigned"
        raise MakesPoison(
            f"{show_float(lane, value)} does not fit {kind} i{bits}: that gives poison"
        )

    return kernel


def _truncated(real: Any) -> int:
    numerator, denominator = map(int, real.as_integer_ratio())
    return abs(numerator) // denominator * (-1 if numerator < 0 else 1)


def integer_range(bits: int, is_signed: bool) -> tuple[int, int]:
    return (-1 << bits - 1, ones(bits - 1)) if is_signed else (0, ones(bits))


def floating(site: Site, kernel: Kernel) -> Handler:
    """Lane by lane, with the poison that `nnan` and `ninf` give."""
    return lanewise(site, under_fast_math(site, kernel, site.type))


def under_fast_math(site: Site, kernel: Kernel, result_type: Type) -> Kernel:
    banned = banned_by_flags(site.flags)
    if not banned:
        return kernel
    types = [operand.type.scalar for operand in site.instruction.operands]

    def check(type_: Type, value: Value, what: str) -> None:
        if type(value) is float and math.isfinite(value):
            return
        if isinstance(type_, FloatType) and (flag := banned.get(floats.classify(type_, value))):
            raise MakesPoison(f"{what} is {show_float(type_, value)}: {flag} gives poison")

    def checked(*operands: Value) -> Value:
        for type_, operand in zip(types, operands, strict=False):
            check(type_, operand, "an operand")
        result = kernel(*operands)
        check(result_type.scalar, result, "the result")
        return result

    return checked
