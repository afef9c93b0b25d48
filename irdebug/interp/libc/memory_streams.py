"""fmemopen and open_memstream. Each is a file with no name, which a flush copies out."""

from collections.abc import Callable
from functools import partial

from irdebug.interp import Machine, Unsupported, filesystem
from irdebug.interp.checks.access import store
from irdebug.interp.filesystem import Node, NodeKind, OpenFile, file_system
from irdebug.interp.libc import descriptors, heap, streams
from irdebug.interp.libc.errors import may_fail
from irdebug.interp.libc.platforms import word
from irdebug.interp.libc.strings import read_raw_block, write_block, write_string
from irdebug.interp.values import NULL, Pointer
from irdebug.ir.types import PTR

_PATH = b"a stream in memory"
CopyOut = Callable[[Machine, OpenFile], None]


def _open(machine: Machine, how: str, contents: bytes, copy_out: CopyOut | None) -> Pointer:
    system = file_system(machine)
    inode = filesystem.create(machine, _PATH, Node(NodeKind.FILE, 0o600))
    del system.names[_PATH]
    number = descriptors.MAX_DESCRIPTORS + inode  # beyond those that `open` gives
    file = system.descriptors[number] = OpenFile(inode, _PATH, "r" in how, "w" in how)
    descriptors.resize(machine, file, len(contents)).write(0, contents)
    handle = streams.attach(machine, number, how)
    streams.stream_of(machine, handle).copy_out = copy_out
    return handle


def _into_buffer(buffer: Pointer, size: int, machine: Machine, file: OpenFile) -> None:
    contents = descriptors.node_of(machine, file).contents
    if len(contents) > size:
        raise Unsupported("writing past the end of the buffer of fmemopen")
    write_block(machine, buffer, (contents + b"\0")[:size])


@may_fail("ptr fmemopen(ptr, size, ptr)")
def fmemopen(machine: Machine, buffer: Pointer, size: int, mode: Pointer) -> Pointer:
    how = streams.read_mode(machine, mode)
    if buffer.is_null:
        return _open(machine, how, b"", None)
    contents = b"" if "t" in how else read_raw_block(machine, buffer, size)
    contents = contents.partition(b"\0")[0] if "a" in how else contents
    return _open(
        machine, how, contents, partial(_into_buffer, buffer, size) if "w" in how else None
    )


def _onto_heap(text: Pointer, length: Pointer, machine: Machine, file: OpenFile) -> None:
    contents, key = descriptors.node_of(machine, file).contents, f"block of file {file.inode}"
    block = machine.library.get(key, NULL)
    if block.object.size <= len(contents):
        block = machine.library[key] = heap.realloc(machine, block, len(contents) + 1)
    write_string(machine, block, contents)
    store(machine, text, PTR, block)
    store(machine, length, word(machine), min(file.position, len(contents)))


@may_fail("ptr open_memstream(ptr, ptr)")
def open_memstream(machine: Machine, text: Pointer, length: Pointer) -> Pointer:
    return _open(machine, "w", b"", partial(_onto_heap, text, length))
