"""Reading and writing through file descriptors. Nothing ever has to wait."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from irdebug.interp import Machine, clock
from irdebug.interp.checks.access import load_defined, store
from irdebug.interp.filesystem import Node, NodeKind, OpenFile, drop_if_unused, file_system, shown
from irdebug.interp.libc.calling import c_function
from irdebug.interp.libc.clocks import usleep
from irdebug.interp.libc.entropy import random_bytes
from irdebug.interp.libc.errors import Errno, Failure, may_fail, set_errno
from irdebug.interp.libc.formatting import Listed
from irdebug.interp.libc.platforms import platform, word
from irdebug.interp.libc.strings import read_block, read_raw_block, write_block
from irdebug.interp.printed import note_error
from irdebug.interp.stops import Kind, LimitReached, Unsupported
from irdebug.interp.values import NULL, Pointer, Value, signed
from irdebug.ir.types import I16, I32, I64, PTR, IntType

MAX_OUTPUT = 1 << 28
MAX_DESCRIPTORS = 1024
CONSOLE = (NodeKind.INPUT, NodeKind.OUTPUT, NodeKind.ERRORS)  # they behave as pipes do
ENDLESS = (NodeKind.ZERO, NodeKind.RANDOM)
_INPUT, _OUTPUT, _ERRORS = CONSOLE  # for hot paths: Python 3.11 is slow to find members
_FILE, _DIRECTORY = NodeKind.FILE, NodeKind.DIRECTORY
SEEK_SET, SEEK_CUR, SEEK_END = range(3)
_F_DUPFD, _F_GETFD, _F_SETFD, _F_GETFL, _F_SETFL = range(5)
_POLLIN, _POLLOUT, _POLLNVAL = 0x1, 0x4, 0x20
_MAX_SIZE = (1 << 63) - 1


def opened(machine: Machine, number: int) -> OpenFile:
    if not (found := file_system(machine).descriptors.get(number)):
        raise Failure(Errno.EBADF)
    return found


def node_of(machine: Machine, file: OpenFile) -> Node:
    return file_system(machine).nodes[file.inode]


def is_regular(machine: Machine, number: int) -> bool:
    system = file_system(machine)
    file = system.descriptors.get(number)
    return file is not None and system.nodes[file.inode].kind is _FILE


def lowest_free(machine: Machine, least: int = 0) -> int:
    number = next(n for n in count(least) if n not in file_system(machine).descriptors)
    if number >= MAX_DESCRIPTORS:
        raise Failure(Errno.EMFILE)
    return number


def integer_among(rest: Listed, default: int) -> int:
    """The optional last argument of `open` or `fcntl`."""
    return rest[0][1] if rest and isinstance(rest[0][0], IntType) else default


# Bytes in and out


def readable(machine: Machine, number: int) -> tuple[OpenFile, Node]:
    system = file_system(machine)
    if not ((file := system.descriptors.get(number)) and file.reads):
        raise Failure(Errno.EBADF)
    if (node := system.nodes[file.inode]).kind is _DIRECTORY:
        raise Failure(Errno.EISDIR)
    return file, node


def take_bytes(machine: Machine, file: OpenFile, node: Node, size: int) -> bytes:
    if node.kind is _INPUT:
        data = machine.input[file.position : file.position + size]
    elif node.kind in ENDLESS:
        if size > MAX_OUTPUT:
            raise Unsupported(f"reading {size:,} bytes from {shown(file.path)}")
        return bytes(size) if node.kind is NodeKind.ZERO else random_bytes(machine, size)
    else:
        data = node.read(file.position, size)
    file.position += len(data)
    return data


def resize(machine: Machine, file: OpenFile, size: int) -> Node:
    """Every change to the contents of a file starts here."""
    if size > _MAX_SIZE:
        raise Failure(Errno.EFBIG)
    node = file_system(machine).to_change(file.inode)
    machine.memory.charge(shown(file.path), size - node.size)
    node.resize(size)
    node.modified, node.written = clock.now(machine), True
    return node


def put_bytes(machine: Machine, number: int, data: bytes) -> int:
    system = file_system(machine)
    if not ((file := system.descriptors.get(number)) and file.writes):
        raise Failure(Errno.EBADF)
    node = system.nodes[file.inode]
    if node.kind is _OUTPUT or node.kind is _ERRORS:
        output = machine.output if node.kind is _OUTPUT else machine.error_output
        if len(output) + len(data) > MAX_OUTPUT:
            raise LimitReached(Kind.MAX_OUTPUT, f"the limit of {MAX_OUTPUT:,} bytes of output")
        if node.kind is _ERRORS:
            note_error(machine)
        output += data
    elif node.kind is NodeKind.FILE and data:
        start = node.size if file.appends else file.position
        resize(machine, file, max(node.size, start + len(data))).write(start, data)
        file.position = start + len(data)
    return len(data)


def outgoing(machine: Machine, number: int, start: Pointer, size: int) -> bytes:
    """The bytes to write. A record in a file may well have padding, or an unused tail."""
    if is_regular(machine, number):
        return read_raw_block(machine, start, size)
    return read_block(machine, start, size, "the output")


@may_fail("int read(int, ptr, size)")
def read(machine: Machine, number: int, to: Pointer, size: int) -> int:
    data = take_bytes(machine, *readable(machine, number), size)
    write_block(machine, to, data)
    return len(data)


@may_fail("int write(int, ptr, size)")
def write(machine: Machine, number: int, start: Pointer, size: int) -> int:
    return put_bytes(machine, number, outgoing(machine, number, start, size))


def _vectors(machine: Machine, array: Pointer, length: int) -> list[tuple[Pointer, int]]:
    if length < 0:
        raise Failure(Errno.EINVAL)
    size = machine.layout.size(PTR)
    return [
        (
            load_defined(machine, array + 2 * size * index, PTR, "an iov_base"),
            load_defined(machine, array + 2 * size * index + size, word(machine), "an iov_len"),
        )
        for index in range(length)
    ]


@may_fail("int readv(int, ptr, int)")
def readv(machine: Machine, number: int, array: Pointer, length: int) -> int:
    return sum(read(machine, number, *vector) for vector in _vectors(machine, array, length))


@may_fail("int writev(int, ptr, int)")
def writev(machine: Machine, number: int, array: Pointer, length: int) -> int:
    return sum(write(machine, number, *vector) for vector in _vectors(machine, array, length))


@may_fail("int copy_file_range|splice(int, ptr, int, ptr, size)")
def copy_file_range(
    machine: Machine, source: int, start: Pointer, target: int, place: Pointer, size: int
) -> int:
    with _from_offset(machine, source, start):
        data = take_bytes(machine, *readable(machine, source), size)
    with _from_offset(machine, target, place):
        return put_bytes(machine, target, data)


@contextmanager
def _from_offset(machine: Machine, number: int, offset: Pointer) -> Iterator[None]:
    """Unless it is null, the offset is used and advanced in place of the file's own position."""
    if offset.is_null:
        yield
        return
    if machine.layout.pointer_bits() < 64:  # where the width of an offset differs by function
        raise Unsupported("copying between descriptors at an offset")
    before = lseek(machine, number, 0, SEEK_CUR)
    lseek(machine, number, signed(load_defined(machine, offset, I64, "the offset"), 64), SEEK_SET)
    try:
        yield
        store(machine, offset, I64, opened(machine, number).position)
    finally:
        opened(machine, number).position = before


