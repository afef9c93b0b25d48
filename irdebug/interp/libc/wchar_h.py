"""Wide strings and streams, and multibyte conversions. In the C locale only ASCII converts."""

from irdebug.interp import Machine, Unsupported
from irdebug.interp.checks import blocks
from irdebug.interp.checks.access import load_defined, store
from irdebug.interp.libc import heap, streams
from irdebug.interp.libc.calling import c_function
from irdebug.interp.libc.errors import Errno, Failure, may_fail
from irdebug.interp.libc.formatting import Given, arguments_in, formatted_wide, recoded
from irdebug.interp.libc.scanning import Scanner
from irdebug.interp.libc.stdio_h import scan_stream
from irdebug.interp.libc.streams import EOF, WIDE, Handle, stream_of
from irdebug.interp.libc.strings import (
    read_block,
    read_string,
    read_wide,
    wide_codes,
    wide_size,
    write_block,
    write_wide,
)
from irdebug.interp.values import NULL, Pointer, ones, signed
from irdebug.ir.types import PTR

_INCOMPLETE = -2


def _at(machine: Machine, start: Pointer, index: int) -> Pointer:
    return start + index * wide_size(machine) if index >= 0 else NULL


# Strings


@c_function("size wcslen(ptr)")
@c_function("size wcsnlen(ptr, size)")
def wcslen(machine: Machine, text: Pointer, limit: int = -1) -> int:
    return len(read_wide(machine, text, limit))


@c_function("ptr wmemcpy(ptr, ptr, size)")
def wmemcpy(machine: Machine, to: Pointer, from_: Pointer, count: int) -> Pointer:
    blocks.copy(machine, to, from_, count * wide_size(machine), may_overlap=False)
    return to


@c_function("ptr wmemmove(ptr, ptr, size)")
def wmemmove(machine: Machine, to: Pointer, from_: Pointer, count: int) -> Pointer:
    blocks.copy(machine, to, from_, count * wide_size(machine), may_overlap=True)
    return to


@c_function("ptr wmemset(ptr, size, size)")
def wmemset(machine: Machine, to: Pointer, code: int, count: int) -> Pointer:
    size = wide_size(machine)
    blocks.fill(machine, to, 0, count * size)
    cell = (code & ones(8 * size)).to_bytes(size, machine.layout.byte_order)
    write_block(machine, to, cell * count)
    return to


def _compared(machine: Machine, left: Pointer, right: Pointer, limit: int, how: str) -> int:
    """Nothing past the first difference is read."""
    for pair in zip(*[wide_codes(machine, side, limit) for side in (left, right)], strict=False):
        a, b = (signed(c + 32 if how == "folded" and 65 <= c <= 90 else c, 32) for c in pair)
        if a != b or (not a and how != "block"):
            return (a > b) - (a < b)
    return 0


@c_function("int wcscmp|wcscoll(ptr, ptr)")
@c_function("int wcsncmp(ptr, ptr, size)")
def wcscmp(machine: Machine, left: Pointer, right: Pointer, limit: int = -1) -> int:
    return _compared(machine, left, right, limit, "string")


@c_function("int wcscasecmp(ptr, ptr)")
@c_function("int wcsncasecmp(ptr, ptr, size)")
def wcscasecmp(machine: Machine, left: Pointer, right: Pointer, limit: int = -1) -> int:
    return _compared(machine, left, right, limit, "folded")


@c_function("int wmemcmp(ptr, ptr, size)")
def wmemcmp(machine: Machine, left: Pointer, right: Pointer, count: int) -> int:
    return _compared(machine, left, right, count, "block")


@c_function("ptr wmemchr(ptr, size, size)")
def wmemchr(machine: Machine, start: Pointer, wanted: int, count: int) -> Pointer:
    codes = enumerate(wide_codes(machine, start, count))
    return _at(machine, start, next((index for index, code in codes if code == wanted), -1))


