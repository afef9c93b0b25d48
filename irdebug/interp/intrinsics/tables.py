"""The parts of which the tables of x86 and NEON intrinsics are made.

An entry is a route, which says what scalars each lane of the result is made from, and the
arithmetic on those. So poison and drawn bits reach only the lanes that depend on them. That is
needed, as LLVM puts poison in the lanes that an intrinsic ignores.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from itertools import chain, repeat
from operator import xor

from irdebug.interp import Machine
from irdebug.interp.ops.arithmetic import integer_range
from irdebug.interp.ops.lanes import Kernel, on_scalars
from irdebug.interp.ops.masks import MaskRule
from irdebug.interp.registry import Builder, Handler, Site, borrowed, intrinsic
from irdebug.interp.taint import link, passed_on
from irdebug.interp.values import Drawn, Poison, Value, drawn_mask, ones, plain, scalars
from irdebug.interp.values.bits import scalar_from_bits
from irdebug.ir import Type, VectorType

Route = Callable[..., Iterable[Sequence[Value]]]

CRC32, CRC32C = 0xEDB8_8320, 0x82F6_3B78  # the polynomials, with their bits reversed
# From a finite float to an integer, by the names of LLVM's intrinsics.
ROUNDINGS: dict[str, Callable[[float], int]] = {
    "roundeven": round,
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "round": lambda x: math.trunc(x) + math.trunc(2 * math.modf(x)[0]),
}


def expanded(patterns: str) -> list[str]:
    """Names apart by spaces, with braces as in a shell: `{s,u}max` is smax and umax."""
    names = []
    for pattern in patterns.split():
        if found := re.fullmatch(r"(.*?)\{(.*?)\}(.*)", pattern):
            names += expanded(" ".join(found[1] + part + found[3] for part in found[2].split(",")))
        else:
            names.append(pattern)
    return names


def define(prefix: str, table: Mapping[str, Builder]) -> None:
    for patterns, build in table.items():
        intrinsic(*[prefix + name for name in expanded(patterns)])(build)


# Routes


def alike(*operands: Value) -> Iterable[Sequence[Value]]:
    """The same lane of each operand. A scalar serves every lane."""
    if not any(type(operand) is tuple for operand in operands):
        return [operands]
    return zip(*[o if type(o) is tuple else repeat(o) for o in operands], strict=False)


def chunks(lanes: Sequence[Value], size: int) -> list[Sequence[Value]]:
    return [lanes[start : start + size] for start in range(0, len(lanes), size)]


def groups(size: int) -> Route:
    """So many neighbours of the first operand, then the same ones of the second."""
    return lambda *operands: [
        tuple(chain(*parts)) for parts in zip(*[chunks(o, size) for o in operands], strict=True)
    ]


def pairs(*operands: Value) -> Iterable[Sequence[Value]]:
    """Two neighbours, going through one operand after the other."""
    return chunks(tuple(chain(*operands)), 2)


def everything(*operands: Value) -> Iterable[Sequence[Value]]:
    return [tuple(scalars(operands))]


def zero(lane: Type) -> Value:
    return scalar_from_bits(lane, 0)


def routed(site: Site, route: Route, lane: Handler) -> Handler:
    """Lanes of the result beyond the end of the route are zero."""
    count = site.type.count if isinstance(site.type, VectorType) else 0
    filler = zero(site.type.scalar)

    def run(machine: Machine, *operands: Value) -> Value:
        lanes = [lane(machine, *group) for group in route(*operands)]
        return (*lanes, *[filler] * (count - len(lanes))) if count else lanes[0]

    return run


# Arithmetic


def result_bits(site: Site) -> int:
    return site.layout.bits(site.type.scalar)


def lane_of(site: Site, kernel: Kernel, rule: MaskRule | None = None) -> Handler:
    return on_scalars(result_bits(site), kernel, rule)


def integer(
    signs: str, compute: Callable[..., int], saturate: str = "", route: Route = alike
) -> Builder:
    """`compute` takes the width of the result's lanes, then the numbers.

    `signs` has an s or u for each number, and its last letter serves the rest. The result wraps,
    unless `saturate` is s or u.
    """

    def build(site: Site) -> Handler:
        bits, last = result_bits(site), len(site.instruction.operands) - 1
        low, high = integer_range(bits, saturate == "s")
        # What to subtract where the top bit is set, for more numbers than any route gives.
        letters = signs.ljust(32, signs[-1])
        spans = [(s == "s") << site.lane_bits(min(i, last)) for i, s in enumerate(letters)]

        def kernel(*values: int) -> int:
            paired = zip(values, spans, strict=False)
            exact = compute(bits, *[value - (value << 1 & span) for value, span in paired])
            return (max(low, min(exact, high)) if saturate else exact) & ones(bits)

        return routed(site, route, lane_of(site, kernel))

    return build


def same_as(site: Site, name: str, count: int = 2) -> Handler:
    """An instruction or intrinsic of LLVM's, on so many scalars."""
    return borrowed(site, name, site.type.scalar, *[site.operand_type().scalar] * count)


def like(name: str, route: Route = alike, count: int = 2) -> Builder:
    return lambda site: routed(site, route, same_as(site, name, count))


def pairwise(machine: Machine, combine: Handler, lanes: Sequence[Value]) -> Value:
    """Neighbours first, then neighbouring results: with floats, the order shows."""
    while len(lanes) > 1:
        lanes = [combine(machine, *pair) for pair in chunks(lanes, 2)]
    return lanes[0]


def shifted(value: int, left: int, bits: int) -> int:
    """A negative count shifts right. A huge one needs no huge number."""
    return value << min(left, bits + 1) if left >= 0 else value >> min(-left, bits + 1)


def carryless_product(a: int, b: int) -> int:
    return reduce(xor, (a << at for at in range(b.bit_length()) if b >> at & 1), 0)


def crc(polynomial: int, data_bits: int) -> Builder:
    def compute(_: int, total: int, data: int) -> int:
        total = total & ones(32) ^ data & ones(data_bits)
        for _bit in range(data_bits):
            total = total >> 1 ^ (polynomial if total & 1 else 0)
        return total

    return integer("u", compute)


def fence(site: Site) -> Handler:
    return lambda machine, *_: machine.fence(frozenset({"seq_cst"}))


def looked_up(
    site: Site, machine: Machine, index: Value, used_bits: int, find: Callable[[int], Value]
) -> Value:
    """The lane that `find` chooses by some bits of an index."""
    if type(index) is Poison:
        return passed_on(machine, index)
    lane = find(plain(index) & used_bits)
    if type(lane) is Poison or not drawn_mask(index) & used_bits:
        return passed_on(machine, lane)
    return Drawn(plain(lane), ones(result_bits(site)), link(machine, index.origin, poison=False))
