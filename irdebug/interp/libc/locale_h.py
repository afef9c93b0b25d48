"""Locales. There is only "C", which is also that of the empty environment."""

from irdebug.interp import Machine, Unsupported
from irdebug.interp.libc import ctype_h, time_h
from irdebug.interp.libc.calling import c_function, library_object
from irdebug.interp.libc.errors import Errno, Failure, may_fail
from irdebug.interp.libc.platforms import is_apple
from irdebug.interp.libc.strings import read_string
from irdebug.interp.memory.objects import WILDCARD
from irdebug.interp.values import NULL, Pointer, ones
from irdebug.ir.types import PTR

_NAMES = (b"", b"C", b"POSIX")
_CATEGORIES = 13  # in glibc's struct __locale_struct, whose three tables the isalpha_l macros read
_LCONV_STRINGS, _LCONV_CHARS = 10, 14
# By the numbers of glibc's langinfo.h: CODESET, RADIXCHAR, THOUSEP, and ABDAY_1 to T_FMT_AMPM.
_ITEMS = {0xE: "ANSI_X3.4-1968", 0x10000: ".", 0x10001: ""} | dict(
    enumerate(
        [
            *(day[:3] for day in time_h.DAYS),
            *time_h.DAYS,
            *(month[:3] for month in time_h.MONTHS),
            *time_h.MONTHS,
            *("AM", "PM"),
            *(time_h.COMPOUND[letter] for letter in "cxXr"),
        ],
        0x20000,
    )
)


def _text(machine: Machine, text: str) -> Pointer:
    return library_object(machine, f'"{text}"', lambda: text.encode() + b"\0")


def _struct(machine: Machine, name: str, pointers: list[Pointer], tail: bytes = b"") -> Pointer:
    size, is_new = machine.layout.size(PTR), name not in machine.library
    created = library_object(machine, name, lambda: bytes(size * len(pointers)) + tail)
    for index, pointer in enumerate(pointers if is_new else ()):
        machine.program.codec(PTR).write(machine, created.object, size * index, pointer)
    return created


@c_function("ptr setlocale(int, ptr)")
def setlocale(machine: Machine, category: int, name: Pointer) -> Pointer:
    return _text(machine, "C") if name.is_null or read_string(machine, name) in _NAMES else NULL


@c_function("ptr duplocale()")
def c_locale(machine: Machine) -> Pointer:
    unused, names = [NULL] * _CATEGORIES, [_text(machine, "C")] * _CATEGORIES
    return _struct(machine, "the C locale", [*unused, *ctype_h.tables(machine), *names])


@may_fail("ptr newlocale(int, ptr)")
def newlocale(machine: Machine, categories: int, name: Pointer) -> Pointer:
    if name.is_null and not is_apple(machine):
        raise Failure(Errno.EINVAL)
    if not name.is_null and read_string(machine, name) not in _NAMES:
        raise Failure(Errno.ENOENT)
    return c_locale(machine)


@c_function("int freelocale(ptr)")
def freelocale(machine: Machine, locale: Pointer) -> None:
    """The one locale is never freed."""


@c_function("ptr uselocale(ptr)")
def uselocale(machine: Machine, locale: Pointer) -> Pointer:
    global_locale = Pointer(WILDCARD, ones(machine.layout.pointer_bits()))
    key = f"locale of thread {machine.item}"
    old: Pointer = machine.library.get(key, global_locale)
    if not locale.is_null:
        machine.library[key] = locale
    return old


@c_function("ptr localeconv()")
def localeconv(machine: Machine) -> Pointer:
    strings = [_text(machine, "."), *[_text(machine, "")] * (_LCONV_STRINGS - 1)]
    is_signed = is_apple(machine) or not machine.module.triple.startswith(("aarch64", "arm"))
    char_max = b"\x7f" if is_signed else b"\xff"
    return _struct(machine, "lconv", strings, char_max * _LCONV_CHARS + bytes(2))


@c_function("ptr nl_langinfo(int)")
def nl_langinfo(machine: Machine, item: int) -> Pointer:
    if item not in _ITEMS or is_apple(machine):
        raise Unsupported(f"item {item:#x} of nl_langinfo")
    return _text(machine, _ITEMS[item])


@c_function("size __ctype_get_mb_cur_max|___mb_cur_max|___mb_cur_max_l()")
def longest_character(machine: Machine) -> int:
    return 1
