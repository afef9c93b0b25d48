"""Between the bits of a floating-point format and the value that the interpreter holds."""

import math
import struct
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from irdebug.interp.stops import Unsupported
from irdebug.interp.values import Value, ones
from irdebug.ir import FloatType, Type

if TYPE_CHECKING:
    from irdebug.interp.values.exact import Format

_DOUBLE = struct.Struct(">d")
_FRACTION_BITS = {"half": 10, "bfloat": 7, "float": 23, "double": 52}
_SINGLE = struct.Struct("<f")
# In the order of the bits that `llvm.is.fpclass` tests, under the names that `nofpclass` uses.
CLASSES = "snan qnan ninf nnorm nsub nzero pzero psub pnorm pinf".split()


class Fields(NamedTuple):
    exponent_bits: int
    precision: int
    explicit_one: bool = False  # x86_fp80 stores the bit that the others imply

    def split(self, bits: int) -> tuple[int, int, int]:
        """The sign, the biased exponent and the fraction."""
        stored = self.precision - (not self.explicit_one)
        sign, exponent = divmod(bits >> stored, 1 << self.exponent_bits)
        return sign, exponent, bits & ones(self.precision - 1)

    def join(self, sign: int, exponent: int, fraction: int) -> int:
        head = sign << self.exponent_bits | exponent
        if self.explicit_one:
            head = head << 1 | bool(exponent)
        return head << self.precision - 1 | fraction


_FIELDS = {
    "half": Fields(5, 11),
    "bfloat": Fields(8, 8),
    "float": Fields(8, 24),
    "double": Fields(11, 53),
    "x86_fp80": Fields(15, 64, explicit_one=True),
    "fp128": Fields(15, 113),
}


def fields(type_: FloatType) -> Fields:
    if type_.name not in _FIELDS:
        raise Unsupported(f"arithmetic on {type_}")
    return _FIELDS[type_.name]


def is_wide(type_: FloatType) -> bool:
    """Whether values of the type are held as their bits, for want of a Python float."""
    return type_.name not in _FRACTION_BITS


def from_bits(type_: FloatType, bits: int) -> Value:
    if is_wide(type_):
        return bits
    width, fraction = type_.bits, _FRACTION_BITS[type_.name]
    if width < 64 and bits & ones(width - 1) > ones(width - 1 - fraction) << fraction:
        # Widen a NaN by hand: hardware would make it quiet, and a mere copy must not.
        bits = bits >> width - 1 << 63 | 0x7FF << 52 | (bits & ones(fraction)) << 52 - fraction
    elif type_.name == "half":
        return struct.unpack(">e", bits.to_bytes(2))[0]
    elif width < 64:
        return struct.unpack(">f", (bits << 32 - width).to_bytes(4))[0]
    return _DOUBLE.unpack(bits.to_bytes(8))[0]


def to_bits(type_: FloatType, value: Value) -> int:
    """The value must be one that the format holds exactly."""
    if is_wide(type_):
        return int(value)
    width, fraction = type_.bits, _FRACTION_BITS[type_.name]
    if width == 64:
        return int.from_bytes(_DOUBLE.pack(value))
    if math.isnan(value):
        bits = int.from_bytes(_DOUBLE.pack(value))
        payload = (bits & ones(52)) >> 52 - fraction or 1 << fraction - 1
        return bits >> 63 << width - 1 | ones(width - 1 - fraction) << fraction | payload
    if type_.name == "half":
        return int.from_bytes(struct.pack(">e", value))
    return int.from_bytes(struct.pack(">f", value)) >> 32 - width


def preferred_nan(type_: FloatType) -> Value:
    """LLVM lets any operation give this NaN, and unlike the host's it is the same everywhere."""
    layout = fields(type_)
    return from_bits(type_, layout.join(0, ones(layout.exponent_bits), 1 << layout.precision - 2))


def classify(type_: FloatType, value: Value) -> str:
    """One of CLASSES."""
    layout = fields(type_)
    negative, exponent, fraction = layout.split(to_bits(type_, value))
    if exponent == ones(layout.exponent_bits) and fraction:
        return "qnan" if fraction >> layout.precision - 2 else "snan"
    if exponent:
        return "pn"[negative] + ("inf" if exponent == ones(layout.exponent_bits) else "norm")
    return "pn"[negative] + ("sub" if fraction else "zero")


def lane_type(type_: Type) -> FloatType:
    assert isinstance(type_.scalar, FloatType)
    return type_.scalar


def exact(type_: Type) -> "Format":
    from irdebug.interp.values.exact import format_of

    return format_of(lane_type(type_))


def reader(type_: FloatType) -> Callable[[Value], Any]:
    """From a value to a number that Python's comparisons understand."""
    return exact(type_).number if is_wide(type_) else float


def round_to_single(number: float) -> float:
    try:
        return _SINGLE.unpack(_SINGLE.pack(number))[0]  # type: ignore[no-any-return]
    except OverflowError:
        return math.copysign(math.inf, number)
