"""Numbers from text, `rand` and errno."""

from irdebug.interp.access import store
from irdebug.interp.arithmetic import integer_range
from irdebug.interp.libc.calling import bind, c_function, check_types, library_object
from irdebug.interp.libc.scanning import scan_integer, scan_real
from irdebug.interp.libc.strings import read_string
from irdebug.interp.machine import Machine
from irdebug.interp.registry import Handler, Site, borrowed, external
from irdebug.interp.values import NULL, Pointer, Value, ones, signed
from irdebug.ir.types import I1, I32, PTR

_ERANGE, _EINVAL = 34, 22
_TO_INTEGER = "strtol strtoll strtoul strtoull strtoimax strtoumax".split()


@c_function("ptr __errno_location|__error()")
def errno(machine: Machine) -> Pointer:
    return library_object(machine, "errno", lambda: bytes(4))


def _tell_end(machine: Machine, end: Pointer, position: Pointer) -> None:
    if not end.is_null:
        store(machine, end, PTR, position)


@external("atoi", "atol", "atoll", *_TO_INTEGER, *[f"__isoc23_{name}" for name in _TO_INTEGER])
def to_integer(site: Site) -> Handler:
    is_signed = "strtou" not in site.callee

    def convert(machine: Machine, start: Pointer, end: Pointer = NULL, base: int = 10) -> int:
        if base == 1 or not 0 <= base <= 36:
            store(machine, errno(machine), I32, _EINVAL)
            return 0
        text = read_string(machine, start)
        value, length = scan_integer(text, 0, len(text), base) or (0, 0)
        _tell_end(machine, end, start + length)
        # atoi is strtol, cut down to an int.
        bits = machine.layout.bits(site.type) if "strto" in site.callee else 64
        low, high = integer_range(bits, is_signed)
        if (low if is_signed else -high) <= value <= high:
            return value
        store(machine, errno(machine), I32, _ERANGE)
        return low if is_signed and value < 0 else high

    return bind(site, "int", ["ptr", "ptr", "int"] if "strto" in site.callee else ["ptr"], convert)


@external("atof", "strtod", "strtof", "strtold")
def to_real(site: Site) -> Handler:
    def convert(machine: Machine, start: Pointer, end: Pointer = NULL) -> Value:
        text = read_string(machine, start)
        value, length = scan_real(text, 0, len(text), site.type) or (None, 0)
        _tell_end(machine, end, start + length)
        return value

    return bind(site, "real", ["ptr"] * (1 + (site.callee != "atof")), convert)


@external("abs", "labs", "llabs", "imaxabs")
def abs_(site: Site) -> Handler:
    check_types(site, "int", ["int"])
    magnitude = borrowed(site, "llvm.abs", site.operand_type(), site.operand_type(), I1)
    return lambda machine, value, *_: magnitude(machine, value, 1)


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
