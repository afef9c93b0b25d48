"""What a program learns of its x86 processor: x86-64-v3 with PCLMUL, whatever the host is."""

from typing import NamedTuple

SUBLEAVES = 7  # the one leaf of `cpuid` here whose answer depends on ecx
XCR0 = 0b111  # the system saves the x87, SSE and AVX registers
_EXTENDED = 0x8000_0000
_VENDOR = b"irdebug x86 "


class Feature(NamedTuple):
    """The places are from clang's <cpuid.h>, and from its code for `__builtin_cpu_supports`."""

    leaf: int
    register: str
    bit: int
    builtin_bit: int | None = None


FEATURES = {
    "fpu": Feature(1, "d", 0),
    "cx8": Feature(1, "d", 8),
    "cmov": Feature(1, "d", 15, 0),
    "mmx": Feature(1, "d", 23, 1),
    "fxsr": Feature(1, "d", 24),
    "sse": Feature(1, "d", 25, 3),
    "sse2": Feature(1, "d", 26, 4),
    "sse3": Feature(1, "c", 0, 5),
    "pclmul": Feature(1, "c", 1, 19),
    "ssse3": Feature(1, "c", 9, 6),
    "fma": Feature(1, "c", 12, 14),
    "cx16": Feature(1, "c", 13, 46),
    "sse4.1": Feature(1, "c", 19, 7),
    "sse4.2": Feature(1, "c", 20, 8),
    "movbe": Feature(1, "c", 22, 58),
    "popcnt": Feature(1, "c", 23, 2),
    "xsave": Feature(1, "c", 26, 81),
    "osxsave": Feature(1, "c", 27),
    "avx": Feature(1, "c", 28, 9),
    "f16c": Feature(1, "c", 29, 49),
    "bmi": Feature(7, "b", 3, 16),
    "avx2": Feature(7, "b", 5, 10),
    "bmi2": Feature(7, "b", 8, 17),
    "sahf": Feature(_EXTENDED + 1, "c", 0, 54),
    "lzcnt": Feature(_EXTENDED + 1, "c", 5, 57),
    "lm": Feature(_EXTENDED + 1, "d", 29),
}
_LEVELS = 0b111 << 95  # the builtin's x86-64, x86-64-v2 and x86-64-v3


def cpuid(leaf: int, subleaf: int) -> tuple[int, ...]:
    """eax, ebx, ecx and edx."""
    if leaf == 0:
        b, d, c = (int.from_bytes(_VENDOR[at : at + 4], "little") for at in (0, 4, 8))
        return SUBLEAVES, b, c, d
    if leaf == _EXTENDED:
        return _EXTENDED + 1, 0, 0, 0
    listed = [found for found in FEATURES.values() if found.leaf == leaf and not subleaf]
    return tuple(sum(1 << f.bit for f in listed if f.register == name) for name in "abcd")


def builtin_variables() -> dict[str, bytes]:
    """What `__builtin_cpu_supports` reads. The vendor, type and subtype come first, all 0."""
    bits = sum(1 << f.builtin_bit for f in FEATURES.values() if f.builtin_bit is not None)
    words = (bits | _LEVELS).to_bytes(16, "little")
    return {"__cpu_model": bytes(12) + words[:4], "__cpu_features2": words[4:]}
