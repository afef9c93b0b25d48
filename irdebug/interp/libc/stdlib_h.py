"""Numbers from text, `div` and `rand`."""

import re

from irdebug.interp import Machine, Unsupported
from irdebug.interp.checks.access import store
from irdebug.interp.libc.calling import bind, c_function, check_types
from irdebug.interp.libc.errors import EINVAL, ERANGE, set_errno
from irdebug.interp.libc.scanning import scan_integer, scan_real
from irdebug.interp.libc.strings import read_string
from irdebug.interp.ops.arithmetic import integer_range
from irdebug.interp.registry import Handler, Site, borrowed, external
from irdebug.interp.taint import defined
from irdebug.interp.values import NULL, Pointer, Value, floats, ones, signed
from irdebug.interp.values.floats import lane_type
from irdebug.interp.values.shapes import member_types
from irdebug.ir.types import I1, PTR, IntType

_TO_INTEGER = "strtol strtoll strtoul strtoull strtoimax strtoumax".split()


def _tell_end(machine: Machine, end: Pointer, position: Pointer) -> None:
    if not end.is_null:
        store(machine, end, PTR, position)


@external("atoi", "atol", "atoll", *_TO_INTEGER, *[f"__isoc23_{name}" for name in _TO_INTEGER])
def to_integer(site: Site) -> Handler:
    is_signed = "strtou" not in site.callee

    def convert(machine: Machine, start: Pointer, end: Pointer = NULL, base: int = 10) -> int:
        if base == 1 or not 0 <= base <= 36:
            set_errno(machine, EINVAL)
            return 0
        text = read_string(machine, start)
        value, length = scan_integer(text, 0, len(text), base) or (0, 0)
        _tell_end(machine, end, start + length)
        # atoi is strtol, cut down to an int.
        bits = machine.layout.bits(site.type) if "strto" in site.callee else 64
        low, high = integer_range(bits, is_signed)
        if (low if is_signed else -high) <= value <= high:
            return value
        set_errno(machine, ERANGE)
        return low if is_signed and value < 0 else high

    return bind(site, "int", ["ptr", "ptr", "int"] if "strto" in site.callee else ["ptr"], convert)


def _is_out_of_range(site: Site, text: bytes, value: Value) -> bool:
    """Whether digits that are not all 0 became zero or infinity."""
    extreme = floats.classify(lane_type(site.type), value).endswith(("inf", "zero"))
    return extreme and bool(re.match(rb"\s*[-+]?(0x[0.]*[1-9a-f]|[0.]*[1-9])", text, re.I))


@external("atof", "strtod", "strtof", "strtold")
def to_real(site: Site) -> Handler:
    def convert(machine: Machine, start: Pointer, end: Pointer = NULL) -> Value:
        text = read_string(machine, start)
        value, length = scan_real(text, 0, len(text), site.type) or (None, 0)
        _tell_end(machine, end, start + length)
        if length and _is_out_of_range(site, text[:length], value):
            set_errno(machine, ERANGE)
        return value

    return bind(site, "real", ["ptr"] if site.callee == "atof" else ["ptr", "ptr"], convert)


@external("abs", "labs", "llabs", "imaxabs")
def abs_(site: Site) -> Handler:
    check_types(site, "int", ["int"])
    magnitude = borrowed(site, "llvm.abs", site.operand_type(), site.operand_type(), I1)
    return lambda machine, value, *_: magnitude(machine, value, 1)


@external("div", "ldiv", "lldiv", "imaxdiv")
def div(site: Site) -> Handler:
    """An ABI returns the pair as an aggregate, or packed into one integer."""
    layout, types = site.layout, [operand.type for operand in site.instruction.operands]
    is_pair = len(types) == 2 and types[0] == types[1] and isinstance(types[0], IntType)
    bits = site.lane_bits() if is_pair else 0
    packed = is_pair and site.type == IntType(2 * bits)
    if not (packed or (is_pair and list(member_types(layout, site.type) or ()) == types)):
        raise Unsupported(f"@{site.callee} with these types")
    parts = [borrowed(site, name, types[0], *types) for name in ("sdiv", "srem")]

    def run(machine: Machine, *operands: Value) -> Value:
        clean = defined(machine, operands, f"an argument of @{site.callee}")
        pair = tuple([part(machine, *clean) for part in parts])
        low, high = pair if layout.byte_order == "little" else pair[::-1]
        return high << bits | low if packed else pair

    return run


def _advanced(state: tuple[int, ...]) -> tuple[int, ...]:
    return (*state[1:], state[-31] + state[-3] & ones(32))


@c_function("void srand|srandom(size)")
def srand(machine: Machine, seed: int) -> None:
    """The additive generator of glibc, so that a program prints what it does natively."""
    words = [signed(seed & ones(32), 32) or 1]
    while len(words) < 31:
        words.append(16807 * words[-1] % 0x7FFFFFFF)
    state = tuple(words[3:] + words[:3])
    for _ in range(310):
        state = _advanced(state)
    machine.library["rand"] = state


@c_function("int rand|random()")
def rand(machine: Machine) -> int:
    if "rand" not in machine.library:
        srand(machine, 1)
    state = machine.library["rand"] = _advanced(machine.library["rand"])
    return state[-1] >> 1
