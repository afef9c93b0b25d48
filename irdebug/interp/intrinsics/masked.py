"""Masked loads and stores, and the `llvm.vp.*` forms. A lane that is off is not touched."""

from collections.abc import Callable, Iterator

from irdebug.interp import Kind, Machine, UndefinedBehavior, Unsupported
from irdebug.interp.checks.access import load, store
from irdebug.interp.intrinsics.vector import REDUCTIONS, defined_mask, lane_count
from irdebug.interp.registry import Handler, Site, borrowed, intrinsic, without_types
from irdebug.interp.taint import defined, new_poison, passed_on
from irdebug.interp.values import Value, signed
from irdebug.ir import Type
from irdebug.ir.operands import Metadata

# From the addresses and the mask to each enabled lane, its address and its alignment.
LaneAddresses = Callable[..., Iterator[tuple[int, Value, int]]]

_INSTRUCTIONS = (
    "add sub mul and or xor shl lshr ashr fadd fsub fmul fdiv frem fneg icmp fcmp trunc zext sext "
    "fptrunc fpext fptosi fptoui sitofp uitofp ptrtoint inttoptr"
)
_INTRINSICS = (
    "abs smax smin umax umin bswap bitreverse ctpop ctlz cttz fshl fshr sadd.sat uadd.sat ssub.sat "
    "usub.sat fabs copysign sqrt fma fmuladd minnum maxnum minimum maximum ceil floor rint "
    "nearbyint round roundeven lrint llrint is.fpclass"
)
_LANEWISE = {
    **{name: name for name in _INSTRUCTIONS.split()},
    **{name: f"llvm.{name}" for name in _INTRINSICS.split()},
    "roundtozero": "llvm.trunc",
}


def _places(site: Site, data: Type, address_index: int) -> LaneAddresses:
    layout, lane, signature = site.layout, data.scalar, site.instruction.signature
    assert signature
    if layout.bits(lane) % 8:
        raise Unsupported(f"@{site.callee}, whose lanes are not whole bytes,")
    alignment = signature.parameters[address_index].number("align") or 1
    packs = "expand" in site.callee or "compress" in site.callee

    def places(
        machine: Machine, base: Value, mask: Value, stride: int = layout.store_size(lane)
    ) -> Iterator[tuple[int, Value, int]]:
        enabled = [i for i, on in enumerate(defined_mask(machine, mask)) if on]
        for rank, index in enumerate(enabled):
            if type(base) is tuple:
                yield index, base[index], alignment
                continue
            offset = (rank if packs else index) * stride
            start = defined(machine, base, "the address", Kind.POISON_POINTER)
            yield index, start + offset, min(alignment, offset & -offset or alignment)

    return places


def _loader(site: Site) -> Handler:
    places, lane = _places(site, site.type, 0), site.type.scalar

    def run(machine: Machine, base: Value, mask: Value, others: Value, *stride: int) -> Value:
        lanes = list(others)
        for index, address, alignment in places(machine, base, mask, *stride):
            lanes[index] = load(machine, address, lane, alignment)
        return tuple(lanes)

    return run


def _storer(site: Site) -> Handler:
    places, lane = _places(site, site.operand_type(), 1), site.operand_type().scalar

    def run(machine: Machine, lanes: Value, base: Value, mask: Value, *stride: int) -> None:
        for index, address, alignment in places(machine, base, mask, *stride):
            store(machine, address, lane, lanes[index], alignment)

    return run


intrinsic("masked.load masked.gather masked.expandload")(_loader)
intrinsic("masked.store masked.scatter masked.compressstore")(_storer)


def _up_to(machine: Machine, mask: Value, length: Value) -> Value:
    length = defined(machine, length, "the vector length", Kind.POISON_MASK)
    if length > len(mask):
        message = f"the vector length is {length}, but there are only {len(mask)} lanes"
        raise UndefinedBehavior(Kind.VECTOR_LENGTH, message)
    return tuple([enabled if index < length else 0 for index, enabled in enumerate(mask)])


def _disabled(machine: Machine, mask: Value) -> Value:
    """Poison for each lane that is off. Made only if one is, since it counts as an event."""
    if all(enabled == 1 for enabled in mask):
        return mask
    return (new_poison(machine, "a lane that is off is poison"),) * len(mask)


def _strides(machine: Machine, site: Site, index: int, given: list[Value]) -> list[int]:
    return [
        signed(defined(machine, stride, "the stride", Kind.POISON_POINTER), site.lane_bits(index))
        for stride in given
    ]


