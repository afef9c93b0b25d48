"""ctype.h in the C locale, with the tables that glibc's macros read."""

import string
from collections.abc import Callable

from irdebug.interp import Machine, Pointer
from irdebug.interp.checks.access import store
from irdebug.interp.libc.calling import c_function, library_object
from irdebug.ir.types import PTR

_GRAPHIC = string.ascii_letters + string.digits + string.punctuation
# In the order of glibc's bits.
_CLASSES = {
    "upper": string.ascii_uppercase,
    "lower": string.ascii_lowercase,
    "alpha": string.ascii_letters,
    "digit": string.digits,
    "xdigit": string.hexdigits,
    "space": string.whitespace,
    "print": _GRAPHIC + " ",
    "graph": _GRAPHIC,
    "blank": " \t",
    "cntrl": "".join(map(chr, [*range(32), 127])),
    "punct": string.punctuation,
    "alnum": string.ascii_letters + string.digits,
}
_CODES = range(-128, 256)  # a table serves both kinds of char, and EOF


def _is(name: str, code: int) -> bool:
    return 0 <= code < 128 and chr(code) in _CLASSES[name]


for _name in _CLASSES:
    c_function(f"int is{_name}(int)")(lambda machine, code, name=_name: int(_is(name, code)))


@c_function("int isascii(int)")
def isascii(machine: Machine, code: int) -> int:
    return int(0 <= code < 128)


@c_function("int tolower(int)")
def tolower(machine: Machine, code: int) -> int:
    return code + 32 if _is("upper", code) else code


@c_function("int toupper(int)")
def toupper(machine: Machine, code: int) -> int:
    return code - 32 if _is("lower", code) else code


def _table(machine: Machine, name: str, entry: Callable[[int], bytes]) -> Pointer:
    """The address of a pointer to the entry for code 0."""
    handle_name = f"{name}_loc"
    is_new = handle_name not in machine.library
    handle = library_object(machine, handle_name, lambda: bytes(machine.layout.size(PTR)))
    if is_new:
        table = library_object(machine, name, lambda: b"".join(map(entry, _CODES)))
        store(machine, handle, PTR, table + -_CODES.start * len(entry(0)))
    return handle


@c_function("ptr __ctype_b_loc()")
def class_table(machine: Machine) -> Pointer:
    def entry(code: int) -> bytes:
        return sum(_is(name, code) << bit for bit, name in enumerate(_CLASSES)).to_bytes(2, "big")

    return _table(machine, "ctype_b", entry)


def _case_table(machine: Machine, change: Callable[[Machine, int], int]) -> Pointer:
    def entry(code: int) -> bytes:
        changed = change(machine, code & 0xFF if code < -1 else code)
        return changed.to_bytes(4, machine.layout.byte_order, signed=True)

    return _table(machine, f"ctype_{change.__name__}", entry)


c_function("ptr __ctype_tolower_loc()")(lambda machine: _case_table(machine, tolower))
c_function("ptr __ctype_toupper_loc()")(lambda machine: _case_table(machine, toupper))
