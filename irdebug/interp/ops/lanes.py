"""Turns the arithmetic of clean scalars into an operation on any value, lane by lane."""

from collections.abc import Callable
from itertools import repeat

from irdebug.interp.machine import Machine
from irdebug.interp.ops.masks import MaskRule
from irdebug.interp.registry import Handler, Site
from irdebug.interp.stops import MakesPoison, UndefinedBehavior
from irdebug.interp.taint import link, new_poison
from irdebug.interp.values import Drawn, Poison, Tainted, Value, drawn_mask, ones, plain
from irdebug.ir import Type, VectorType

# Clean scalars in, a clean scalar out. It may raise MakesPoison or UndefinedBehavior.
Kernel = Callable[..., Value]


def lanewise(site: Site, kernel: Kernel, rule: MaskRule | None = None) -> Handler:
    """Poison in any operand is poison out. Without a rule, so are drawn bits all of the result."""
    return over_lanes(site.type, on_scalars(site.layout.bits(site.type.scalar), kernel, rule))


def over_lanes(type_: Type, scalar: Handler) -> Handler:
    """Apply a handler to each lane if `type_` is a vector. Scalar operands serve every lane."""
    if not isinstance(type_, VectorType):
        return scalar

    def vector(machine: Machine, *operands: Value) -> Value:
        columns = [o if type(o) is tuple else repeat(o) for o in operands]
        return tuple([scalar(machine, *lane) for lane in zip(*columns, strict=False)])

    return vector


def on_scalars(result_bits: int, kernel: Kernel, rule: MaskRule | None = None) -> Handler:
    everything = ones(result_bits)

    def tainted(machine: Machine, operands: tuple[Value, ...]) -> Value:
        for operand in operands:
            if type(operand) is Poison:
                return Poison(link(machine, operand.origin, poison=True))
        cause = next(operand.origin for operand in operands if type(operand) is Drawn)
        values = [plain(operand) for operand in operands]
        try:
            result = kernel(*values)
        except MakesPoison as reason:
            return new_poison(machine, str(reason), cause)
        except UndefinedBehavior as fault:
            fault.origin = fault.origin or cause
            raise
        mask = rule(values, list(map(drawn_mask, operands))) & everything if rule else everything
        return Drawn(result, mask, link(machine, cause, poison=False)) if mask else result

    def scalar(machine: Machine, *operands: Value) -> Value:
        for operand in operands:
            if isinstance(operand, Tainted):
                return tainted(machine, operands)
        try:
            return kernel(*operands)
        except MakesPoison as reason:
            return new_poison(machine, str(reason))

    return scalar
