"""Reading numbers from text, for strtol and its kin, and the format strings of scanf."""

import re
from dataclasses import dataclass
from functools import cache

from irdebug.interp import Kind, Machine, UndefinedBehavior, Unsupported
from irdebug.interp.checks.access import store
from irdebug.interp.libc import heap
from irdebug.interp.libc.formatting import LENGTH, NUMBERED, Arguments, integer_type, long_double
from irdebug.interp.libc.strings import wide_size, write_block, write_wide
from irdebug.interp.values import Value, floats, ones
from irdebug.interp.values.bits import scalar_from_bits
from irdebug.interp.values.floats import exact, lane_type
from irdebug.ir.types import DOUBLE, FLOAT, PTR, FloatType, Type

_SPACE = re.compile(rb"\s*")
_REAL = re.compile(
    rb"\s*([-+]?(0x([\da-f]+\.?[\da-f]*|\.[\da-f]+)(p[-+]?\d+)?"
    rb"|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?|nan(\(\w*\))?))",
    re.IGNORECASE,
)
_DIRECTIVE = re.compile(
    rf"%{NUMBERED}(?P<skip>\*?)'?(?P<width>\d{{0,9}})(?P<allocate>m?)(?P<length>{LENGTH})?"
    rf"(?P<letter>\[\^?\]?[^]]*\]|.?)|.".encode(),
    re.DOTALL,
)
_SIGN = re.compile(rb"[-+]?")
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_BASES = {"d": 10, "u": 10, "i": 0, "o": 8, "x": 16, "X": 16, "b": 2, "p": 16}
_ENOUGH_DIGITS = 200  # to overflow any integer type, and few enough for int()


@cache
def _integer_pattern(radix: int, prefix: str) -> re.Pattern[bytes]:
    return re.compile(rf"\s*([-+]?){prefix}0*([{_DIGITS[:radix]}]+)".encode(), re.IGNORECASE)


def scan_integer(text: bytes, start: int, end: int, base: int, c23: bool) -> tuple[int, int] | None:
    """The number and where it ends."""
    for radix, prefix in ((16, "0x"), (2 if c23 else 0, "0b"), (8, "(?=0)"), (10, ""), (base, "")):
        applies = radix and base in (0, radix)
        if applies and (found := _integer_pattern(radix, prefix).match(text, start, end)):
            return int(found[1] + found[2][:_ENOUGH_DIGITS], radix), found.end()
    return None


def scan_real(text: bytes, start: int, end: int, type_: Type) -> tuple[Value, int] | None:
    if not (found := _REAL.match(text, start, end)):
        return None
    if b"nan" in found[1].lower():
        return _nan(lane_type(type_), found[1]), found.end()
    return exact(type_).parse(found[1].decode()), found.end()


def _nan(type_: FloatType, text: bytes) -> Value:
    """With the sign, and as its payload the number in brackets."""
    inside, layout = text.partition(b"(")[2][:-1], floats.fields(type_)
    payload, end = scan_integer(inside, 0, len(inside), 0, False) or (0, 0)
    quiet = 1 << layout.precision - 2
    fraction = quiet | (payload % quiet if end == len(inside) else 0)
    bits = layout.join(text.startswith(b"-"), ones(layout.exponent_bits), fraction)
    return floats.from_bits(type_, bits)


