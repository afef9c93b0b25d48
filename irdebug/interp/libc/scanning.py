"""Reading numbers from text, for strtol and its kin, and the format strings of scanf."""

import re

from irdebug.interp import Kind, Machine, UndefinedBehavior, Unsupported, Value, ones
from irdebug.interp.checks.access import store
from irdebug.interp.libc.formatting import LENGTH, Arguments, integer_type, long_double
from irdebug.interp.libc.strings import write_block
from irdebug.interp.values.floats import exact
from irdebug.ir.types import DOUBLE, FLOAT, PTR, Type

_SPACE = re.compile(rb"\s*")
_REAL = re.compile(
    rb"\s*([-+]?(0x([\da-f]+\.?[\da-f]*|\.[\da-f]+)(p[-+]?\d+)?"
    rb"|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?|nan))",
    re.IGNORECASE,
)
_DIRECTIVE = re.compile(rf"%(\*?)(\d{{0,9}})({LENGTH})?(\[\^?\]?[^]]*\]|.?)|.".encode(), re.DOTALL)
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_BASES = {"d": 10, "u": 10, "i": 0, "o": 8, "x": 16, "X": 16}
_ENOUGH_DIGITS = 200  # to overflow any integer type, and few enough for int()


def scan_integer(text: bytes, start: int, end: int, base: int) -> tuple[int, int] | None:
    """The number and where it ends."""
    for radix, prefix in ((16, "0x"), (8, "(?=0)"), (10, ""), (base, "")):
        if radix and base in (0, radix):
            pattern = re.compile(rf"\s*([-+]?){prefix}0*([{_DIGITS[:radix]}]+)".encode(), re.I)
            if found := pattern.match(text, start, end):
                return int(found[1] + found[2][:_ENOUGH_DIGITS], radix), found.end()
    return None


def scan_real(text: bytes, start: int, end: int, type_: Type) -> tuple[Value, int] | None:
    found = _REAL.match(text, start, end)
    return (exact(type_).parse(found[1].decode()), found.end()) if found else None


def _after_space(text: bytes, position: int) -> int:
    found = _SPACE.match(text, position)
    return found.end() if found else position


def scan(
    machine: Machine, text: bytes, start: int, template: bytes, take: Arguments
) -> tuple[int, int]:
    """What scanf returns, and how far it read."""
    position, assigned = start, 0
    for found in _DIRECTIVE.finditer(template):
        letter = found[4]
        if found[0].isspace() or (letter and letter[:1] not in b"c[n"):
            position = _after_space(text, position)
        if found[0].isspace():
            continue
        if letter == b"n":
            _assign(machine, found, take, integer_type(machine, _length(found)), position - start)
            continue
        if position >= len(text):
            return assigned or -1, position
        if letter in (None, b"%"):
            if text[position] != found[0][-1]:
                break
            position += 1
            continue
        if (end := _convert(machine, found, text, position, take)) is None:
            break
        position, assigned = end, assigned + (not found[1])
    return assigned, position


def _length(found: re.Match[bytes]) -> str:
    return (found[3] or b"").decode()


def _assign(
    machine: Machine, found: re.Match[bytes], take: Arguments, type_: Type, value: Value
) -> None:
    if not found[1]:
        wrapped = value & ones(machine.layout.bits(type_)) if type(value) is int else value
        store(machine, take(PTR, found[0].decode("latin-1")), type_, wrapped)


def _convert(
    machine: Machine, found: re.Match[bytes], text: bytes, position: int, take: Arguments
) -> int | None:
    """Where the field ends, or None if it does not match."""
    written, letter, length = found[0].decode("latin-1"), found[4].decode("latin-1"), _length(found)
    end = position + int(found[2] or (1 if letter == "c" else len(text)))
    type_: Type
    if letter in _BASES:
        type_ = integer_type(machine, length)
        read = scan_integer(text, position, end, _BASES[letter])
    elif letter and letter in "aAeEfFgG":
        type_ = {"": FLOAT, "l": DOUBLE}.get(length) or long_double(machine)
        read = scan_real(text, position, end, type_)
    elif length or letter == "p":
        raise Unsupported(f"the conversion {written}")
    elif letter in ("c", "s") or len(letter) > 2:
        field = _characters(found[4]).match(text, position, end)
        if field and not found[1]:
            write_block(machine, take(PTR, written), field[0] + (b"" if letter == "c" else b"\0"))
        return field.end() if field else None
    else:
        raise UndefinedBehavior(
            Kind.INVALID_FORMAT, f"'{written}' is not a conversion that C defines"
        )
    if read:
        _assign(machine, found, take, type_, read[0])
    return read[1] if read else None


def _characters(letter: bytes) -> re.Pattern[bytes]:
    if letter in (b"c", b"s"):
        return re.compile(rb"\S+" if letter == b"s" else rb".+", re.DOTALL)
    negation = b"^" if letter.startswith(b"[^") else b""
    spans = re.findall(rb"(.)(?:-(.))?", letter[1:-1].removeprefix(b"^"), re.DOTALL)
    ranges = b"".join(b"\\x%02x-\\x%02x" % (low[0], max(low, high)[0]) for low, high in spans)
    return re.compile(b"[%s%s]+" % (negation, ranges or b"\\x00"))
