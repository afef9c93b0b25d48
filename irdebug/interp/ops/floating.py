"""Floating-point instructions and casts. Fast-math flags make poison but never change a number."""

import math

from irdebug.interp.ops import arithmetic
from irdebug.interp.ops.arithmetic import floating
from irdebug.interp.ops.lanes import lanewise
from irdebug.interp.registry import Handler, Site, instruction
from irdebug.interp.stops import MakesPoison
from irdebug.interp.values import Value, floats, signed
from irdebug.interp.values.floats import exact, lane_type
from irdebug.interp.values.wording import show_number

_OPERATIONS = {"fadd": "add", "fsub": "sub", "fmul": "mul", "fdiv": "div", "frem": "fmod"}
# The outcomes for which each predicate holds. "?" is unordered.
_ORDERED = {"eq": "=", "gt": ">", "ge": ">=", "lt": "<", "le": "<=", "ne": "<>"}
PREDICATES = {
    **{"false": "", "true": "<=>?", "ord": "<=>", "uno": "?"},
    **{f"o{name}": outcomes for name, outcomes in _ORDERED.items()},
    **{f"u{name}": f"{outcomes}?" for name, outcomes in _ORDERED.items()},
}
EXACT_IN_DOUBLE = 1 << 53


@instruction(*_OPERATIONS)
def binary(site: Site) -> Handler:
    return floating(site, arithmetic.rounded(site.type, _OPERATIONS[site.instruction.opcode]))


@instruction("fneg")
def fneg(site: Site) -> Handler:
    return floating(site, arithmetic.with_sign(site.type, lambda negative: 1 - negative))


@instruction("fcmp")
def fcmp(site: Site) -> Handler:
    holds = PREDICATES[site.instruction.predicate]
    number = floats.reader(lane_type(site.operand_type()))

    def kernel(left: Value, right: Value) -> int:
        a, b = number(left), number(right)
        return int(("<" if a < b else ">" if a > b else "=" if a == b else "?") in holds)

    return floating(site, kernel)


@instruction("fptrunc", "fpext")
def resize(site: Site) -> Handler:
    source, result = lane_type(site.operand_type()), lane_type(site.type)
    if floats.is_wide(source) or result.name not in ("float", "double"):
        number, wanted = floats.reader(source), exact(result)
        return floating(site, lambda value: wanted.value(number(value)))
    narrow = floats.round_to_single if result.name == "float" else float
    return floating(site, lambda value: narrow(value) if value == value else math.nan)


@instruction("fptosi", "fptoui")
def to_integer(site: Site) -> Handler:
    bits, is_signed = site.layout.bits(site.type.scalar), site.instruction.opcode == "fptosi"
    return lanewise(site, arithmetic.to_integer(site.operand_type(), bits, is_signed=is_signed))


@instruction("sitofp", "uitofp")
def from_integer(site: Site) -> Handler:
    bits, result = site.lane_bits(), lane_type(site.type)
    is_signed, nneg = site.instruction.opcode == "sitofp", "nneg" in site.flags
    narrow = {"float": floats.round_to_single, "double": float}.get(result.name)

    def kernel(value: int) -> Value:
        if nneg and value >> bits - 1:
            raise MakesPoison(f"{show_number(signed(value, bits))} is negative: nneg gives poison")
        number = signed(value, bits) if is_signed else value
        if narrow and abs(number) <= EXACT_IN_DOUBLE:
            return narrow(float(number))
        return exact(result).value(number)

    return lanewise(site, kernel)
