"""Integer intrinsics."""

from collections.abc import Callable

from irdebug.interp import Machine
from irdebug.interp.ops.arithmetic import integer_range
from irdebug.interp.ops.integer import ARITHMETIC
from irdebug.interp.ops.lanes import lanewise, on_scalars, over_lanes
from irdebug.interp.registry import Handler, Site, intrinsic
from irdebug.interp.stops import Kind, MakesPoison, UndefinedBehavior
from irdebug.interp.taint import defined
from irdebug.interp.values import Value, ones, signed
from irdebug.interp.values.wording import show_number


def _operation(site: Site) -> tuple[str, Callable[[int], int], tuple[int, int]]:
    """Of a name such as llvm.sadd.sat: "add", how it reads an operand, and the type's range."""
    word, bits = site.callee.split(".")[1], site.lane_bits()
    read: Callable[[int], int] = (lambda value: signed(value, bits)) if word[0] == "s" else int
    return word[1:], read, integer_range(bits, word[0] == "s")


@intrinsic("smax smin umax umin")
def extremum(site: Site) -> Handler:
    name, read, _ = _operation(site)
    pick = max if name == "max" else min
    return lanewise(site, lambda a, b: pick(a, b, key=read))


@intrinsic("scmp ucmp")
def three_way(site: Site) -> Handler:
    read, mask = _operation(site)[1], ones(site.layout.bits(site.type.scalar))
    return lanewise(site, lambda a, b: (read(a) > read(b)) - (read(a) < read(b)) & mask)


@intrinsic("abs")
def abs_(site: Site) -> Handler:
    bits = site.lane_bits()

    def kernel(value: int, least_is_poison: int) -> int:
        if least_is_poison and value == 1 << bits - 1:
            least = show_number(-value)
            raise MakesPoison(f"the magnitude of {least} does not fit i{bits}: that gives poison")
        return abs(signed(value, bits))

    return lanewise(site, kernel)


@intrinsic(*[f"{s}{name}.with.overflow" for s in "su" for name in ("add", "sub", "mul")])
def with_overflow(site: Site) -> Handler:
    (name, read, (low, high)), bits = _operation(site), site.lane_bits()
    exact, mask, shape = ARITHMETIC[name][1], ones(bits), site.operand_type()
    result = over_lanes(shape, on_scalars(bits, lambda a, b: exact(a, b) & mask))
    overflows = over_lanes(
        shape, on_scalars(1, lambda a, b: int(not low <= exact(read(a), read(b)) <= high))
    )
    return lambda machine, a, b: (result(machine, a, b), overflows(machine, a, b))


@intrinsic(*[f"{s}{name}.sat" for s in "su" for name in ("add", "sub", "shl")])
def saturating(site: Site) -> Handler:
    (name, read, (low, high)), bits = _operation(site), site.lane_bits()

    def kernel(a: int, b: int) -> int:
        if name == "shl" and b >= bits:
            raise MakesPoison(f"shifting i{bits} by {show_number(b)} gives poison")
        exact = ARITHMETIC[name][1](read(a), b if name == "shl" else read(b))
        return max(low, min(exact, high)) & ones(bits)

    return lanewise(site, kernel)


@intrinsic(*[f"{s}{n}.fix{sat}" for s in "su" for n in ("mul", "div") for sat in ("", ".sat")])
def fixed_point(site: Site) -> Handler:
    """LLVM leaves the rounding open. This rounds down, as its back ends do."""
    (name, read, (low, high)), bits = _operation(site), site.lane_bits()

    def kernel(a: int, b: int, scale: int) -> int:
        exact = read(a) * read(b) >> scale if name == "mul" else (read(a) << scale) // read(b)
        if not low <= exact <= high and ".sat" not in site.callee:
            raise UndefinedBehavior(Kind.OVERFLOW, f"the result of @{site.callee} does not fit")
        return max(low, min(exact, high)) & ones(bits)

    compute = on_scalars(bits, kernel)

    def lane(machine: Machine, a: Value, b: Value, scale: int) -> Value:
        if name == "div" and not defined(machine, b, "the divisor", Kind.DIVISION_BY_POISON):
            raise UndefinedBehavior(Kind.DIVISION_BY_ZERO, f"@{site.callee} by zero")
        return compute(machine, a, b, scale)

    return over_lanes(site.type, lane)


@intrinsic("bswap bitreverse")
def reversal(site: Site) -> Handler:
    bits = site.lane_bits()

    def reverse(value: int) -> int:
        if "bswap" in site.callee:
            return int.from_bytes(value.to_bytes(bits // 8), "little")
        return int(f"{value:0{bits}b}"[::-1], 2)

    return lanewise(site, reverse, lambda _, drawn: reverse(drawn[0]))


@intrinsic("ctpop")
def ctpop(site: Site) -> Handler:
    return lanewise(site, int.bit_count, lambda _, __: ones(site.lane_bits().bit_length()))


@intrinsic("ctlz cttz")
def count_zeros(site: Site) -> Handler:
    bits, leading = site.lane_bits(), "ctlz" in site.callee

    def count(value: int, zero_is_poison: int = 0) -> int:
        if zero_is_poison and not value:
            raise MakesPoison("counting the zeros of 0 gives poison, as the second argument asks")
        return (
            bits - value.bit_length() if leading or not value else (value & -value).bit_length() - 1
        )

    return lanewise(
        site, count, lambda values, drawn: -(count(values[0] & ~drawn[0]) >= count(drawn[0]))
    )


@intrinsic("fshl fshr")
def funnel_shift(site: Site) -> Handler:
    bits, left = site.lane_bits(), "fshl" in site.callee

    def kernel(high: int, low: int, amount: int) -> int:
        down = bits - amount % bits if left else amount % bits
        return (high << bits | low) >> down & ones(bits)

    return lanewise(site, kernel, lambda v, d: -1 if d[2] else kernel(d[0], d[1], v[2]))


@intrinsic("clmul")
def carryless_product(site: Site) -> Handler:
    bits = site.lane_bits()

    def kernel(a: int, b: int) -> int:
        product = 0
        for shift in range(bits):
            product ^= (b >> shift & 1) * a << shift
        return product & ones(bits)

    return lanewise(site, kernel)
