"""AArch64 intrinsics, in the default rounding mode. Each entry is tested against QEMU."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain

from irdebug.interp import Machine, Unsupported
from irdebug.interp.checks.access import load, store
from irdebug.interp.intrinsics import tables
from irdebug.interp.intrinsics.tables import (
    ROUNDINGS,
    alike,
    chunks,
    everything,
    integer,
    lane_of,
    like,
    pairs,
    routed,
    same_as,
    shifted,
)
from irdebug.interp.ops.arithmetic import integer_range, rounded
from irdebug.interp.registry import Builder, Handler, Site, returning
from irdebug.interp.taint import passed_on
from irdebug.interp.values import Value, floats, ones, signed
from irdebug.ir import FloatType, StructType, Type, VectorType

_HALF = FloatType("half")
_MOST_FRACTION_BITS = 64


def _right(value: int, count: int, *, rounds: bool) -> int:
    count = min(count, 128)
    return value + (1 << count >> 1 if rounds else 0) >> count


def _shift(bits: int, value: int, count: int, *, rounds: bool = False) -> int:
    """The low byte of the count is signed, and a negative one shifts right."""
    count = signed(count & 0xFF, 8)
    return shifted(value, count, bits) if count >= 0 else _right(value, -count, rounds=rounds)


def _narrowing(sign: str, saturate: str, *, rounds: bool) -> Builder:
    return integer(sign + "u", lambda n, a, count: _right(a, count, rounds=rounds), saturate)


def _inserting(direction: int) -> Builder:
    def compute(bits: int, kept: int, moved: int, count: int) -> int:
        by = direction * count
        return kept & ~shifted(ones(bits), by, bits) | shifted(moved, by, bits)

    return integer("u", compute)


def _wrapping_sum(sign: str) -> Builder:
    """It wraps at the width of a lane, though the result may be wider."""

    def build(site: Site) -> Handler:
        bits = site.lane_bits()

        def compute(_: int, *lanes: int) -> int:
            total = sum(lanes) & ones(bits)
            return signed(total, bits) if sign == "s" else total

        return integer(sign, compute, "", everything)(site)

    return build


def _by_sign(s: str) -> dict[str, Builder]:
    """What comes signed and unsigned."""
    rounding_shift = partial(_shift, rounds=True)
    return {
        f"{s}abd": integer(s, lambda n, a, b: abs(a - b)),
        f"{s}hadd": integer(s, lambda n, a, b: a + b >> 1),
        f"{s}rhadd": integer(s, lambda n, a, b: a + b + 1 >> 1),
        f"{s}hsub": integer(s, lambda n, a, b: a - b >> 1),
        f"{s}qadd": like(f"llvm.{s}add.sat"),
        f"{s}qsub": like(f"llvm.{s}sub.sat"),
        f"{s}mull": integer(s, lambda n, a, b: a * b),
        f"{s}max": like(f"llvm.{s}max"),
        f"{s}min": like(f"llvm.{s}min"),
        f"{s}maxp": like(f"llvm.{s}max", pairs),
        f"{s}minp": like(f"llvm.{s}min", pairs),
        f"{s}maxv": integer(s, lambda n, *lanes: max(lanes), "", everything),
        f"{s}minv": integer(s, lambda n, *lanes: min(lanes), "", everything),
        f"{s}addv": _wrapping_sum(s),
        f"{s}addlv": integer(s, lambda n, *lanes: sum(lanes), "", everything),
        f"{s}addlp": integer(s, lambda n, a, b: a + b, "", pairs),
        f"{s}shl": integer(s, _shift),
        f"{s}rshl": integer(s, rounding_shift),
        f"{s}qshl": integer(s, _shift, s),
        f"{s}qrshl": integer(s, rounding_shift, s),
        f"{s}qshrn": _narrowing(s, s, rounds=False),
        f"{s}qrshrn": _narrowing(s, s, rounds=True),
        f"{{,scalar.}}{s}qxtn": integer(s, lambda n, a: a, s),
        f"{s}dot": _dot_product(s),
        f"fcvtn{s}": _to_integer(s, "roundeven"),
        f"fcvta{s}": _to_integer(s, "round"),
        f"fcvtm{s}": _to_integer(s, "floor"),
        f"fcvtp{s}": _to_integer(s, "ceil"),
        f"fcvtz{s} vcvtfp2fx{s}": _to_integer(s, "trunc"),
        f"vcvtfx{s}2fp": _from_fixed_point(s),
    }


def _dot_product(signs: str) -> Builder:
    def route(total: Value, a: Value, b: Value) -> Iterable[Sequence[Value]]:
        return [(t, *x, *y) for t, x, y in zip(total, chunks(a, 4), chunks(b, 4), strict=False)]

    def compute(_: int, total: int, *lanes: int) -> int:
        return total + sum(a * b for a, b in zip(lanes, lanes[4:], strict=False))

    return integer("u" + signs[0] * 4 + signs[-1], compute, "", route)


def _doubled_high(bits: int, a: int, b: int, *, rounds: bool) -> int:
    return _right(2 * a * b, bits, rounds=rounds)


def _accumulating(sign: int) -> Builder:
    return integer(
        "s", lambda n, total, a, b: total + _doubled_high(n, sign * a, b, rounds=True), "s"
    )


def _one_lane(a: Value, b: Value, index: Value) -> Iterable[Sequence[Value]]:
    return alike(a, b[_lane_number(index, len(b))])


def _lane_number(index: Value, count: int) -> int:
    if type(index) is not int or index >= count:
        raise Unsupported("a NEON intrinsic whose lane is no constant within its vector")
    return index


def _wide_carryless(site: Site) -> Handler:
    lane = lane_of(site, lambda a, b, at: tables.carryless_product(a, b) >> at & 0xFF)
    return routed(site, lambda a, b: [(a, b, at) for at in range(0, 128, 8)], lane)


def _table(site: Site) -> Handler:
    """An index beyond the table gives zero, or with tbx the lane of the first operand."""

    def run(machine: Machine, *operands: Value) -> Value:
        *parts, indices = operands
        defaults = parts.pop(0) if ".tbx" in site.callee else (0,) * len(indices)
        table = tuple(chain(*parts))

        def chosen(index: Value, default: Value) -> Value:
            return tables.looked_up(
                site, machine, index, 0xFF, lambda i: table[i] if i < len(table) else default
            )

        return tuple(map(chosen, indices, defaults))

    return run


# Floats


def _to_integer(sign: str, rounding: str) -> Builder:
    """It saturates, and a NaN gives zero."""

    def build(site: Site) -> Handler:
        bits = tables.result_bits(site)
        low, high = integer_range(bits, sign == "s")

        def kernel(value: float, fraction_bits: int = 0) -> int:
            value *= 1 << min(fraction_bits, _MOST_FRACTION_BITS)
            whole = ROUNDINGS[rounding](value) if math.isfinite(value) else value
            return 0 if math.isnan(value) else int(max(low, min(whole, high))) & ones(bits)

        return routed(site, alike, lane_of(site, kernel))

    return build


def _from_fixed_point(sign: str) -> Builder:
    def build(site: Site) -> Handler:
        wanted, bits = floats.exact(site.type), site.lane_bits()

        def kernel(value: int, fraction_bits: int) -> Value:
            number = signed(value, bits) if sign == "s" else value
            return wanted.value(Fraction(number, 1 << min(fraction_bits, _MOST_FRACTION_BITS)))

        return routed(site, alike, lane_of(site, kernel))

    return build


def _floating(kernel: Callable[..., Value]) -> Builder:
    """`kernel` takes the type of the result's lanes, then the numbers."""
    return lambda site: routed(site, alike, lane_of(site, partial(kernel, site.type.scalar)))


