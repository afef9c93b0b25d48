"""x86 intrinsics on floats, in the default rounding mode. Each is tested against the processor."""

import math
from collections.abc import Iterable, Sequence
from itertools import cycle

from irdebug.interp import Builder, Handler, Machine, Site, Unsupported
from irdebug.interp.intrinsics import tables
from irdebug.interp.intrinsics.tables import ROUNDINGS, alike, lane_of, like, routed, same_as
from irdebug.interp.intrinsics.x86 import BLOCK_BITS, by_block
from irdebug.interp.ops.arithmetic import rounded
from irdebug.interp.ops.floating import PREDICATES
from irdebug.interp.taint import passed_on
from irdebug.interp.values import Value, floats, ones
from irdebug.ir import FloatType

# By the low bits of the immediate, as <avxintrin.h> and <smmintrin.h> number them.
_COMPARISONS = "oeq olt ole uno une uge ugt ord ueq ult ule false one oge ogt true".split()
_MODES = ("roundeven", "floor", "ceil", "trunc")
_CURRENT_MODE = 4
_HALF = FloatType("half")


def _packed_or_low(site: Site, lane: Handler) -> Handler:
    """The scalar forms compute the low lane, and copy the rest from the first operand."""
    if not site.callee.endswith(("ss", "sd")):
        return routed(site, alike, lane)

    def run(machine: Machine, *operands: Value) -> Value:
        low = next(iter(alike(*operands)))
        return lane(machine, *low), *passed_on(machine, operands[0][1:])

    return run


def _extremum(site: Site) -> Handler:
    """The second operand wins a tie, and wherever there is a NaN."""
    if ".min." in site.callee:
        return _packed_or_low(site, lane_of(site, lambda a, b: a if a < b else b))
    return _packed_or_low(site, lane_of(site, lambda a, b: a if a > b else b))


def _holds(predicate: str, a: float, b: float) -> bool:
    return ("<" if a < b else ">" if a > b else "=" if a == b else "?") in PREDICATES[predicate]


def _comparison(site: Site) -> Handler:
    lane = floats.lane_type(site.type)
    true = floats.from_bits(lane, ones(lane.bits))
    return _packed_or_low(
        site, lane_of(site, lambda a, b, n: true if _holds(_COMPARISONS[n & 15], a, b) else 0.0)
    )


def _low_comparison(site: Site) -> Handler:
    relation = site.callee.split(".")[3].partition("comi")[2]
    predicate = "une" if relation == "neq" else f"o{relation}"
    lane = lane_of(site, lambda a, b: int(_holds(predicate, a, b)), lambda *_: 1)
    return routed(site, lambda a, b: [(a[0], b[0])], lane)


def _mode(control: int) -> str:
    return _MODES[0 if control & _CURRENT_MODE else control & 3]


def _round(site: Site) -> Handler:
    by_mode = {mode: same_as(site, f"llvm.{mode}", 1) for mode in _MODES}
    return _packed_or_low(site, lambda machine, *lane: by_mode[_mode(lane[-1])](machine, lane[-2]))


def _to_integer(site: Site) -> Handler:
    """What does not fit becomes the least integer."""
    whole = ROUNDINGS["trunc" if "cvtt" in site.callee else "roundeven"]
    least = 1 << tables.result_bits(site) - 1

    def kernel(value: float) -> int:
        fits = math.isfinite(value) and -least <= whole(value) < least
        return whole(value) % (2 * least) if fits else least

    return routed(site, alike if "dq" in site.callee else lambda a: [a[:1]], lane_of(site, kernel))


def _narrow_low(site: Site) -> Handler:
    narrow = lane_of(site, floats.round_to_single)
    return lambda machine, a, b: (narrow(machine, b[0]), *passed_on(machine, a[1:]))


def _to_half(site: Site) -> Handler:
    def kernel(value: float, control: int) -> int:
        if _mode(control) != "roundeven":
            raise Unsupported(f"@{site.callee} with a rounding other than to nearest")
        return floats.to_bits(_HALF, floats.exact(_HALF).value(value))

    return routed(site, alike, lane_of(site, kernel))


def _alternating(site: Site) -> Handler:
    """The last operand is subtracted in the even lanes, and added in the odd ones."""
    compute = rounded(site.type, "fma" if "fma" in site.callee else "add")

    def route(*operands: Value) -> Iterable[Sequence[Value]]:
        return zip(cycle((-1, 1)), *operands)

    return routed(site, route, lane_of(site, lambda sign, *x: compute(*x[:-1], sign * x[-1])))


def _dot_product(site: Site) -> Handler:
    size = BLOCK_BITS // site.lane_bits()
    multiply, add = same_as(site, "fmul"), same_as(site, "fadd")

    def run(machine: Machine, a: Value, b: Value, control: int) -> Value:
        products = [
            multiply(machine, *factors) if control >> 4 + at % size & 1 else 0.0
            for at, factors in enumerate(zip(a, b, strict=True))
        ]
        sums = [tables.pairwise(machine, add, block) for block in tables.chunks(products, size)]
        return tuple(
            [sums[at // size] if control >> at % size & 1 else 0.0 for at in range(len(a))]
        )

    return run


def _insert(site: Site) -> Handler:
    def run(machine: Machine, a: Value, b: Value, control: int) -> Value:
        lanes = list(a)
        lanes[control >> 4 & 3] = b[control >> 6]
        return passed_on(machine, tuple([0.0 if control >> i & 1 else lanes[i] for i in range(4)]))

    return run


TABLE: dict[str, Builder] = {
    "sse.{min,max}.{ps,ss} sse2.{min,max}.{pd,sd} avx.{min,max}.p{s,d}.256": _extremum,
    "sse.cmp.{ps,ss} sse2.cmp.{pd,sd} avx.cmp.p{s,d}.256": _comparison,
    "sse.{,u}comi{eq,neq,lt,le,gt,ge}.ss sse2.{,u}comi{eq,neq,lt,le,gt,ge}.sd": _low_comparison,
    "sse41.round.{p,s}{s,d} avx.round.p{s,d}.256": _round,
    "sse.cvt{,t}ss2si{,64} sse2.cvt{,t}sd2si{,64}": _to_integer,
    "sse2.cvt{,t}p{s,d}2dq avx.cvt{,t}.p{s,d}2dq.256": _to_integer,
    "sse2.cvtpd2ps avx.cvt.pd2.ps.256": like("fptrunc", count=1),
    "sse2.cvtsd2ss": _narrow_low,
    "vcvtps2ph.{128,256}": _to_half,
    "sse3.addsub.p{s,d} avx.addsub.p{s,d}.256 fma.vfmaddsub.p{s,d}{,.256}": _alternating,
    "sse3.hadd.p{s,d} avx.hadd.p{s,d}.256": by_block(tables.pairs, lambda r: like("fadd", r)),
    "sse3.hsub.p{s,d} avx.hsub.p{s,d}.256": by_block(tables.pairs, lambda r: like("fsub", r)),
    "sse41.dpp{s,d} avx.dp.ps.256": _dot_product,
    "sse41.insertps": _insert,
}
tables.define("x86.", TABLE)
