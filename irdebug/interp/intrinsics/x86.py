"""x86 intrinsics on integers, bits and memory, from SSE2 to AVX2. Floats are in x86_floating.py.

Each entry is tested against the processor.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from irdebug.interp import Kind, Machine, processor
from irdebug.interp.checks.access import load, store
from irdebug.interp.intrinsics import tables
from irdebug.interp.intrinsics.tables import Route, chunks, groups, integer, lane_of, routed
from irdebug.interp.intrinsics.vector import defined_mask
from irdebug.interp.ops import masks
from irdebug.interp.ops.lanes import on_scalars
from irdebug.interp.registry import Builder, Handler, Site, borrowed, returning
from irdebug.interp.taint import defined, passed_on
from irdebug.interp.values import Value, ones, signed
from irdebug.ir.types import I1, IntType, Type, VectorType

BLOCK_BITS = 128  # most AVX instructions do to each half what SSE does to the whole


def lanes_in(type_: Type) -> int:
    assert isinstance(type_, VectorType)
    return type_.count


def by_block(route: Route, build: Callable[[Route], Builder]) -> Builder:
    """Follow a route in each 128 bits of the operands."""

    def built(site: Site) -> Handler:
        size = BLOCK_BITS // site.lane_bits()

        def blockwise(*operands: Value) -> Iterable[Sequence[Value]]:
            blocks = zip(*[chunks(operand, size) for operand in operands], strict=True)
            return chain(*[route(*block) for block in blocks])

        return build(blockwise)(site)

    return built


def _pack(saturate: str) -> Builder:
    return by_block(
        lambda a, b: zip(a + b), lambda route: integer("s", lambda n, a: a, saturate, route)
    )


def _horizontal(sign: int, saturate: str = "") -> Builder:
    return by_block(
        tables.pairs, lambda route: integer("s", lambda n, a, b: a + sign * b, saturate, route)
    )


def _distance(_: int, *values: int) -> int:
    """Between the first half of the numbers and the second."""
    return sum(abs(a - b) for a, b in zip(values, values[len(values) // 2 :], strict=False))


def _sliding_blocks(a: Value, b: Value, control: int) -> Iterable[Sequence[Value]]:
    for start in range(0, len(a), 16):
        from_a, from_b = start + (control & 4), start + 4 * (control & 3)
        yield from (a[at : at + 4] + b[from_b : from_b + 4] for at in range(from_a, from_a + 8))
        control >>= 3


def _least_and_place(site: Site) -> Handler:
    least = lane_of(site, min)
    place = lane_of(site, lambda *lanes: lanes.index(min(lanes)))
    return lambda machine, lanes: (least(machine, *lanes), place(machine, *lanes), *[0] * 6)


def _shift(site: Site) -> Handler:
    """The count is an integer, a vector of counts, or the low 64 bits of a vector."""
    bits, word = site.lane_bits(), site.callee.split(".")[3]
    direction = 1 if word.startswith("psll") else -1

    def kernel(value: int, *parts: int) -> int:
        count = sum(part << bits * index for index, part in enumerate(parts))
        value = signed(value, bits) if word.startswith("psra") else value
        return tables.shifted(value, direction * count, bits) & ones(bits)

    def shared_count(lanes: Value, count: Value) -> Iterable[Sequence[Value]]:
        return [(lane, *count[: 64 // bits]) for lane in lanes]

    lane = lane_of(site, kernel, lambda v, d: -1 if any(d[1:]) else kernel(d[0], *v[1:]))
    return routed(site, tables.alike if word[-1] in "iv" else shared_count, lane)


# Choosing lanes


def _permutation(site: Site) -> Handler:
    bits = site.lane_bits()
    size = (2 * BLOCK_BITS if ".perm" in site.callee else BLOCK_BITS) // bits
    unused = 1 if bits == 64 else 0  # low bits of an index
    zeroing = 0x80 if bits == 8 else 0

    def run(machine: Machine, lanes: Value, indices: Value) -> Value:
        def chosen(block: Value, index: Value) -> Value:
            used = size - 1 << unused | zeroing
            return tables.looked_up(
                site, machine, index, used, lambda i: 0 if i & zeroing else block[i >> unused]
            )

        blocks = chunks(lanes, size)
        return tuple([chosen(blocks[at // size], index) for at, index in enumerate(indices)])

    return run


def _signs(site: Site, index: int) -> Handler:
    """From an operand to the top bit of each of its lanes."""
    source = site.operand_type(index)
    count = lanes_in(source)
    numbers = VectorType(count, IntType(site.lane_bits(index)))
    cast = borrowed(site, "bitcast", numbers, source)
    less = borrowed(site, "icmp", VectorType(count, I1), numbers, numbers, predicate="slt")
    return lambda machine, lanes: less(machine, cast(machine, lanes), (0,) * count)


def _sign_bits(site: Site, index: int = 0) -> Handler:
    signs = _signs(site, index)

    def joined(bits: Sequence[int]) -> int:
        return sum(bit << at for at, bit in enumerate(bits))

    join = on_scalars(32, lambda *bits: joined(bits), lambda _, drawn: joined(drawn))
    return lambda machine, lanes: join(machine, *signs(machine, lanes))


def _blend(site: Site) -> Handler:
    signs, truths = _signs(site, 2), VectorType(lanes_in(site.type), I1)
    select = borrowed(site, "select", site.type, truths, site.type, site.type)
    return lambda machine, a, b, mask: select(machine, signs(machine, mask), b, a)


def _test(site: Site) -> Handler:
    """z: no bit is in both. c: none is in the second alone. nzc: neither of those holds."""
    word, source = site.callee.split(".")[3], site.operand_type()
    whole = IntType(site.layout.bits(source))
    number = _sign_bits(site) if word[0] == "v" else borrowed(site, "bitcast", whole, source)
    flips = {"z": [0], "c": [-1], "nzc": [0, -1]}[word[5:]]

    def kernel(a: int, b: int) -> int:
        found = [(a ^ flip) & b for flip in flips]
        return int(all(found) if len(flips) > 1 else not found[0])

    def rule(values: Sequence[int], drawn: Sequence[int]) -> int:
        a, b = values
        unsure = [((a ^ flip) & b, masks.of_and((a ^ flip, b), drawn)) for flip in flips]
        return any(mask and not bits & ~mask for bits, mask in unsure)

    test = lane_of(site, kernel, rule)
    return lambda machine, a, b: test(machine, number(machine, a), number(machine, b))


# Memory. A lane that is off is not touched.


def _enabled(site: Site, index: int) -> Callable[[Machine, Value], list[int]]:
    signs = _signs(site, index)
    return lambda machine, mask: [
        at for at, on in enumerate(defined_mask(machine, signs(machine, mask))) if on
    ]


def _address(machine: Machine, base: Value, offset: int) -> Value:
    return defined(machine, base, "the address", Kind.POISON_POINTER) + offset


def _masked_load(site: Site) -> Handler:
    enabled, lane, size = _enabled(site, 1), site.type.scalar, tables.result_bits(site) // 8

    def run(machine: Machine, base: Value, mask: Value) -> Value:
        lanes = [tables.zero(lane)] * len(mask)
        for at in enabled(machine, mask):
            lanes[at] = load(machine, _address(machine, base, at * size), lane)
        return tuple(lanes)

    return run


def _masked_store(site: Site) -> Handler:
    enabled, data = _enabled(site, 1), 0 if "maskmov" in site.callee else 2
    lane, size = site.operand_type(data).scalar, site.lane_bits(data) // 8

    def run(machine: Machine, *operands: Value) -> None:
        for at in enabled(machine, operands[1]):
            address = _address(machine, operands[2 - data], at * size)
            store(machine, address, lane, operands[data][at])

    return run


def _gather(site: Site) -> Handler:
    enabled, lane, bits = _enabled(site, 3), site.type.scalar, site.lane_bits(2)

    def run(machine: Machine, *operands: Value) -> Value:
        others, base, indices, mask, scale = operands
        unused = max(len(others) - len(indices), 0)
        lanes = [*others[: len(indices)], *[tables.zero(lane)] * unused]
        for at in enabled(machine, mask[: len(indices)] + (tables.zero(lane),) * unused):
            index = defined(machine, indices[at], "an index of the gather", Kind.POISON_POINTER)
            lanes[at] = load(machine, _address(machine, base, signed(index, bits) * scale), lane)
        return passed_on(machine, tuple(lanes))

    return run


# Scalars


def _moving_bits(move: Callable[[int, int], int]) -> Builder:
    """Some bits of the first operand go where the second says."""
    return lambda site: lane_of(site, move, masks.of_shift(move))


def _set_bits(mask: int) -> Iterable[tuple[int, int]]:
    return enumerate(at for at in range(mask.bit_length()) if mask >> at & 1)


def _with_carry(site: Site) -> Handler:
    bits, sign = site.lane_bits(1), 1 if "add" in site.callee else -1
    carry = on_scalars(8, lambda c, a, b: a + sign * (b + bool(c)) >> bits & 1, lambda *_: 1)
    total = on_scalars(bits, lambda c, a, b: a + sign * (b + bool(c)) & ones(bits))
    return lambda machine, *operands: (carry(machine, *operands), total(machine, *operands))


def _chosen_halves(a: Value, b: Value, control: int) -> Iterable[Sequence[Value]]:
    return [(a[control & 1], b[control >> 4 & 1], start) for start in (0, 64)]


TABLE: dict[str, Builder] = {
    "{sse2,avx2}.pavg.{b,w}": integer("u", lambda n, a, b: a + b + 1 >> 1),
    "{sse2,avx2}.pmulh.w": integer("s", lambda n, a, b: a * b >> n),
    "{sse2,avx2}.pmulhu.w": integer("u", lambda n, a, b: a * b >> n),
    "ssse3.pmul.hr.sw.128 avx2.pmul.hr.sw": integer("s", lambda n, a, b: a * b + 0x4000 >> 15),
    "{sse2,avx2}.pmadd.wd": integer("s", lambda n, a, b, c, d: a * c + b * d, "", groups(2)),
    "ssse3.pmadd.ub.sw.128 avx2.pmadd.ub.sw": integer(
        "uus", lambda n, a, b, c, d: a * c + b * d, "s", groups(2)
    ),
    "{sse2,avx2}.psad.bw": integer("u", _distance, "", groups(8)),
    "{sse41,avx2}.mpsadbw": integer("u", _distance, "", _sliding_blocks),
    "ssse3.psign.{b,w,d}.128 avx2.psign.{b,w,d}": integer(
        "s", lambda n, a, b: a * ((b > 0) - (b < 0))
    ),
    "sse2.packss{wb,dw}.128 avx2.packss{wb,dw}": _pack("s"),
    "sse2.packuswb.128 sse41.packusdw avx2.packus{wb,dw}": _pack("u"),
    "ssse3.phadd.{w,d}.128 avx2.phadd.{w,d}": _horizontal(1),
    "ssse3.phsub.{w,d}.128 avx2.phsub.{w,d}": _horizontal(-1),
    "ssse3.phadd.sw.128 avx2.phadd.sw": _horizontal(1, "s"),
    "ssse3.phsub.sw.128 avx2.phsub.sw": _horizontal(-1, "s"),
    "sse41.phminposuw": _least_and_place,
    "{sse2,avx2}.ps{ll,rl}{,i}.{w,d,q} {sse2,avx2}.psra{,i}.{w,d}": _shift,
    "avx2.ps{ll,rl}v.{d,q}{,.256} avx2.psrav.d{,.256}": _shift,
    "ssse3.pshuf.b.128 avx2.{pshuf.b,permd,permps} avx.vpermilvar.p{s,d}{,.256}": _permutation,
    "{sse41,avx2}.pblendvb sse41.blendvp{s,d} avx.blendv.p{s,d}.256": _blend,
    "sse2.pmovmskb.128 avx2.pmovmskb sse.movmsk.ps sse2.movmsk.pd": _sign_bits,
    "avx.movmsk.p{s,d}.256": _sign_bits,
    "sse41.ptest{z,c,nzc} avx.ptest{z,c,nzc}.256 avx.vtest{z,c,nzc}.p{s,d}{,.256}": _test,
    "sse3.ldu.dq avx.ldu.dq.256": lambda site: lambda machine, at: load(machine, at, site.type),
    "avx.maskload.p{s,d}{,.256} avx2.maskload.{d,q}{,.256}": _masked_load,
    "avx.maskstore.p{s,d}{,.256} avx2.maskstore.{d,q}{,.256} sse2.maskmov.dqu": _masked_store,
    "avx2.gather.{d,q}.{d,q,ps,pd}{,.256}": _gather,
    "bmi.bextr.{32,64}": _moving_bits(lambda a, b: a >> (b & 0xFF) & ones(b >> 8 & 0xFF)),
    "bmi.bzhi.{32,64}": _moving_bits(lambda a, b: a & ones(b & 0xFF)),
    "bmi.pdep.{32,64}": _moving_bits(lambda a, b: sum((a >> i & 1) << j for i, j in _set_bits(b))),
    "bmi.pext.{32,64}": _moving_bits(lambda a, b: sum((a >> j & 1) << i for i, j in _set_bits(b))),
    "{addcarry,subborrow}.{32,64}": _with_carry,
    "pclmulqdq": integer(
        "u", lambda n, a, b, start: tables.carryless_product(a, b) >> start, "", _chosen_halves
    ),
    **{f"sse42.crc32.{max(n, 32)}.{n}": tables.crc(tables.CRC32C, n) for n in (8, 16, 32, 64)},
}
tables.define("x86.", TABLE)
tables.define(
    "x86.",
    {
        "sse2.{pause,clflush,lfence} sse.sfence avx.vzero{upper,all}": returning(None),
        "sse2.mfence": tables.fence,
        "xgetbv": returning(processor.XCR0),
    },
)
