"""Between the bits of a floating-point format and the value that the interpreter holds."""

import math
import struct

from irdebug.interp.values import Value, ones
from irdebug.ir.types import FloatType

_DOUBLE = struct.Struct(">d")
_FRACTION_BITS = {"half": 10, "bfloat": 7, "float": 23, "double": 52}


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
