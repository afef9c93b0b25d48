"""Floating-point literals, as LLVM prints them, to bits."""

import math
import struct

from irdebug.ir.types import FloatType


def float_bits(token: str, type_: FloatType) -> int:
    if token[:3] in ("0xH", "0xR", "0xK"):
        return int(token[3:], 16)
    if token[:3] in ("0xL", "0xM"):  # the low word comes first
        return int(token[19:] + token[3:19], 16)
    # Both float and double are written as a double, which holds any float exactly.
    packed = bytes.fromhex(token[2:].zfill(16)) if token[:2] == "0x" else _double(token)
    bits = int.from_bytes(packed, "big")
    if type_.name == "double":
        return bits
    (number,) = struct.unpack(">d", packed)
    if math.isnan(number):  # a conversion would make a signalling NaN quiet
        return bits >> 63 << 31 | 0xFF << 23 | bits >> 29 & 0x7FFFFF
    return int.from_bytes(struct.pack(">f", number), "big")


def _double(decimal: str) -> bytes:
    return struct.pack(">d", float(decimal))