@c_function("ptr wcscpy(ptr, ptr)")
def wcscpy(machine: Machine, to: Pointer, from_: Pointer) -> Pointer:
    return wmemcpy(machine, to, from_, wcslen(machine, from_) + 1)


@c_function("ptr wcsncpy(ptr, ptr, size)")
def wcsncpy(machine: Machine, to: Pointer, from_: Pointer, count: int) -> Pointer:
    length = wcslen(machine, from_, count)
    wmemset(machine, _at(machine, to, length), 0, count - length)
    return wmemcpy(machine, to, from_, length)


@c_function("ptr wcscat(ptr, ptr)")
@c_function("ptr wcsncat(ptr, ptr, size)")
def wcscat(machine: Machine, to: Pointer, from_: Pointer, limit: int = -1) -> Pointer:
    end, length = _at(machine, to, wcslen(machine, to)), wcslen(machine, from_, limit)
    wmemcpy(machine, end, from_, length)
    write_wide(machine, _at(machine, end, length), "\0")
    return to


@c_function("ptr wcsdup(ptr)")
def wcsdup(machine: Machine, text: Pointer) -> Pointer:
    size = (wcslen(machine, text) + 1) * wide_size(machine)
    return wcscpy(machine, heap.malloc(machine, size), text)


@c_function("size wcsxfrm(ptr, ptr, size)")
def wcsxfrm(machine: Machine, to: Pointer, from_: Pointer, room: int) -> int:
    length = wcslen(machine, from_)
    wmemcpy(machine, to, from_, min(length + 1, room))
    return length


@c_function("ptr wcschr(ptr, size)")
def wcschr(machine: Machine, text: Pointer, wanted: int) -> Pointer:
    return wmemchr(machine, text, wanted, wcslen(machine, text) + 1)


@c_function("ptr wcsrchr(ptr, size)")
def wcsrchr(machine: Machine, text: Pointer, wanted: int) -> Pointer:
    codes = enumerate(wide_codes(machine, text, wcslen(machine, text) + 1))
    return _at(machine, text, max((index for index, code in codes if code == wanted), default=-1))


@c_function("ptr wcsstr(ptr, ptr)")
def wcsstr(machine: Machine, text: Pointer, wanted: Pointer) -> Pointer:
    return _at(machine, text, read_wide(machine, text).find(read_wide(machine, wanted)))


@c_function("size wcsspn(ptr, ptr)")
def wcsspn(machine: Machine, text: Pointer, accepted: Pointer) -> int:
    whole = read_wide(machine, text)
    return len(whole) - len(whole.lstrip(read_wide(machine, accepted)))


@c_function("size wcscspn(ptr, ptr)")
def wcscspn(machine: Machine, text: Pointer, rejected: Pointer) -> int:
    whole, ends = read_wide(machine, text), read_wide(machine, rejected)
    return next((index for index, character in enumerate(whole) if character in ends), len(whole))


@c_function("ptr wcspbrk(ptr, ptr)")
def wcspbrk(machine: Machine, text: Pointer, wanted: Pointer) -> Pointer:
    found = _at(machine, text, wcscspn(machine, text, wanted))
    return found if wcslen(machine, found, 1) else NULL


@c_function("ptr wcstok(ptr, ptr, ptr)")
def wcstok(machine: Machine, text: Pointer, separators: Pointer, saved: Pointer) -> Pointer:
    if text.is_null:
        text = load_defined(machine, saved, PTR, "the saved position")
    if text.is_null:
        return NULL
    start = _at(machine, text, wcsspn(machine, text, separators))
    end = wcspbrk(machine, start, separators)
    if not end.is_null:
        write_wide(machine, end, "\0")
    store(machine, saved, PTR, end if end.is_null else _at(machine, end, 1))
    return start if wcslen(machine, start, 1) else NULL


# Conversions


@c_function("int btowc|wctob(int)")
def btowc(machine: Machine, code: int) -> int:
    return code if 0 <= code < 128 else EOF


