"""Reading and writing C strings and blocks of bytes in the program's memory."""

import sys
from collections.abc import Iterator
from itertools import count, takewhile

from irdebug.interp import Kind, Machine, Pointer, UndefinedBehavior
from irdebug.interp.checks.access import checked, history, load, load_defined
from irdebug.interp.memory import contents
from irdebug.interp.memory.objects import LIVE
from irdebug.interp.taint import defined
from irdebug.interp.values.wording import cell_name
from irdebug.ir.types import I8, IntType


def read_string(machine: Machine, address: Pointer, limit: int = -1, end: int = 0) -> bytes:
    """Up to the byte `end`, without it, but no more than `limit` bytes."""
    if not limit:
        return b""
    start = checked(machine, address, 1, write=False)
    source, offset = start.object, start.offset
    stop = min(source.size, offset + limit) if limit > 0 else source.size
    found = source.find_byte(end, offset, stop)
    size = (found + 1 if found >= 0 else stop) - offset
    if source.state == LIVE and source.is_plain(offset, size):
        # With no end in sight, the read goes one byte too far, and is reported so.
        checked(machine, start, size + (found < 0 and size != limit), write=False)
        return bytes(source.read_bytes(offset, size - (found >= 0)))
    text = bytearray()
    while len(text) != limit and (byte := _read_byte(machine, start + len(text))) != end:
        text.append(byte)
    return bytes(text)


def _read_byte(machine: Machine, address: Pointer) -> int:
    source, offset = checked(machine, address, 1, write=False).object, address.offset
    cell = cell_name(machine.layout, source, offset)
    if source.state == LIVE and source.is_unwritten(offset):
        origin = contents.unwritten_origin(machine, source, offset)
        message = f"a string runs into {cell}, which was never written"
        raise UndefinedBehavior(Kind.UNWRITTEN_STRING, message, origin, history(source))
    return int(load_defined(machine, address, I8, f"{cell}, in a string,"))


def read_block(machine: Machine, address: Pointer, size: int, what: str) -> bytes:
    if not size:
        return b""
    start = checked(machine, address, size, write=False)
    if start.object.state == LIVE and start.object.is_plain(start.offset, size):
        return bytes(start.object.read_bytes(start.offset, size))
    loaded = (load(machine, start + index, I8) for index in range(size))
    return bytes(defined(machine, byte, what) for byte in loaded)


def write_block(machine: Machine, address: Pointer, data: bytes) -> None:
    if data:
        start = checked(machine, address, len(data), write=True)
        start.object.write_bytes(start.offset, data)


def write_string(machine: Machine, address: Pointer, text: bytes) -> None:
    write_block(machine, address, text + b"\0")


def read_raw_block(machine: Machine, address: Pointer, size: int) -> bytes:
    """Whatever bits are there, with no draw and no report. Its pointers may come back as bytes."""
    if not size:
        return b""
    start = checked(machine, address, size, write=False)
    if start.object.state != LIVE:
        return read_block(machine, start, size, "the output")
    if not start.object.is_plain(start.offset, size):
        machine.library["wrote unspecified bytes"] = True  # for those who compare runs
    for pointer in start.object.pointers_overlapping(start.offset, size).values():
        machine.memory.expose(pointer.object)
    return bytes(start.object.read_bytes(start.offset, size))


def note_overlap(
    machine: Machine, to: Pointer, size: int, from_: Pointer, length: int, what: str
) -> None:
    """UB in C. It is only a finding, as the library has read all before it writes."""
    to, from_ = machine.memory.resolve(to), machine.memory.resolve(from_)
    shared = min(to.offset + size, from_.offset + length) - max(to.offset, from_.offset)
    if to.object is from_.object and shared > 0:
        message = f"{what} overlaps the destination, in {to.object.name}"
        machine.add_finding(Kind.OVERLAPPING_COPY, message)


def wide_size(machine: Machine) -> int:
    return 2 if "windows" in machine.module.triple else 4


def wide_codes(machine: Machine, address: Pointer, limit: int = -1) -> Iterator[int]:
    """Each is read only when it is asked for. A null does not end them."""
    size = wide_size(machine)
    for index in count() if limit < 0 else range(limit):
        yield load_defined(machine, address + index * size, IntType(8 * size), "a wide character")


def read_wide(machine: Machine, address: Pointer, limit: int = -1) -> str:
    codes = list(takewhile(bool, wide_codes(machine, address, limit)))
    # What Unicode lacks keeps its place in the string, though not its value.
    return "".join(chr(min(code, sys.maxunicode)) for code in codes)


def write_wide(machine: Machine, address: Pointer, text: str) -> None:
    size, order = wide_size(machine), machine.layout.byte_order
    write_block(machine, address, b"".join(ord(each).to_bytes(size, order) for each in text))