@may_fail("int sendfile|sendfile64(int, int, ptr, size)")
def sendfile(machine: Machine, target: int, source: int, start: Pointer, size: int) -> int:
    return copy_file_range(machine, source, start, target, NULL, size)


def _at_position(transfer: Value) -> Value:
    def model(machine: Machine, number: int, buffer: Pointer, size: int, position: int) -> Value:
        before = lseek(machine, number, 0, SEEK_CUR)
        lseek(machine, number, position, SEEK_SET)
        try:
            return transfer(machine, number, buffer, size)
        finally:
            opened(machine, number).position = before

    return model


may_fail("int pread(int, ptr, size, int)")(_at_position(read))
may_fail("int pwrite(int, ptr, size, int)")(_at_position(write))


@may_fail("int lseek(int, int, int)")
def lseek(machine: Machine, number: int, offset: int, whence: int) -> int:
    file = opened(machine, number)
    node = node_of(machine, file)
    if node.kind in CONSOLE:
        raise Failure(Errno.ESPIPE)
    base = {SEEK_SET: 0, SEEK_CUR: file.position, SEEK_END: node.size}.get(whence)
    if base is None or not 0 <= base + offset <= _MAX_SIZE:
        raise Failure(Errno.EINVAL)
    file.position = base + offset
    return file.position


