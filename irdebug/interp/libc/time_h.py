"""Calendar time. The time zone is UTC."""

import re
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from irdebug.interp import Machine, Unsupported
from irdebug.interp.checks.access import load_defined, store
from irdebug.interp.libc.calling import c_function, library_object
from irdebug.interp.libc.errors import Errno, Failure, may_fail
from irdebug.interp.libc.platforms import word
from irdebug.interp.libc.strings import read_string, read_wide, write_string, write_wide
from irdebug.interp.values import Pointer, ones, signed
from irdebug.ir.layout import align_up
from irdebug.ir.types import I32, PTR

DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split()
MONTHS = (
    "January February March April May June July August September October November December"
).split()
COMPOUND = {
    "c": "%a %b %e %H:%M:%S %Y",
    "D": "%m/%d/%y",
    "F": "%Y-%m-%d",
    "r": "%I:%M:%S %p",
    "R": "%H:%M",
    "T": "%H:%M:%S",
    "x": "%m/%d/%y",
    "X": "%H:%M:%S",
}
_FIELDS = "sec min hour mday mon year wday yday isdst".split()  # the ints that start a struct tm
_CONVERSION = re.compile(r"%([-_0^]*)(\d{0,4})[EO]?(.)", re.DOTALL)
_DAY = 86_400
_EPOCH = date(1970, 1, 1).toordinal()
_CYCLE_YEARS, _CYCLE_DAYS = 400, 146_097  # the calendar repeats, and Python's has few years


class BrokenDown(NamedTuple):
    """A struct tm. Only the fields that are wanted are read, as the others may be unwritten."""

    machine: Machine
    address: Pointer

    def field(self, name: str) -> int:
        address = self.address + 4 * _FIELDS.index(name)
        return signed(load_defined(self.machine, address, I32, f"tm_{name}"), 32)

    def seconds(self) -> int:
        second, minute, hour, day, month, year = map(self.field, _FIELDS[:6])
        year, month = divmod((year + 1900) * 12 + month, 12)
        cycles, year = divmod(year - 1, _CYCLE_YEARS)
        days = date(year + 1, month + 1, 1).toordinal() + cycles * _CYCLE_DAYS - _EPOCH + day - 1
        return days * _DAY + hour * 3600 + minute * 60 + second


