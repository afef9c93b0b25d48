"""Listing a directory. Its entries come in the order of their names."""

import posixpath

from irdebug.interp import Kind, Machine, UndefinedBehavior
from irdebug.interp.checks.access import history
from irdebug.interp.filesystem import file_system
from irdebug.interp.libc import descriptors, paths
from irdebug.interp.libc.calling import c_function
from irdebug.interp.libc.errors import may_fail
from irdebug.interp.libc.platforms import packed, platform
from irdebug.interp.libc.streams import new_handle
from irdebug.interp.libc.strings import write_block
from irdebug.interp.values import NULL, Pointer
from irdebug.interp.values.wording import show_pointer

# A DIR is the dirent that `readdir` fills. The library keeps its descriptor, and what is left to
# list, or None before the first entry.
Listing = tuple[int, tuple[bytes, ...] | None]


def _listing(machine: Machine, handle: Pointer) -> tuple[str, Listing]:
    target = machine.memory.resolve(handle).object
    key = f"listing of {target.name}"
    if key not in machine.library:
        message = f"{show_pointer(handle)} is not an open directory"
        raise UndefinedBehavior(Kind.INVALID_STREAM, message, notes=history(target))
    return key, machine.library[key]


@may_fail("ptr fdopendir(int)")
def fdopendir(machine: Machine, number: int) -> Pointer:
    paths.need_directory(machine, descriptors.opened(machine, number).path)
    handle = new_handle(machine, "directory", platform(machine).dirent_size)
    machine.library[f"listing of {handle.name}"] = (number, None)
    return Pointer(handle)


@may_fail("ptr opendir(ptr)")
def opendir(machine: Machine, name: Pointer) -> Pointer:
    path = paths.need_directory(machine, paths.resolve(machine, name))
    return fdopendir(machine, paths.open_path(machine, path, "r"))


@may_fail("ptr readdir(ptr)")
def readdir(machine: Machine, handle: Pointer) -> Pointer:
    key, (number, left) = _listing(machine, handle)
    system, folder = file_system(machine), descriptors.opened(machine, number).path
    if left is None:
        left = (b".", b"..", *map(posixpath.basename, paths.children(machine, folder)))
    for index, name in enumerate(left):
        if inode := system.names.get(posixpath.normpath(posixpath.join(folder, name))):
            machine.library[key] = (number, left[index + 1 :])
            abi = platform(machine)
            fields = {"ino": (0, 8), "reclen": (16, 2), "type": (abi.dirent_type, 1)}
            type_ = paths.type_bits(system.nodes[inode]) >> 12
            values = {"ino": inode, "reclen": abi.dirent_size, "type": type_}
            head = packed(machine, abi.dirent_type + 1, fields, values)
            write_block(machine, handle, head + name + b"\0")
            return handle
    machine.library[key] = (number, ())
    return NULL


@c_function("void rewinddir(ptr)")
def rewinddir(machine: Machine, handle: Pointer) -> None:
    key, (number, _) = _listing(machine, handle)
    machine.library[key] = (number, None)


@c_function("int dirfd(ptr)")
def dirfd(machine: Machine, handle: Pointer) -> int:
    return _listing(machine, handle)[1][0]


@may_fail("int closedir(ptr)")
def closedir(machine: Machine, handle: Pointer) -> None:
    key, (number, _) = _listing(machine, handle)
    del machine.library[key]
    machine.memory.free(machine.memory.resolve(handle).object, machine.now)
    descriptors.close(machine, number)