def _extended_product(type_: Type, a: float, b: float) -> Value:
    if {abs(a), abs(b)} == {0, math.inf}:
        return math.copysign(2, a) * math.copysign(1, b)
    return rounded(type_, "mul")(a, b)


def _across(name: str) -> Builder:
    return lambda site: partial(_folded, same_as(site, name))


def _folded(combine: Handler, machine: Machine, lanes: Value) -> Value:
    return tables.pairwise(machine, combine, lanes)


# Memory. ldN and stN interleave N vectors; ld1xN and st1xN put them one after the other.


def _load(site: Site) -> Handler:
    assert isinstance(site.type, StructType)
    parts, vector, word = len(site.type.fields), site.type.fields[0], site.callee.split(".")[3]
    assert isinstance(vector, VectorType)
    count = vector.count
    in_memory = VectorType(parts * (1 if word.endswith(("r", "lane")) else count), vector.element)

    def run(machine: Machine, *operands: Value) -> Value:
        lanes = load(machine, operands[-1], in_memory)
        if word.endswith("lane"):
            at = _lane_number(operands[-2], count)
            given = zip(passed_on(machine, operands[:parts]), lanes, strict=True)
            return tuple([(*old[:at], new, *old[at + 1 :]) for old, new in given])
        if word.endswith("r"):
            return tuple([(lane,) * count for lane in lanes])
        return tuple(
            chunks(lanes, count) if "x" in word else [lanes[i::parts] for i in range(parts)]
        )

    return run


