"""Integer arithmetic and comparison."""

import operator
from collections.abc import Callable

from irdebug.interp.machine import Machine
from irdebug.interp.ops import masks
from irdebug.interp.ops.lanes import Kernel, lanewise, on_scalars, over_lanes
from irdebug.interp.registry import Handler, Site, instruction
from irdebug.interp.stops import Kind, MakesPoison, UndefinedBehavior
from irdebug.interp.taint import defined
from irdebug.interp.values import Drawn, Poison, Value, ones, signed
from irdebug.interp.values.wording import show_number
from irdebug.ir import PointerType

Binary = Callable[[int, int], int]

ARITHMETIC: dict[str, tuple[str, Binary]] = {
    "add": ("+", operator.add),
    "sub": ("-", operator.sub),
    "mul": ("*", operator.mul),
    "shl": ("<<", operator.lshift),
}
_RELATIONS: dict[str, Callable[[int, int], bool]] = {
    name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}


def _written(a: int, symbol: str, b: int) -> str:
    return f"{show_number(a)} {symbol} {show_number(b)}"


def _overflow_checked(site: Site, symbol: str, exact: Binary, *, shift: bool = False) -> Kernel:
    bits, nsw, nuw = site.lane_bits(), "nsw" in site.flags, "nuw" in site.flags
    mask = ones(bits)

    def kernel(a: int, b: int) -> int:
        result = exact(a, b)
        if nuw and not 0 <= result <= mask:
            shown = _written(a, symbol, b)
            raise MakesPoison(f"{shown} does not fit unsigned i{bits}: nuw gives poison")
        if nsw:
            left, right = signed(a, bits), b if shift else signed(b, bits)
            if exact(left, right) != signed(result & mask, bits):
                shown = _written(left, symbol, right)
                raise MakesPoison(f"{shown} does not fit signed i{bits}: nsw gives poison")
        return result & mask

    return kernel


@instruction("add", "sub", "mul")
def wrapping(site: Site) -> Handler:
    opcode = site.instruction.opcode
    return lanewise(site, _overflow_checked(site, *ARITHMETIC[opcode]), masks.ARITHMETIC[opcode])


@instruction("and")
def and_(site: Site) -> Handler:
    return lanewise(site, operator.and_, masks.of_and)


@instruction("xor")
def xor(site: Site) -> Handler:
    return lanewise(site, operator.xor, masks.of_xor)


@instruction("or")
def or_(site: Site) -> Handler:
    def disjoint(a: int, b: int) -> int:
        if a & b:
            raise MakesPoison(f"{a:#x} and {b:#x} share bits: disjoint gives poison")
        return a | b

    return lanewise(site, disjoint if "disjoint" in site.flags else operator.or_, masks.of_or)


@instruction("shl", "lshr", "ashr")
def shift(site: Site) -> Handler:
    bits, opcode, exact = site.lane_bits(), site.instruction.opcode, "exact" in site.flags
    moves: dict[str, Binary] = {
        "shl": operator.lshift,
        "lshr": operator.rshift,
        "ashr": lambda a, b: signed(a, bits) >> b & ones(bits),
    }
    move = moves[opcode]
    checked = _overflow_checked(site, "<<", move, shift=True) if opcode == "shl" else move

    def kernel(a: int, b: int) -> Value:
        if b >= bits:
            raise MakesPoison(f"shifting i{bits} by {show_number(b)} gives poison")
        if exact and a & ones(b):
            raise MakesPoison(f"{_written(a, '>>', b)} loses bits that are set: exact gives poison")
        return checked(a, b)

    return lanewise(site, kernel, masks.of_shift(move))


@instruction("udiv", "urem", "sdiv", "srem")
def division(site: Site) -> Handler:
    bits, opcode, exact = site.lane_bits(), site.instruction.opcode, "exact" in site.flags
    is_signed, wants_quotient = opcode[0] == "s", opcode.endswith("div")

    def kernel(a: int, b: int) -> int:
        if is_signed:
            a, b = signed(a, bits), signed(b, bits)
            if b == -1 and a == -1 << bits - 1:
                message = f"{show_number(a)} / -1 does not fit i{bits}"
                raise UndefinedBehavior(Kind.DIVISION_OVERFLOW, message)
        quotient = abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)
        if exact and quotient * b != a:
            raise MakesPoison(f"{_written(a, '/', b)} leaves a remainder: exact gives poison")
        return (quotient if wants_quotient else a - quotient * b) & ones(bits)

    divide = on_scalars(bits, kernel, masks.UNSIGNED_DIVISION.get(opcode))
    if_poison = Kind.DIVISION_BY_POISON

    def lane(machine: Machine, a: Value, b: Value) -> Value:
        divisor = defined(machine, b, "the divisor", if_poison)
        if not divisor:
            origin = b.origin if type(b) is Drawn else None
            raise UndefinedBehavior(Kind.DIVISION_BY_ZERO, f"{opcode} by zero", origin)
        if type(a) is Poison and is_signed and divisor == ones(bits):
            raise UndefinedBehavior(Kind.DIVISION_OVERFLOW, f"{opcode} of poison by -1", a.origin)
        return divide(machine, a, b)

    return over_lanes(site.type, lane)


@instruction("icmp")
def icmp(site: Site) -> Handler:
    bits, predicate = site.lane_bits(), site.instruction.predicate
    holds, samesign = _RELATIONS[predicate[-2:]], "samesign" in site.flags
    # Flipping the sign bit turns signed order into unsigned order.
    flip = 1 << bits - 1 if predicate[0] == "s" else 0
    rule = masks.of_comparison(predicate, holds, flip)

    def kernel(a: int, b: int) -> int:
        if samesign and (a ^ b) >> bits - 1:
            both = _written(signed(a, bits), "and", signed(b, bits))
            raise MakesPoison(f"{both} differ in sign: samesign gives poison")
        return int(holds(a ^ flip, b ^ flip))

    if not isinstance(site.operand_type().scalar, PointerType):
        return lanewise(site, kernel, rule)
    return lanewise(
        site,
        lambda a, b: kernel(a.address(bits), b.address(bits)),
        lambda pointers, drawn: rule([pointer.address(bits) for pointer in pointers], drawn),
    )