@c_function("int mbsinit()")
def mbsinit(machine: Machine) -> int:
    return 1


@may_fail("int mbrtowc(ptr, ptr, size)")
def mbrtowc(machine: Machine, to: Pointer, from_: Pointer, size: int) -> int:
    if from_.is_null:
        return 0
    if not size:
        return _INCOMPLETE
    character = recoded(read_block(machine, from_, 1, "a character").decode("latin-1"))
    if not to.is_null:
        write_wide(machine, to, character)
    return int(character != "\0")


@may_fail("int mbtowc(ptr, ptr, size)")
def mbtowc(machine: Machine, to: Pointer, from_: Pointer, size: int) -> int:
    return max(mbrtowc(machine, to, from_, size), -1)


may_fail("int mbrlen|__mbrlen(ptr, size)")(lambda machine, *rest: mbrtowc(machine, NULL, *rest))
may_fail("int mblen(ptr, size)")(lambda machine, *rest: mbtowc(machine, NULL, *rest))


@may_fail("int wcrtomb(ptr, size)")
def wcrtomb(machine: Machine, to: Pointer, code: int) -> int:
    if not to.is_null:
        if code > 127:
            raise Failure(Errno.EILSEQ)
        write_block(machine, to, bytes([code]))
    return 1


@may_fail("int wctomb(ptr, size)")
def wctomb(machine: Machine, to: Pointer, code: int) -> int:
    return 0 if to.is_null else wcrtomb(machine, to, code)


def _convert(
    machine: Machine, to: Pointer, from_: Pointer, most: int, room: int, widen: bool
) -> tuple[int, Pointer]:
    """How many characters that was, and where to go on: null after the end of the string."""
    limit = most if to.is_null else room if most < 0 else min(most, room)
    if widen:
        text = recoded(read_string(machine, from_, limit).decode("latin-1"))
    else:
        text = recoded(read_wide(machine, from_, limit))
    if to.is_null:
        return len(text), from_
    whole = text if len(text) == limit else text + "\0"
    if widen:
        write_wide(machine, to, whole)
    else:
        write_block(machine, to, whole.encode())
    after = from_ + len(text) if widen else _at(machine, from_, len(text))
    return len(text), after if whole == text else NULL


def _define_conversions(stem: str, target: str, widen: bool) -> None:
    @may_fail(f"int {stem}nrto{target}(ptr, ptr, size, size)")
    def limited(machine: Machine, to: Pointer, cursor: Pointer, most: int, room: int) -> int:
        from_ = load_defined(machine, cursor, PTR, "the source")
        count, rest = _convert(machine, to, from_, most, room, widen)
        store(machine, cursor, PTR, rest)
        return count

    @may_fail(f"int {stem}rto{target}(ptr, ptr, size)")
    def restartable(machine: Machine, to: Pointer, cursor: Pointer, room: int) -> int:
        return limited(machine, to, cursor, -1, room)

    @may_fail(f"int {stem}to{target}(ptr, ptr, size)")
    def plain(machine: Machine, to: Pointer, from_: Pointer, room: int) -> int:
        return _convert(machine, to, from_, -1, room, widen)[0]


_define_conversions("mbs", "wcs", widen=True)
_define_conversions("wcs", "mbs", widen=False)


@c_function("int wcwidth(size)")
def wcwidth(machine: Machine, code: int) -> int:
    return 1 if 32 <= code < 127 else -1 if code else 0


# Streams


def _emit(machine: Machine, text: str, handle: Handle) -> int:
    """What is not ASCII becomes a question mark."""
    return streams.put(machine, stream_of(machine, handle), text.encode("ascii", "replace"), WIDE)


