"""The format strings of the printf family."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from irdebug.interp import Machine
from irdebug.interp.checks.access import store
from irdebug.interp.libc.strings import read_string
from irdebug.interp.ops.varargs import next_argument
from irdebug.interp.stops import Kind, LimitReached, UndefinedBehavior, Unsupported
from irdebug.interp.taint import defined
from irdebug.interp.values import Pointer, Value, floats, ones, signed
from irdebug.interp.values.floats import lane_type
from irdebug.ir.types import DOUBLE, I32, PTR, FloatType, IntType, Type

# Gives the next argument, as the type that a conversion (such as "%ld") asks for.
Arguments = Callable[[Type, str], Value]

MAX_FIELD = 1 << 20
LENGTH = r"hh|ll|[hlLqjzt]"
_CONVERSION = re.compile(rf"%([-+ #0']*)(\*|\d*)(?:\.(\*|\d*))?({LENGTH})?(.?)", re.DOTALL)


@dataclass
class Conversion:
    text: str
    flags: str
    width: int
    precision: int | None
    length: str
    letter: str


def listed(machine: Machine, given: list[tuple[Type, Value]]) -> Arguments:
    remaining = iter(given)

    def take(wanted: Type, conversion: str) -> Value:
        type_, value = next(remaining, (None, 0))
        if type_ is None:
            raise UndefinedBehavior(Kind.FORMAT_MISMATCH, f"no argument is left for {conversion}")
        message = f"{conversion} needs {wanted}, but its argument is {type_}"
        if type(type_) is not type(wanted) or (isinstance(type_, FloatType) and type_ != wanted):
            raise UndefinedBehavior(Kind.FORMAT_MISMATCH, message)
        if isinstance(type_, IntType) and type_ != wanted:  # wrong, but plain in its intent
            machine.add_finding(Kind.FORMAT_MISMATCH, message)
            return value & ones(machine.layout.bits(wanted))
        return value

    return take


def from_va_list(machine: Machine, va_list: Pointer) -> Arguments:
    def take(wanted: Type, conversion: str) -> Value:
        value = next_argument(machine, va_list, wanted)
        return defined(machine, value, f"the argument for {conversion}")

    return take


def integer_type(machine: Machine, length: str) -> IntType:
    word = machine.layout.pointer_bits()
    long = 32 if "windows" in machine.module.triple else word
    return IntType({"": 32, "hh": 8, "h": 16, "l": long, "z": word, "t": word}.get(length, 64))


def long_double(machine: Machine) -> FloatType:
    triple = machine.module.triple
    if "windows" in triple or triple.startswith(("arm", "thumb")):
        return DOUBLE
    return FloatType("x86_fp80" if re.match(r"x86|i\d86|$", triple) else "fp128")


def formatted(machine: Machine, template: Pointer, take: Arguments) -> bytes:
    # Latin-1 maps bytes to characters one to one.
    text, done, position = read_string(machine, template).decode("latin-1"), "", 0
    for found in _CONVERSION.finditer(text):
        done += text[position : found.start()]
        position = found.end()
        conversion = _read(found, take)
        if conversion.letter == "n":
            type_ = integer_type(machine, conversion.length)
            store(machine, take(PTR, found[0]), type_, len(done) & ones(type_.bits))
        else:
            done += _convert(machine, conversion, take)
    return (done + text[position:]).encode("latin-1")


def _read(found: re.Match[str], take: Arguments) -> Conversion:
    def number(written: str) -> int:
        return signed(take(I32, found[0]), 32) if written == "*" else int(written[:12] or 0)

    width = number(found[2])
    precision = -1 if found[3] is None else number(found[3])
    if max(abs(width), precision) > MAX_FIELD:
        raise LimitReached(Kind.FIELD_WIDTH, f"{found[0]} is wider than the limit of {MAX_FIELD:,}")
    flags = f"{found[1]}-" if width < 0 else found[1]
    stated = precision if precision >= 0 else None
    return Conversion(found[0], flags, abs(width), stated, found[4] or "", found[5])


def _convert(machine: Machine, spec: Conversion, take: Arguments) -> str:
    letter = spec.letter
    if letter == "%":
        return "%"
    if letter == "$" or letter + spec.length in ("cl", "sl"):
        raise Unsupported(f"the conversion {spec.text}")
    if letter == "c":
        return _padded(spec, "", chr(take(I32, spec.text) & 0xFF))
    if letter == "s":
        limit = -1 if spec.precision is None else spec.precision
        text = read_string(machine, take(PTR, spec.text), limit)
        return _padded(spec, "", text.decode("latin-1"))
    if letter == "p":
        address = take(PTR, spec.text).address(machine.layout.pointer_bits())
        return _padded(spec, "", f"{address:#x}" if address else "(nil)")
    if letter and letter in "diuoxXb":
        type_ = integer_type(machine, spec.length)
        value = take(type_ if type_.bits > 32 else I32, spec.text) & ones(type_.bits)
        return _integer(spec, signed(value, type_.bits) if letter in "di" else value)
    if letter and letter in "fFeEgGaA":
        real = long_double(machine) if spec.length == "L" else DOUBLE
        return _real(spec, real, take(real, spec.text))
    raise UndefinedBehavior(
        Kind.INVALID_FORMAT, f"'{spec.text}' is not a conversion that C defines"
    )


def _padded(spec: Conversion, prefix: str, body: str, *, zeros: bool = False) -> str:
    if "-" in spec.flags:
        return (prefix + body).ljust(spec.width)
    if zeros and "0" in spec.flags:
        return prefix + body.rjust(spec.width - len(prefix), "0")
    return (prefix + body).rjust(spec.width)


def _sign(spec: Conversion, negative: bool) -> str:
    return "-" if negative else "+" if "+" in spec.flags else " " if " " in spec.flags else ""


def _integer(spec: Conversion, value: int) -> str:
    digits = format(abs(value), spec.letter if spec.letter in "oxXb" else "d") if value else ""
    digits = digits.rjust(1 if spec.precision is None else spec.precision, "0")
    prefix = _sign(spec, value < 0) if spec.letter in "di" else ""
    if "#" in spec.flags and spec.letter == "o" and not digits.startswith("0"):
        digits = f"0{digits}"
    elif "#" in spec.flags and spec.letter in "xXb" and value:
        prefix = f"0{spec.letter}"
    return _padded(spec, prefix, digits, zeros=spec.precision is None)


def _real(spec: Conversion, type_: FloatType, value: Value) -> str:
    prefix = _sign(spec, bool(floats.to_bits(type_, value) >> type_.bits - 1))
    number, letter = floats.reader(lane_type(type_))(value), spec.letter.lower()
    finite = -math.inf < number < math.inf
    precision = 6 if spec.precision is None else spec.precision
    if not finite:
        body = "inf" if number == number else "nan"
    elif letter == "a":
        prefix, body = f"{prefix}0x", _hexadecimal(spec, type_, value)
    elif floats.is_wide(type_):
        body = format(number, f".{precision}{letter}").lstrip("-")
        body = body if letter == "f" and precision else body.removesuffix(".0")
        body = _alternative(body, letter, precision) if "#" in spec.flags else body
    else:
        body = format(abs(number), f"{'#' if '#' in spec.flags else ''}.{precision}{letter}")
    text = _padded(spec, prefix, body, zeros=finite)
    return text.upper() if spec.letter.isupper() else text


def _alternative(body: str, letter: str, precision: int) -> str:
    """What the flag # asks for: always a point, and the trailing zeros of %g."""
    digits, e, exponent = body.partition("e")
    digits += "" if "." in digits else "."
    if letter == "g":
        digits += "0" * (precision - (len(digits.replace(".", "").lstrip("0")) or 1))
    return digits + e + exponent


def _hexadecimal(spec: Conversion, type_: FloatType, value: Value) -> str:
    if floats.is_wide(type_):
        raise Unsupported(f"the conversion {spec.text}")
    digits, exponent = abs(value).hex()[2:].split("p")
    whole, fraction = digits[0], digits[2:].rstrip("0")
    if spec.precision is not None and spec.precision < len(fraction):
        scaled = round(float.fromhex(digits) * 16**spec.precision)
        rounded = f"{scaled:0{spec.precision + 1}x}"
        whole, fraction = rounded[0], rounded[1:]
    fraction = fraction.ljust(spec.precision or 0, "0")
    return f"{whole}{'.' if fraction or '#' in spec.flags else ''}{fraction}p{exponent}"
