"""The arithmetic that compilers leave to libgcc or compiler-rt. Each is one instruction of IR."""

import re
from functools import partial

from irdebug.interp import Machine, Unsupported
from irdebug.interp.checks.access import store
from irdebug.interp.libc.calling import bind, check_types
from irdebug.interp.registry import Builder, Handler, Site, borrowed, external_matcher
from irdebug.interp.values import Pointer, Value, ones, signed
from irdebug.ir.types import I32, FloatType, IntType

# In a name, si, di and ti are integers of 32, 64 and 128 bits; sf, df, xf and tf are floats.
_OF_TWO = {"div": "sdiv", "udiv": "udiv", "mod": "srem", "umod": "urem", "mul": "mul"}
_SHIFTS = {"ashl": "shl", "ashr": "ashr", "lshr": "lshr"}
_CASTS = {"fix": "fptosi", "fixuns": "fptoui", "float": "sitofp", "floatun": "uitofp"}
_COUNTS = {
    "popcount": lambda value, bits: value.bit_count(),
    "clz": lambda value, bits: bits - value.bit_length(),
    "ctz": lambda value, bits: (value & -value).bit_length() - 1,
}


def _of_two(name: str, site: Site) -> Handler:
    check_types(site, "int", ["int", "int"])
    if not (isinstance(site.type, IntType) and site.operand_type() == site.type):
        raise Unsupported(f"@{site.callee} with these types")
    operation = borrowed(site, (_OF_TWO | _SHIFTS)[name], site.type, site.type, site.type)
    return bind(site, "int", ["size", "size"], operation)


def _cast(name: str, site: Site) -> Handler:
    result, operand = ("int", "real") if name.startswith("fix") else ("real", "size")
    check_types(site, result, [operand])
    if not isinstance(site.type, IntType if result == "int" else FloatType):
        raise Unsupported(f"@{site.callee} with these types")
    return bind(
        site, result, [operand], borrowed(site, _CASTS[name], site.type, site.operand_type())
    )


def _count(name: str, site: Site) -> Handler:
    return bind(site, "int", ["size"], lambda _, value: _COUNTS[name](value, site.lane_bits()))


def _multiply_checked(name: str, site: Site) -> Handler:
    def multiply(machine: Machine, a: int, b: int, overflowed: Pointer) -> Value:
        bits = site.lane_bits()
        store(machine, overflowed, I32, int(signed(a * b & ones(bits), bits) != a * b))
        return a * b

    return bind(site, "int", ["int", "int", "ptr"], multiply)


_FAMILIES = {
    re.compile(rf"__({'|'.join(_OF_TWO | _SHIFTS)})[sdt]i3"): _of_two,
    re.compile(rf"__({'|'.join(_CASTS)})(?:[sdxt]f[sdt]i|[sdt]i[sdxt]f)"): _cast,
    re.compile(rf"__({'|'.join(_COUNTS)})[sdt]i2"): _count,
    re.compile(r"__(mulo)[sdt]i4"): _multiply_checked,
}


@external_matcher
def _match(symbol: str) -> Builder | None:
    for pattern, build in _FAMILIES.items():
        if found := pattern.fullmatch(symbol):
            return partial(build, found[1])
    return None