@intrinsic("vp.load vp.gather experimental.vp.strided.load")
def predicated_load(site: Site) -> Handler:
    masked = _loader(site)

    def run(machine: Machine, base: Value, *rest: Value) -> Value:
        *stride, mask, length = rest
        mask = _up_to(machine, mask, length)
        others = _disabled(machine, mask)
        return masked(machine, base, mask, others, *_strides(machine, site, 1, stride))

    return run


@intrinsic("vp.store vp.scatter experimental.vp.strided.store")
def predicated_store(site: Site) -> Handler:
    masked = _storer(site)

    def run(machine: Machine, lanes: Value, base: Value, *rest: Value) -> None:
        *stride, mask, length = rest
        mask = _up_to(machine, mask, length)
        masked(machine, lanes, base, mask, *_strides(machine, site, 2, stride))

    return run


@intrinsic("vp.merge")
def merge(site: Site) -> Handler:
    select = borrowed(site, "select", site.type, site.operand_type(), site.type, site.type)
    return lambda machine, mask, a, b, length: select(machine, _up_to(machine, mask, length), a, b)


@intrinsic("experimental.vp.reverse")
def predicated_reverse(site: Site) -> Handler:
    def run(machine: Machine, lanes: Value, mask: Value, length: Value) -> Value:
        length = defined(machine, length, "the vector length", Kind.POISON_MASK)
        mask = defined_mask(machine, _up_to(machine, mask, length))
        others = _disabled(machine, mask)
        flipped = (passed_on(machine, lanes[length - 1 - i]) for i, on in enumerate(mask) if on)
        return tuple([next(flipped) if on else off for on, off in zip(mask, others, strict=True)])

    return run


@intrinsic(*[f"vp.{name}" for name in "udiv sdiv urem srem".split()])
def predicated_division(site: Site) -> Handler:
    lane, count = site.type.scalar, lane_count(site, site.type)
    divide = borrowed(site, site.callee.split(".")[2], lane, lane, lane)

    def run(machine: Machine, a: Value, b: Value, mask: Value, length: Value) -> Value:
        mask = defined_mask(machine, _up_to(machine, mask, length))
        others = _disabled(machine, mask)
        return tuple([divide(machine, a[i], b[i]) if mask[i] else others[i] for i in range(count)])

    return run


@intrinsic("vp.select")
def predicated_select(site: Site) -> Handler:
    select = borrowed(site, "select", site.type, site.operand_type(), site.type, site.type)

    def run(machine: Machine, mask: Value, a: Value, b: Value, length: Value) -> Value:
        within = _up_to(machine, (1,) * len(mask), length)
        return select(machine, within, select(machine, mask, a, b), _disabled(machine, within))

    return run


@intrinsic(*[f"vp.{name}" for name in _LANEWISE])
def predicated_lanewise(site: Site) -> Handler:
    """The operation of the same name, on the lanes that are on. None of these can trap."""
    name = _LANEWISE[without_types(site.callee).removeprefix("llvm.vp.")]
    *given, _mask, _length = site.instruction.operands
    predicate = ""
    if isinstance(last := given[-1], Metadata):
        predicate, given = last.text.strip('!"'), given[:-1]
    types = [operand.type.scalar for operand in given]
    operation = borrowed(site, name, site.type.scalar, *types, predicate=predicate)
    select = borrowed(site, "select", site.type, site.operand_type(-2), site.type, site.type)

    def run(machine: Machine, *operands: Value) -> Value:
        mask = _up_to(machine, *operands[-2:])
        others = _disabled(machine, mask)
        columns = [o if type(o) is tuple else (o,) * len(mask) for o in operands[: len(types)]]
        lanes = [
            off if on == 0 else operation(machine, *lane)
            for on, off, *lane in zip(mask, others, *columns, strict=True)
        ]
        return select(machine, mask, tuple(lanes), others)

    return run


@intrinsic(*[f"vp.reduce.{name}" for name in REDUCTIONS])
def predicated_reduction(site: Site) -> Handler:
    name = f"llvm.vector.reduce.{site.callee.split('.')[3]}"
    reduce = borrowed(site, name, site.type, site.operand_type(1))

    def run(machine: Machine, start: Value, lanes: Value, mask: Value, length: Value) -> Value:
        mask = defined_mask(machine, _up_to(machine, mask, length))
        return reduce(machine, start, [lane for lane, on in zip(lanes, mask, strict=True) if on])

    return run