def _break_down(machine: Machine, seconds: int, to: Pointer, zone: bytes) -> Pointer:
    days, rest = divmod(seconds, _DAY)
    cycles, ordinal = divmod(days + _EPOCH - 1, _CYCLE_DAYS)
    day = date.fromordinal(ordinal + 1).timetuple()
    year = day.tm_year + cycles * _CYCLE_YEARS - 1900
    if year != signed(year & ones(32), 32):
        raise Failure(Errno.EOVERFLOW)
    calendar = (day.tm_mday, day.tm_mon - 1, year, (day.tm_wday + 1) % 7, day.tm_yday - 1)
    for index, value in enumerate((rest % 60, rest // 60 % 60, rest // 3600, *calendar, 0)):
        store(machine, to + 4 * index, I32, value & ones(32))
    if "windows" not in machine.module.triple:  # tm_gmtoff and tm_zone
        size = machine.layout.size(PTR)
        after = to + align_up(4 * len(_FIELDS), size)
        store(machine, after, word(machine), 0)
        name = library_object(machine, zone.decode(), lambda: zone + b"\0")
        store(machine, after + size, PTR, name)
    return to


def _load_time(machine: Machine, address: Pointer) -> int:
    return signed(load_defined(machine, address, word(machine), "the time"), word(machine).bits)


def _shared_tm(machine: Machine) -> Pointer:
    return library_object(machine, "tm", lambda: bytes(56))


@may_fail("ptr gmtime(ptr)")
@may_fail("ptr gmtime_r(ptr, ptr)")
def gmtime(machine: Machine, time: Pointer, to: Pointer | None = None) -> Pointer:
    return _break_down(machine, _load_time(machine, time), to or _shared_tm(machine), b"GMT")


@may_fail("ptr localtime(ptr)")
@may_fail("ptr localtime_r(ptr, ptr)")
def localtime(machine: Machine, time: Pointer, to: Pointer | None = None) -> Pointer:
    return _break_down(machine, _load_time(machine, time), to or _shared_tm(machine), b"UTC")


@may_fail("int mktime|timegm|timelocal(ptr)")
def mktime(machine: Machine, address: Pointer) -> int:
    seconds = BrokenDown(machine, address).seconds()
    _break_down(machine, seconds, address, b"UTC")
    return seconds


@c_function("void tzset()")
def tzset(machine: Machine) -> None:
    """There is no other zone to find."""


def _iso_week(tm: BrokenDown) -> tuple[int, int]:
    """The year and the week. A week belongs to the year that has its Thursday."""

    def length(year: int) -> int:
        return date(year % _CYCLE_YEARS + _CYCLE_YEARS, 12, 31).timetuple().tm_yday

    year, thursday = tm.field("year") + 1900, tm.field("yday") - (tm.field("wday") + 6) % 7 + 3
    if thursday < 0:
        return year - 1, (thursday + length(year - 1)) // 7 + 1
    return (year + 1, 1) if thursday >= length(year) else (year, thursday // 7 + 1)


def _name(names: list[str], index: int) -> str:
    return names[index] if 0 <= index < len(names) else "?"


def _zone(tm: BrokenDown) -> str:
    was_gmtime = tm.machine.library.get("GMT")
    stored = tm.machine.memory.resolve(tm.address)
    pointers = stored.object.pointers_overlapping(stored.offset, 56).values()
    return "GMT" if any(pointer.object is was_gmtime for pointer in pointers) else "UTC"


_WORDS: dict[str, Callable[[BrokenDown], str]] = {
    "a": lambda tm: _name(DAYS, tm.field("wday"))[:3],
    "A": lambda tm: _name(DAYS, tm.field("wday")),
    "b": lambda tm: _name(MONTHS, tm.field("mon"))[:3],
    "h": lambda tm: _name(MONTHS, tm.field("mon"))[:3],
    "B": lambda tm: _name(MONTHS, tm.field("mon")),
    "p": lambda tm: "PM" if tm.field("hour") > 11 else "AM",
    "P": lambda tm: "pm" if tm.field("hour") > 11 else "am",
    "Z": _zone,
}
_FIXED = {"n": "\n", "t": "\t", "%": "%", "z": "+0000"}
# Each with its least width.
_NUMBERS: dict[str, tuple[int, Callable[[BrokenDown], int]]] = {
    "C": (2, lambda tm: tm.field("year") // 100 + 19),
    "d": (2, lambda tm: tm.field("mday")),
    "g": (2, lambda tm: _iso_week(tm)[0] % 100),
    "G": (1, lambda tm: _iso_week(tm)[0]),
    "H": (2, lambda tm: tm.field("hour")),
    "I": (2, lambda tm: tm.field("hour") % 12 or 12),
    "j": (3, lambda tm: tm.field("yday") + 1),
    "m": (2, lambda tm: tm.field("mon") + 1),
    "M": (2, lambda tm: tm.field("min")),
    "s": (1, BrokenDown.seconds),
    "S": (2, lambda tm: tm.field("sec")),
    "u": (1, lambda tm: tm.field("wday") or 7),
    "U": (2, lambda tm: (tm.field("yday") + 7 - tm.field("wday")) // 7),
    "V": (2, lambda tm: _iso_week(tm)[1]),
    "w": (1, lambda tm: tm.field("wday")),
    "W": (2, lambda tm: (tm.field("yday") + 7 - (tm.field("wday") + 6) % 7) // 7),
    "y": (2, lambda tm: tm.field("year") % 100),
    "Y": (1, lambda tm: tm.field("year") + 1900),
}
_WITH_SPACES = {"e": "d", "k": "H", "l": "I"}


def _expanded(tm: BrokenDown, template: str) -> str:
    def convert(found: re.Match[str]) -> str:
        flags, width, letter = found[1], int(found[2] or 0), found[3]
        if letter in _WITH_SPACES:
            flags, letter = f"_{flags}", _WITH_SPACES[letter]
        padding = flags.replace("^", "")[-1:]
        if letter in _NUMBERS:
            least, number = _NUMBERS[letter]
            width = width if padding == "-" else max(width, least)
            return format(number(tm), f"{'0' if padding in ('', '0') else ''}{width or 1}d")
        if letter in COMPOUND:
            text = _expanded(tm, COMPOUND[letter])
        else:
            text = _WORDS[letter](tm) if letter in _WORDS else _FIXED.get(letter, found[0])
        return (text.upper() if "^" in flags else text).rjust(width, "0" if padding == "0" else " ")

    if "%#" in template.replace("%%", ""):
        raise Unsupported("the flag # of strftime")
    return _CONVERSION.sub(convert, template)


@c_function("size strftime(ptr, size, ptr, ptr)")
def strftime(machine: Machine, to: Pointer, size: int, template: Pointer, tm: Pointer) -> int:
    text = _expanded(BrokenDown(machine, tm), read_string(machine, template).decode("latin-1"))
    if len(text) >= size:
        return 0
    write_string(machine, to, text.encode("latin-1", "replace"))
    return len(text)


@c_function("size wcsftime(ptr, size, ptr, ptr)")
def wcsftime(machine: Machine, to: Pointer, size: int, template: Pointer, tm: Pointer) -> int:
    text = _expanded(BrokenDown(machine, tm), read_wide(machine, template))
    if len(text) >= size:
        return 0
    write_wide(machine, to, text + "\0")
    return len(text)


@c_function("ptr asctime(ptr)")
@c_function("ptr asctime_r(ptr, ptr)")
def asctime(machine: Machine, tm: Pointer, to: Pointer | None = None) -> Pointer:
    to = to or library_object(machine, "asctime", lambda: bytes(128))
    write_string(machine, to, _expanded(BrokenDown(machine, tm), "%c\n").encode())
    return to


@may_fail("ptr ctime(ptr)")
@may_fail("ptr ctime_r(ptr, ptr)")
def ctime(machine: Machine, time: Pointer, to: Pointer | None = None) -> Pointer:
    scratch = library_object(machine, "tm of ctime_r", lambda: bytes(56)) if to else None
    return asctime(machine, localtime(machine, time, scratch), to)