def _after(pattern: re.Pattern[bytes], text: bytes, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


@dataclass
class Scanner:
    """One call of the scanf family."""

    machine: Machine
    text: bytes
    position: int
    take: Arguments
    c23: bool = False
    met_end: bool = False  # it looked for a character after the last

    def scan(self, template: bytes) -> int:
        """What scanf returns."""
        start, assigned = self.position, 0
        for found in _DIRECTIVE.finditer(template):
            letter = found["letter"]
            if found[0].isspace() or (letter and letter[:1] not in b"cC[n"):
                self._advance(_after(_SPACE, self.text, self.position))
            if found[0].isspace():
                continue
            if letter == b"n":
                type_ = integer_type(self.machine, _length(found))
                self._assign(found, type_, self.position - start)
            elif self.position >= len(self.text):
                self.met_end = True
                return assigned or -1
            elif letter in (None, b"%"):
                if self.text[self.position] != found[0][-1]:
                    break
                self.position += 1
            elif self._convert(found):
                assigned += not found["skip"]
            else:
                break
        return assigned

    def _advance(self, position: int, limit: int = -1) -> None:
        """Past a field, which the next character ended unless it is as long as it may be."""
        self.position = position
        self.met_end |= len(self.text) <= position != limit

    def _target(self, found: re.Match[bytes]) -> Value:
        return self.take(PTR, found[0].decode("latin-1"), int(found[1] or 0))

    def _assign(self, found: re.Match[bytes], type_: Type, value: Value) -> None:
        if found["skip"]:
            return
        if type(value) is int:
            value &= ones(self.machine.layout.bits(type_))
            value = scalar_from_bits(PTR, value) if type_ == PTR else value
        store(self.machine, self._target(found), type_, value)

    def _convert(self, found: re.Match[bytes]) -> bool:
        """False if the field does not match."""
        letter, length = found["letter"].decode("latin-1"), _length(found)
        end = self.position + (int(found["width"] or letter in ("c", "C")) or len(self.text) + 1)
        if letter in ("c", "s", "C", "S") or len(letter) > 2:
            return self._convert_characters(found, end)
        type_: Type
        if letter in _BASES:
            type_ = PTR if letter == "p" else integer_type(self.machine, length)
            c23 = self.c23 or letter == "b"
            read = scan_integer(self.text, self.position, end, _BASES[letter], c23)
            if letter == "p" and self.text.startswith(b"(nil)", self.position):
                read = 0, self.position + len("(nil)")
        elif letter and letter in "aAeEfFgG":
            type_ = {"": FLOAT, "l": DOUBLE}.get(length) or long_double(self.machine)
            read = scan_real(self.text, self.position, end, type_)
        else:
            message = f"'{found[0].decode('latin-1')}' is not a conversion that C defines"
            raise UndefinedBehavior(Kind.INVALID_FORMAT, message)
        if read:
            self._advance(read[1], end)
            self._assign(found, type_, read[0])
        elif not self.machine.options.first_release:  # only one character can be put back
            self._advance(_after(_SIGN, self.text, self.position))
        return bool(read)

    def _convert_characters(self, found: re.Match[bytes], end: int) -> bool:
        letter = found["letter"].lower() if found["letter"] in b"CS" else found["letter"]
        if not (field := _characters(letter).match(self.text, self.position, end)):
            return False
        self._advance(field.end(), end)
        if found["skip"]:
            return True
        data, to = field[0] + (b"" if letter == b"c" else b"\0"), self._target(found)
        wide = _length(found) == "l" or letter != found["letter"]
        if found["allocate"]:
            block = heap.malloc(self.machine, len(data) * (wide_size(self.machine) if wide else 1))
            store(self.machine, to, PTR, block)
            to = block
        if not wide:
            write_block(self.machine, to, data)
        elif data.isascii():
            write_wide(self.machine, to, data.decode())
        else:
            raise Unsupported("scanning wide text that is not ASCII")
        return True


def _length(found: re.Match[bytes]) -> str:
    return (found["length"] or b"").decode()


def _characters(letter: bytes) -> re.Pattern[bytes]:
    if letter in (b"c", b"s"):
        return re.compile(rb"\S+" if letter == b"s" else rb".+", re.DOTALL)
    negation = b"^" if letter.startswith(b"[^") else b""
    spans = re.findall(rb"(.)(?:-(.))?", letter[1:-1].removeprefix(b"^"), re.DOTALL)
    ranges = b"".join(b"\\x%02x-\\x%02x" % (low[0], max(low, high)[0]) for low, high in spans)
    return re.compile(b"[%s%s]+" % (negation, ranges or b"\\x00"))
