"""Atomic instructions. Threads never run at once, so each is a load and a store."""

import re
from collections.abc import Callable

from irdebug.interp.checks.access import checked
from irdebug.interp.machine import Machine
from irdebug.interp.memory.objects import Access
from irdebug.interp.ops.lanes import lanewise
from irdebug.interp.registry import Handler, Site, borrowed, instruction
from irdebug.interp.stops import Kind, Unsupported
from irdebug.interp.taint import defined
from irdebug.interp.values import Value, ones
from irdebug.ir.types import I1

_AS_ANOTHER = {
    **{name: name for name in "add sub and or xor fadd fsub".split()},
    **{name: f"llvm.{name}" for name in ("umax", "umin")},
    **{f"f{name}": f"llvm.{name}" for name in ("maximum", "minimum", "maximumnum", "minimumnum")},
    **{"max": "llvm.smax", "min": "llvm.smin", "fmax": "llvm.maxnum", "fmin": "llvm.minnum"},
    "usub_sat": "llvm.usub.sat",
}
_OWN: dict[str, Callable[[int, int], int]] = {
    "nand": lambda old, given: ~(old & given),
    "uinc_wrap": lambda old, given: 0 if old >= given else old + 1,
    "udec_wrap": lambda old, given: given if not old or old > given else old - 1,
    "usub_cond": lambda old, given: old - given if old >= given else old,
}


@instruction("fence")
def fence(site: Site) -> Handler:
    return lambda machine: machine.fence(site.flags)


def _combination(site: Site) -> Handler:
    operation, type_ = site.instruction.predicate, site.type
    if operation == "xchg":
        return lambda machine, old, given: given
    if operation in _AS_ANOTHER:
        return borrowed(site, _AS_ANOTHER[operation], type_, type_, type_)
    if operation not in _OWN:
        raise Unsupported(f"atomicrmw {operation}")
    mask = ones(site.layout.bits(type_.scalar))
    return lanewise(site, lambda old, given: _OWN[operation](old, given) & mask)


@instruction("atomicrmw")
def atomicrmw(site: Site) -> Handler:
    (size, read, write), combine = site.program.codec(site.type), _combination(site)

    def run(machine: Machine, address: Value, given: Value) -> Value:
        pointer = checked(machine, address, size, site.instruction.align, write=True)
        old = read(machine, pointer.object, pointer.offset)
        write(machine, pointer.object, pointer.offset, combine(machine, old, given))
        return old

    return run


@instruction("cmpxchg")
def cmpxchg(site: Site) -> Handler:
    """A weak one never fails without cause."""
    type_ = site.operand_type(1)
    size, read, write = site.program.codec(type_)
    equal = borrowed(site, "icmp", I1, type_, type_, predicate="eq")
    # OpenCL's built-ins borrow this handler, and their calls name no ordering.
    orderings = re.findall(r"(\w+) (\w+), align \d", site.instruction.text)
    on_success, on_failure = orderings[-1] if orderings else ("monotonic", "monotonic")

    def run(machine: Machine, address: Value, expected: Value, new: Value) -> Value:
        pointer = checked(machine, address, size, site.instruction.align, write=True)
        old = read(machine, pointer.object, pointer.offset)
        same = equal(machine, old, expected)
        writes = bool(defined(machine, same, "the comparison of cmpxchg", Kind.BRANCH_ON_POISON))
        for hook in machine.hooks.exchange:
            place = Access(pointer.object, pointer.offset, size)
            hook(site.instruction, place, on_success if writes else on_failure, writes)
        if writes:
            write(machine, pointer.object, pointer.offset, new)
        return (old, same)

    return run
