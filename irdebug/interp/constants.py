"""The values of constants, in registers and as the initializers of globals."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from irdebug.interp.memory.objects import MemoryObject
from irdebug.interp.registry import Site, find_instruction
from irdebug.interp.stops import Unsupported
from irdebug.interp.taint import draw
from irdebug.interp.values import POISON, Value
from irdebug.interp.values.bits import scalar_from_bits
from irdebug.interp.values.shapes import check_holdable, filled, member_offsets
from irdebug.ir import Instruction
from irdebug.ir import operands as op
from irdebug.ir.types import OpaqueType, VectorType

if TYPE_CHECKING:
    from irdebug.interp.machine import Machine


@dataclass(slots=True, eq=False)
class Fresh:
    """In a register: a constant that must be evaluated anew each time its user executes."""

    constant: op.Operand


def has_effects(constant: op.Operand) -> bool:
    """Whether evaluating it draws undef or exposes an address."""
    return any(
        isinstance(part, op.Undef)
        or (isinstance(part, op.Expression) and part.opcode == "ptrtoint")
        for part in op.walk(constant)
    )


def evaluate(machine: "Machine", constant: op.Operand) -> Value:
    match constant:
        case op.Bits():
            return scalar_from_bits(constant.type, constant.value)
        case op.GlobalRef():
            return machine.program.address_of(constant.name)
        case op.BlockAddress():
            return machine.program.block_address(constant.function, constant.block)
        case op.String():
            return tuple(constant.data)
        case op.Aggregate():
            return tuple([evaluate(machine, member) for member in constant.members])
        case op.Expression():
            return _evaluate_expression(machine, constant)
        case op.InlineAsm():
            raise Unsupported("inline assembly")
        case op.Metadata():
            return constant.text
    return _evaluate_uniform(machine, constant)


def _evaluate_uniform(machine: "Machine", constant: op.Operand) -> Value:
    layout, type_ = machine.layout, constant.type
    if isinstance(type_, OpaqueType):
        return 0  # a token, or the like: it has no bits to choose
    check_holdable(layout, type_)
    match constant:
        case op.Undef():
            return filled(layout, type_, lambda scalar: draw(machine, scalar))
        case op.Splat():
            return filled(layout, type_, lambda _: evaluate(machine, constant.lane))
        case op.PoisonConstant():
            return filled(layout, type_, lambda _: POISON)
    return filled(layout, type_, lambda scalar: scalar_from_bits(scalar, 0))


def _evaluate_expression(machine: "Machine", expression: op.Expression) -> Value:
    build = find_instruction(expression.opcode)
    if not build:
        raise Unsupported(f"the constant expression {expression.opcode}")
    as_instruction = Instruction(
        expression.opcode,
        expression.type,
        expression.operands,
        expression.flags,
        element_type=expression.element_type,
    )
    handler = build(Site(as_instruction, machine.program))
    return handler(machine, *[evaluate(machine, operand) for operand in expression.operands])


def initialize(machine: "Machine", target: MemoryObject, offset: int, constant: op.Operand) -> None:
    """Write an initializer into zeroed memory, without building a value for all of it."""
    layout, type_ = machine.layout, constant.type
    packed = isinstance(type_, VectorType) and layout.bits(type_.element) % 8
    match constant:
        case op.Zero():
            pass
        case op.Undef():
            target.write_undef(offset, layout.store_size(type_))
        case op.String():
            target.write_bytes(offset, constant.data)
        case op.Aggregate() if not packed:
            for (at, _), member in zip(
                member_offsets(layout, type_), constant.members, strict=True
            ):
                initialize(machine, target, offset + at, member)
        case _:
            machine.program.codec(type_).write(machine, target, offset, evaluate(machine, constant))
