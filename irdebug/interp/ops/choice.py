"""Instructions that choose a value: `phi`, `select` and `freeze`."""

from irdebug.interp.checks.promises import fast_math_check
from irdebug.interp.constants import Fresh, evaluate
from irdebug.interp.machine import Machine
from irdebug.interp.ops.lanes import over_lanes
from irdebug.interp.registry import Handler, Site, instruction
from irdebug.interp.taint import draw_bits, link, passed_on
from irdebug.interp.values import Drawn, Poison, Value, drawn_mask, map_scalars, ones, plain
from irdebug.interp.values.bits import scalar_bits, scalar_from_bits
from irdebug.interp.values.shapes import map_typed, member_types
from irdebug.ir import Type, VectorType


@instruction("phi")
def phi(site: Site) -> Handler:
    here = site.instruction
    block = site.program.module.functions[here.function].block_named[here.block]
    position = here.index - block.instructions[0].index

    def run(machine: Machine) -> Value:
        # All phis of a block read their values at the jump, before any of them is assigned.
        value = machine.frames[-1].incoming[position]
        return passed_on(
            machine, evaluate(machine, value.constant) if type(value) is Fresh else value
        )

    return _under_fast_math(site, run)


@instruction("select")
def select(site: Site) -> Handler:
    by_lane = isinstance(site.operand_type(), VectorType)
    type_ = site.type.scalar if by_lane else site.type

    def choose(machine: Machine, condition: Value, if_true: Value, if_false: Value) -> Value:
        if type(condition) is Poison:
            return map_scalars(lambda _: passed_on(machine, condition), if_true)
        chosen, other = (if_true, if_false) if plain(condition) else (if_false, if_true)
        if type(condition) is Drawn:
            return _chosen_by_a_draw(machine, type_, condition, chosen, other)
        return passed_on(machine, chosen)

    return _under_fast_math(site, over_lanes(site.operand_type(), choose))


def _under_fast_math(site: Site, run: Handler) -> Handler:
    check = fast_math_check(site)
    return (lambda machine, *operands: check(machine, run(machine, *operands))) if check else run


def _chosen_by_a_draw(
    machine: Machine, type_: Type, condition: Drawn, chosen: Value, other: Value
) -> Value:
    """Only the bits in which the two values could differ depend on the condition."""
    layout = machine.layout
    if (members := member_types(layout, type_)) is not None:
        parts = zip(members, chosen, other, strict=True)
        return tuple([_chosen_by_a_draw(machine, t, condition, a, b) for t, a, b in parts])
    if type(chosen) is Poison:
        return passed_on(machine, chosen)
    mask = ones(layout.bits(type_))
    if type(other) is not Poison:
        mask = scalar_bits(layout, type_, plain(chosen)) ^ scalar_bits(layout, type_, plain(other))
        mask |= drawn_mask(chosen) | drawn_mask(other)
    if not mask:
        return chosen
    return Drawn(plain(chosen), mask, link(machine, condition.origin, poison=False))


@instruction("freeze")
def freeze(site: Site) -> Handler:
    def run(machine: Machine, value: Value) -> Value:
        def frozen(type_: Type, scalar: Value) -> Value:
            if type(scalar) is Poison:
                return scalar_from_bits(type_, draw_bits(machine, type_, "frozen poison"))
            return plain(scalar)

        return map_typed(site.layout, site.type, value, frozen)

    return run