@c_function("int putwchar(size)")
@c_function("int fputwc|putwc(size, ptr)")
def fputwc(machine: Machine, code: int, handle: Handle = "stdout") -> int:
    stream = stream_of(machine, handle)
    # glibc lets one character through to a narrow stream, so wcout works after cout.
    data = bytes([code & 0xFF]) if code < 128 or stream.orientation < 0 else b"?"
    return EOF if streams.put(machine, stream, data, stream.orientation or WIDE) == EOF else code


@c_function("int fputws(ptr, ptr)")
def fputws(machine: Machine, text: Pointer, handle: Pointer) -> int:
    return min(_emit(machine, read_wide(machine, text), handle), 1)


@may_fail("int fwprintf(ptr, ptr, ...)")
@may_fail("int vfwprintf(ptr, ptr, ptr)")
def fwprintf(machine: Machine, handle: Handle, template: Pointer, given: Given) -> int:
    return _emit(machine, formatted_wide(machine, template, given), handle)


@may_fail("int wprintf(ptr, ...)")
@may_fail("int vwprintf(ptr, ptr)")
def wprintf(machine: Machine, template: Pointer, given: Given) -> int:
    return fwprintf(machine, "stdout", template, given)


@may_fail("int swprintf(ptr, size, ptr, ...)")
@may_fail("int vswprintf(ptr, size, ptr, ptr)")
def swprintf(machine: Machine, to: Pointer, room: int, template: Pointer, given: Given) -> int:
    text = formatted_wide(machine, template, given)
    if room:
        write_wide(machine, to, text[: room - 1] + "\0")
    return len(text) if len(text) < room else -1


def _take(machine: Machine, handle: Handle, limit: int) -> str:
    """Up to the end of a line."""
    stream = stream_of(machine, handle)
    stream.orientation = stream.orientation or WIDE
    if not (data := streams.take_line(machine, stream, limit)).isascii():
        streams.fail(machine, stream, Errno.EILSEQ)
        return ""
    return data.decode()


@c_function("int getwchar()")
@c_function("int fgetwc|getwc(ptr)")
def fgetwc(machine: Machine, handle: Handle = "stdin") -> int:
    return ord(character) if (character := _take(machine, handle, 1)) else EOF


c_function("int ungetwc(int, ptr)")(streams.ungetc)


@c_function("ptr fgetws(ptr, int, ptr)")
def fgetws(machine: Machine, to: Pointer, room: int, handle: Pointer) -> Pointer:
    if not (line := _take(machine, handle, max(room - 1, 0))) and room != 1:
        return NULL
    write_wide(machine, to, line + "\0")
    return to


def _ascii(machine: Machine, text: Pointer) -> bytes:
    if not (read := read_wide(machine, text)).isascii():
        raise Unsupported("scanning wide text that is not ASCII")
    return read.encode()


def _spellings(name: str) -> str:
    return f"{name}|__isoc99_{name}|__isoc23_{name}"


@c_function(f"int {_spellings('fwscanf')}(ptr, ptr, ...)")
@c_function(f"int {_spellings('vfwscanf')}(ptr, ptr, ptr)")
def fwscanf(machine: Machine, handle: Handle, template: Pointer, given: Given) -> int:
    stream = stream_of(machine, handle)
    stream.orientation = stream.orientation or WIDE
    return scan_stream(machine, handle, _ascii(machine, template), given)


@c_function(f"int {_spellings('wscanf')}(ptr, ...)")
@c_function(f"int {_spellings('vwscanf')}(ptr, ptr)")
def wscanf(machine: Machine, template: Pointer, given: Given) -> int:
    return fwscanf(machine, "stdin", template, given)


@c_function(f"int {_spellings('swscanf')}(ptr, ptr, ...)")
@c_function(f"int {_spellings('vswscanf')}(ptr, ptr, ptr)")
def swscanf(machine: Machine, source: Pointer, template: Pointer, given: Given) -> int:
    text, written = _ascii(machine, source), _ascii(machine, template)
    return Scanner(machine, text, 0, arguments_in(machine, given)).scan(written)
