"""Reading and writing C strings and blocks of bytes in the program's memory."""

from irdebug.interp import Kind, Machine, Pointer, UndefinedBehavior
from irdebug.interp.checks.access import checked, history, load, load_defined
from irdebug.interp.memory import contents
from irdebug.interp.memory.objects import LIVE
from irdebug.interp.taint import defined
from irdebug.interp.values.wording import cell_name
from irdebug.ir.types import I8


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
