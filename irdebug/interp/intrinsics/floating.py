"""Floating-point intrinsics. Each function is correctly rounded."""

from functools import partial

from irdebug.interp import Machine
from irdebug.interp.ops import arithmetic
from irdebug.interp.ops.arithmetic import floating, under_fast_math
from irdebug.interp.ops.lanes import Kernel, lanewise, on_scalars, over_lanes
from irdebug.interp.registry import Handler, Site, intrinsic
from irdebug.interp.taint import draw
from irdebug.interp.values import Value, floats, ones, plain, signed
from irdebug.interp.values.floats import exact, lane_type
from irdebug.ir import StructType, Type

# MPFR's name for each.
FUNCTIONS = {
    name: name
    for name in (
        "sqrt sin cos tan asin acos atan atan2 sinh cosh tanh pow exp exp2 exp10 log log2 log10 fma"
    ).split()
} | {
    **{name: f"rint_{name}" for name in ("floor", "ceil", "trunc", "round")},
    **dict.fromkeys(("rint", "nearbyint", "roundeven"), "rint"),
}


def _name(site: Site) -> str:
    return site.callee.split(".")[1]


@intrinsic(*FUNCTIONS)
def function(site: Site) -> Handler:
    return floating(site, arithmetic.rounded(site.type, FUNCTIONS[_name(site)]))


@intrinsic("fmuladd")
def fmuladd(site: Site) -> Handler:
    """It may fuse or not. Not fusing is what baseline x86-64 does."""
    multiply, add = (arithmetic.rounded(site.type, name) for name in ("mul", "add"))
    return floating(site, lambda a, b, c: add(multiply(a, b), c))


@intrinsic("fabs")
def fabs(site: Site) -> Handler:
    return floating(site, arithmetic.with_sign(site.type, lambda _: 0))


@intrinsic("copysign")
def copysign(site: Site) -> Handler:
    return floating(site, arithmetic.with_sign(site.type, lambda _, negative: negative))


@intrinsic(*[f"{side}{end}" for side in ("min", "max") for end in ("num", "imum", "imumnum")])
def extremum(site: Site) -> Handler:
    name = _name(site)
    pick = min if name.startswith("min") else max
    winning = {"num": ("snan",), "imum": ("snan", "qnan"), "imumnum": ()}[name[3:]]
    return floating(site, arithmetic.extremum(site.type, pick, winning))


@intrinsic("canonicalize")
def canonicalize(site: Site) -> Handler:
    return floating(site, exact(site.type).formula(lambda number: number))


@intrinsic("powi")
def powi(site: Site) -> Handler:
    wanted, bits = exact(site.type), site.lane_bits(1)
    return floating(
        site, lambda x, n: wanted.value(wanted.context.pow(wanted.number(x), signed(n, bits)))
    )


@intrinsic("ldexp")
def ldexp(site: Site) -> Handler:
    return floating(site, arithmetic.scaled(site.type, site.lane_bits(1)))


def _pair(site: Site, first: Kernel, second: Kernel) -> Handler:
    assert isinstance(site.type, StructType)
    handlers = [
        over_lanes(
            type_, on_scalars(site.layout.bits(type_.scalar), under_fast_math(site, kernel, type_))
        )
        for type_, kernel in zip(site.type.fields, (first, second), strict=True)
    ]
    return lambda machine, value: tuple([handler(machine, value) for handler in handlers])


@intrinsic("frexp modf")
def split(site: Site) -> Handler:
    assert isinstance(site.type, StructType)
    type_, mask = site.operand_type(), ones(site.layout.bits(site.type.fields[1].scalar))
    if _name(site) == "modf":
        halves = partial(arithmetic.modf, type_)
        return _pair(site, lambda x: halves(x)[0], lambda x: halves(x)[1])
    parts = partial(arithmetic.frexp, type_)
    return _pair(site, lambda x: parts(x)[0], lambda x: parts(x)[1] & mask)


@intrinsic("sincos")
def sincos(site: Site) -> Handler:
    return _pair(site, *[arithmetic.rounded(site.operand_type(), name) for name in ("sin", "cos")])


@intrinsic("fptosi.sat fptoui.sat")
def saturating_cast(site: Site) -> Handler:
    bits, is_signed = site.layout.bits(site.type.scalar), _name(site) == "fptosi"
    kernel = arithmetic.to_integer(site.operand_type(), bits, is_signed=is_signed, saturating=True)
    return lanewise(site, kernel)


@intrinsic("lround llround lrint llrint")
def nearest_integer(site: Site) -> Handler:
    return rounding_to_integer(site, site.operand_type(), _name(site).lstrip("l"))


def rounding_to_integer(site: Site, source: Type, name: str) -> Handler:
    """Where the result does not fit, it is arbitrary but no poison."""
    bits, number = site.layout.bits(site.type.scalar), floats.reader(lane_type(source))
    whole = arithmetic.rounded(source, FUNCTIONS[name])
    low, high = arithmetic.integer_range(bits, True)
    convert = on_scalars(bits, lambda value: int(number(whole(value))) & ones(bits))

    def lane(machine: Machine, value: Value) -> Value:
        clean = plain(value)
        if isinstance(clean, int | float) and not low <= number(whole(clean)) <= high:
            return draw(machine, site.type.scalar, "a rounded number that does not fit")
        return convert(machine, value)

    return over_lanes(site.type, lane)


@intrinsic("is.fpclass")
def is_fpclass(site: Site) -> Handler:
    lane = lane_type(site.operand_type())
    return lanewise(
        site, lambda value, tested: tested >> floats.CLASSES.index(floats.classify(lane, value)) & 1
    )