def _store(site: Site) -> Handler:
    word, lane = site.callee.split(".")[3], site.operand_type().scalar

    def run(machine: Machine, *operands: Value) -> None:
        *parts, address = operands
        if word.endswith("lane"):
            at = _lane_number(parts.pop(), len(parts[0]))
            parts = [part[at : at + 1] for part in parts]
        lanes = tuple(chain(*(parts if "x" in word else zip(*parts, strict=True))))
        store(machine, address, VectorType(len(lanes), lane), lanes)

    return run


def _in_registers(build: Builder) -> Builder:
    """LLVM lets these intrinsics have any type, but the instructions exist for only a few."""

    def checked(site: Site) -> Handler:
        results = site.type.fields if isinstance(site.type, StructType) else [site.type]
        for type_ in (*results, *[operand.type for operand in site.instruction.operands]):
            if isinstance(type_, VectorType):
                fits = not type_.scalable and site.layout.bits(type_) in (64, 128)
            else:
                fits = True
            if not fits or (isinstance(type_.scalar, FloatType) and floats.is_wide(type_.scalar)):
                raise Unsupported(f"the intrinsic @{site.callee}")
        return build(site)

    return checked


TABLE: dict[str, Builder] = {
    **_by_sign("s"),
    **_by_sign("u"),
    "abs": integer("s", lambda n, a: abs(a)),
    "sqabs": integer("s", lambda n, a: abs(a), "s"),
    "sqneg": integer("s", lambda n, a: -a, "s"),
    "cls": integer("s", lambda n, a: n - 1 - max(a, ~a).bit_length()),
    "addp": like("add", pairs),
    "suqadd": integer("su", lambda n, a, b: a + b, "s"),
    "usqadd": integer("us", lambda n, a, b: a + b, "u"),
    "raddhn": integer("u", lambda n, a, b: _right(a + b, n, rounds=True)),
    "rsubhn": integer("u", lambda n, a, b: _right(a - b, n, rounds=True)),
    "sqdmull sqdmulls.scalar": integer("s", lambda n, a, b: 2 * a * b, "s"),
    "sqdmulh": integer("s", partial(_doubled_high, rounds=False), "s"),
    "sqrdmulh": integer("s", partial(_doubled_high, rounds=True), "s"),
    "sqdmulh.lane{,q}": integer("s", partial(_doubled_high, rounds=False), "s", _one_lane),
    "sqrdmulh.lane{,q}": integer("s", partial(_doubled_high, rounds=True), "s", _one_lane),
    "sqrdmlah": _accumulating(1),
    "sqrdmlsh": _accumulating(-1),
    "usdot": _dot_product("us"),
    "pmul pmull": integer("u", lambda n, a, b: tables.carryless_product(a, b)),
    "pmull64": _wide_carryless,
    "sqshlu": integer("s", _shift, "u"),
    "rshrn": _narrowing("u", "", rounds=True),
    "sqshrun": _narrowing("s", "u", rounds=False),
    "sqrshrun": _narrowing("s", "u", rounds=True),
    "{,scalar.}sqxtun": integer("s", lambda n, a: a, "u"),
    "vsli": _inserting(1),
    "vsri": _inserting(-1),
    "tb{l,x}{1,2,3,4}": _table,
    "faddp": like("fadd", pairs),
    "faddv": _across("fadd"),
    **{
        f"f{side}{kind}{form}": build(f"llvm.{side}{ending}")
        for side in ("min", "max")
        for kind, ending in (("", "imum"), ("nm", "num"))
        for form, build in (("", like), ("p", partial(like, route=pairs)), ("v", _across))
    },
    "fabd": _floating(lambda type_, a, b: abs(rounded(type_, "sub")(a, b))),
    "fmulx": _floating(_extended_product),
    "facge": _floating(lambda type_, a, b: ones(type_.bits) if abs(a) >= abs(b) else 0),
    "facgt": _floating(lambda type_, a, b: ones(type_.bits) if abs(a) > abs(b) else 0),
    "vcvtfp2hf": _floating(lambda _, a: floats.to_bits(_HALF, floats.exact(_HALF).value(a))),
    "vcvthf2fp": _floating(lambda _, a: floats.from_bits(_HALF, a)),
    "ld{2,3,4}{,r,lane} ld1x{2,3,4}": _load,
    "st{2,3,4}{,lane} st1x{2,3,4}": _store,
}
SCALAR_TABLE: dict[str, Builder] = {
    "sisd.fabd": TABLE["fabd"],
    **{
        f"crc32{kind}{size}": tables.crc(polynomial, bits)
        for kind, polynomial in (("", tables.CRC32), ("c", tables.CRC32C))
        for size, bits in zip("bhwx", (8, 16, 32, 64), strict=True)
    },
}
tables.define("aarch64.neon.", {names: _in_registers(build) for names, build in TABLE.items()})
tables.define("aarch64.", SCALAR_TABLE)
tables.define("aarch64.", {"hint isb prefetch": returning(None), "dmb dsb": tables.fence})