@may_fail("int ftruncate(int, int)")
def ftruncate(machine: Machine, number: int, size: int) -> None:
    file = opened(machine, number)
    if size < 0 or not (file.writes and is_regular(machine, number)):
        raise Failure(Errno.EINVAL)
    resize(machine, file, size)


# The descriptors themselves


@may_fail("int close(int)")
def close(machine: Machine, number: int) -> None:
    inode = opened(machine, number).inode
    del file_system(machine).descriptors[number]
    set_close_on_exec(machine, number, False)
    drop_if_unused(machine, inode)


def set_close_on_exec(machine: Machine, number: int, wanted: bool) -> None:
    system = file_system(machine)
    others = system.close_on_exec - {number}
    system.close_on_exec = others | {number} if wanted else others


@may_fail("int dup2(int, int)")
def dup2(machine: Machine, old: int, new: int) -> int:
    file, table = opened(machine, old), file_system(machine).descriptors
    if not 0 <= new < MAX_DESCRIPTORS:
        raise Failure(Errno.EBADF)
    if new != old and new in table:
        close(machine, new)
    table[new] = file
    return new


@may_fail("int dup3(int, int, int)")
def dup3(machine: Machine, old: int, new: int, flags: int) -> int:
    if old == new:
        raise Failure(Errno.EINVAL)
    set_close_on_exec(machine, dup2(machine, old, new), bool(flags))
    return new


@may_fail("int dup(int)")
def dup(machine: Machine, number: int) -> int:
    return dup2(machine, number, lowest_free(machine))


@may_fail("int fcntl(int, int, ...)")
def fcntl(machine: Machine, number: int, command: int, rest: Listed) -> int:
    file, abi, argument = opened(machine, number), platform(machine), integer_among(rest, 0)
    if command in (_F_DUPFD, abi.duplicate_close_on_exec):
        if argument >= MAX_DESCRIPTORS:
            raise Failure(Errno.EINVAL)
        return dup3(machine, number, lowest_free(machine, argument), command != _F_DUPFD)
    if command == _F_GETFD:
        return int(number in file_system(machine).close_on_exec)
    if command == _F_GETFL:
        access = 2 if file.reads and file.writes else int(file.writes)
        return access | (abi.append if file.appends else 0)
    if command == _F_SETFD:
        set_close_on_exec(machine, number, bool(argument & 1))
    elif command == _F_SETFL:
        file.appends = bool(argument & abi.append)
    else:
        raise Unsupported(f"command {command} of fcntl")
    return 0


@may_fail("int fsync|fdatasync(int)")
def fsync(machine: Machine, number: int) -> None:
    if node_of(machine, opened(machine, number)).kind in CONSOLE:
        raise Failure(Errno.EINVAL)


@may_fail("int fchmod(int, size)")
def fchmod(machine: Machine, number: int, permissions: int) -> None:
    file_system(machine).to_change(opened(machine, number).inode).permissions = permissions & 0o7777


@c_function("int isatty(int)")
def isatty(machine: Machine, number: int) -> int:
    """Nothing is a terminal."""
    set_errno(machine, Errno.ENOTTY if number in file_system(machine).descriptors else Errno.EBADF)
    return 0


@may_fail("int poll(ptr, size, int)")
def poll(machine: Machine, array: Pointer, length: int, milliseconds: int) -> Value:
    ready = 0
    for entry in (array + 8 * index for index in range(length)):
        number = signed(load_defined(machine, entry, I32, "a polled descriptor"), 32)
        events = 0
        if file := file_system(machine).descriptors.get(number):
            possible = _POLLIN | _POLLOUT
            if node_of(machine, file).kind in CONSOLE:
                possible = _POLLIN if file.reads else _POLLOUT
            events = load_defined(machine, entry + 4, I16, "the polled events") & possible
        elif number >= 0:
            events = _POLLNVAL
        store(machine, entry + 6, I16, events)
        ready += bool(events)
    if not ready and milliseconds < 0:
        raise Unsupported("a poll that waits for ever")
    return ready or usleep(machine, milliseconds * 1000)
