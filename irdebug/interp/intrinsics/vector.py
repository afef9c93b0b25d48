"""Intrinsics that reduce vectors or rearrange their lanes."""

from functools import reduce
from itertools import chain, compress

from irdebug.interp import Machine
from irdebug.interp.ops.lanes import on_scalars
from irdebug.interp.registry import Handler, Site, borrowed, intrinsic
from irdebug.interp.stops import Kind, MakesPoison, UndefinedBehavior
from irdebug.interp.taint import defined, new_poison, passed_on
from irdebug.interp.values import Poison, Value, ones, signed, worst_taint
from irdebug.interp.values.shapes import check_holdable
from irdebug.ir import Type, VectorType

REDUCTIONS = {
    **{name: name for name in "add mul and or xor fadd fmul".split()},
    **{name: f"llvm.{name}" for name in "smax smin umax umin".split()},
    **{f"f{side}": f"llvm.{side}num" for side in ("max", "min")},
    **{f"f{side}imum": f"llvm.{side}imum" for side in ("max", "min")},
}
_FACTORS = range(2, 9)


def lane_count(site: Site, type_: Type) -> int:
    assert isinstance(type_, VectorType)
    check_holdable(site.layout, type_)
    return site.layout.lanes(type_)


@intrinsic(*[f"vector.reduce.{name}" for name in REDUCTIONS])
def reduction(site: Site) -> Handler:
    """In the order of the lanes, which `reassoc` allows too."""
    lane = site.type
    combine = borrowed(site, REDUCTIONS[site.callee.split(".")[3]], lane, lane, lane)

    def run(machine: Machine, *operands: Value) -> Value:
        *start, lanes = operands
        return reduce(lambda a, b: combine(machine, a, b), (*start, *lanes))

    return run


@intrinsic("vector.partial.reduce.add vector.partial.reduce.fadd")
def partial_reduction(site: Site) -> Handler:
    add = borrowed(site, site.callee.split(".")[4], site.type, site.type, site.type)

    def run(machine: Machine, total: Value, lanes: Value) -> Value:
        for start in range(0, len(lanes), len(total)):
            total = add(machine, total, lanes[start : start + len(total)])
        return total

    return run


@intrinsic("stepvector")
def stepvector(site: Site) -> Handler:
    mask = ones(site.layout.bits(site.type.scalar))
    lanes = tuple(lane & mask for lane in range(lane_count(site, site.type)))
    return lambda machine: lanes


@intrinsic("vector.reverse")
def reverse(site: Site) -> Handler:
    return lambda machine, lanes: passed_on(machine, lanes[::-1])


def _outside(machine: Machine, site: Site) -> Value:
    poison = new_poison(machine, f"@{site.callee} reaches outside its vector: that gives poison")
    return (poison,) * lane_count(site, site.type)


@intrinsic("vector.extract vector.insert")
def subvector(site: Site) -> Handler:
    inserts = "insert" in site.callee
    part = site.operand_type(1) if inserts else site.type
    assert isinstance(part, VectorType)
    count, scale = site.layout.lanes(part), site.layout.vscale if part.scalable else 1

    def run(machine: Machine, whole: Value, *rest: Value) -> Value:
        start = rest[-1] * scale
        if start + count > len(whole):
            return _outside(machine, site)
        if inserts:
            return whole[:start] + passed_on(machine, rest[0]) + whole[start + count :]
        return passed_on(machine, whole[start : start + count])

    return run


@intrinsic("vector.splice vector.splice.left vector.splice.right")
def splice(site: Site) -> Handler:
    def run(machine: Machine, left: Value, right: Value, offset: Value) -> Value:
        if type(offset) is Poison:
            return (passed_on(machine, offset),) * len(left)
        count, offset = len(left), signed(defined(machine, offset, "the offset", Kind.NOUNDEF), 32)
        if abs(offset) > count:
            return _outside(machine, site)
        start = count - abs(offset) if offset < 0 or ".right" in site.callee else offset
        return passed_on(machine, (left + right)[start : start + count])

    return run


@intrinsic(*[f"vector.interleave{factor}" for factor in _FACTORS])
def interleave(site: Site) -> Handler:
    return lambda machine, *parts: passed_on(machine, tuple(chain(*zip(*parts, strict=True))))


@intrinsic(*[f"vector.deinterleave{factor}" for factor in _FACTORS])
def deinterleave(site: Site) -> Handler:
    factor = int(site.callee.split(".")[2][-1])
    return lambda machine, lanes: passed_on(machine, tuple(lanes[i::factor] for i in range(factor)))


@intrinsic("get.active.lane.mask")
def active_lane_mask(site: Site) -> Handler:
    is_active = on_scalars(1, lambda base, n, i: int(base + i < n))
    lanes = lane_count(site, site.type)
    return lambda machine, base, n: tuple([is_active(machine, base, n, i) for i in range(lanes)])


@intrinsic("experimental.get.vector.length")
def vector_length(site: Site) -> Handler:
    vscale = site.layout.vscale
    return on_scalars(32, lambda left, factor, scalable: min(left, factor * vscale**scalable))


@intrinsic("experimental.cttz.elts")
def first_set_lane(site: Site) -> Handler:
    bits = site.layout.bits(site.type)

    def kernel(zero_is_poison: int, *lanes: int) -> int:
        if zero_is_poison and not any(lanes):
            raise MakesPoison("no lane is set, which gives poison as the second argument asks")
        first = next((index for index, lane in enumerate(lanes) if lane), len(lanes))
        if first >> bits:
            raise UndefinedBehavior(Kind.OVERFLOW, f"a count of {first} lanes does not fit i{bits}")
        return first

    count = on_scalars(bits, kernel)
    return lambda machine, lanes, zero_is_poison: count(machine, zero_is_poison, *lanes)


def defined_mask(machine: Machine, mask: Value) -> Value:
    return defined(machine, mask, "the mask", Kind.POISON_MASK)


@intrinsic("experimental.vector.compress")
def compressed(site: Site) -> Handler:
    def run(machine: Machine, lanes: Value, mask: Value, rest: Value) -> Value:
        if type(taint := worst_taint(mask)) is Poison:
            return (passed_on(machine, taint),) * len(lanes)
        kept = list(compress(lanes, defined_mask(machine, mask)))
        return passed_on(machine, (*kept, *rest[len(kept) :]))

    return run


@intrinsic("experimental.vector.extract.last.active")
def last_active(site: Site) -> Handler:
    def run(machine: Machine, lanes: Value, mask: Value, default: Value) -> Value:
        if type(taint := worst_taint(mask)) is Poison:
            return passed_on(machine, taint)
        return passed_on(machine, [default, *compress(lanes, defined_mask(machine, mask))][-1])

    return run
