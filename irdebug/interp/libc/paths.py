"""The functions that take the name of a file: finding, opening, describing, moving, removing."""

import posixpath
import stat
from itertools import count

from irdebug.interp import Machine, Pointer, Unsupported, clock, filesystem
from irdebug.interp.filesystem import PAGE, Node, NodeKind, OpenFile, drop_if_unused, file_system
from irdebug.interp.libc import descriptors, heap
from irdebug.interp.libc.calling import c_function
from irdebug.interp.libc.errors import Errno, Failure, may_fail
from irdebug.interp.libc.formatting import Listed
from irdebug.interp.libc.platforms import packed, platform
from irdebug.interp.libc.strings import read_string, write_block, write_string

_NAME_MAX, _PATH_MAX = 255, 4096
_READABLE, _WRITABLE = 0o400, 0o200
_AT_EMPTY_PATH = 0x1000
_TYPE_BITS = {
    NodeKind.FILE: stat.S_IFREG,
    NodeKind.DIRECTORY: stat.S_IFDIR,
    **dict.fromkeys(descriptors.CONSOLE, stat.S_IFIFO),
}
# From linux/stat.h. The mask is STATX_BASIC_STATS.
_STATX_SIZE, _STATX_MASK = 256, 0x7FF
_STATX = {
    **{"mask": (0, 4), "blksize": (4, 4), "nlink": (16, 4), "mode": (28, 2), "ino": (32, 8)},
    **{"size": (40, 8), "blocks": (48, 8), "atime": (64, 8), "ctime": (96, 8), "mtime": (112, 8)},
}


def node_at(machine: Machine, path: bytes) -> Node:
    system = file_system(machine)
    return system.nodes[_inode(machine, path)]


def _inode(machine: Machine, path: bytes) -> int:
    if path not in (names := file_system(machine).names):
        raise Failure(Errno.ENOENT)
    return names[path]


def need_directory(machine: Machine, path: bytes) -> bytes:
    if node_at(machine, path).kind is not NodeKind.DIRECTORY:
        raise Failure(Errno.ENOTDIR)
    return path


def resolve(machine: Machine, name: Pointer | bytes, within: int | None = None) -> bytes:
    """The absolute path. All of it exists but perhaps the last part."""
    text = name if isinstance(name, bytes) else read_string(machine, name)
    if not text:
        raise Failure(Errno.ENOENT)
    system = file_system(machine)
    path = b"/" if text.startswith(b"/") else system.directory
    if within is not None and text[:1] != b"/" and within != platform(machine).current_directory:
        path = descriptors.opened(machine, within).path
    for part in filter(None, text.split(b"/")):
        need_directory(machine, path)
        path = posixpath.normpath(posixpath.join(path, part))
        if len(part) > _NAME_MAX or len(path) >= _PATH_MAX:
            raise Failure(Errno.ENAMETOOLONG)
    return need_directory(machine, path) if text.endswith(b"/") and path in system.names else path


def children(machine: Machine, folder: bytes) -> list[bytes]:
    names = file_system(machine).names
    return sorted(path for path in names if path != folder == posixpath.dirname(path))


def _need_permission(node: Node, wanted: int) -> None:
    if wanted & ~node.permissions:
        raise Failure(Errno.EACCES)


def _need_room(machine: Machine, path: bytes) -> None:
    """For a new name."""
    if path in file_system(machine).names:
        raise Failure(Errno.EEXIST)
    _need_permission(node_at(machine, posixpath.dirname(path)), _WRITABLE)


def make(machine: Machine, path: bytes, kind: NodeKind, permissions: int) -> int:
    _need_room(machine, path)
    permissions &= 0o7777 & ~file_system(machine).umask
    node = Node(kind, permissions, modified=clock.now(machine), written=True)
    return filesystem.create(machine, path, node)


def open_path(machine: Machine, path: bytes, how: str, permissions: int = 0o666) -> int:
    """A new descriptor. `how` has letters for: read, write, append, create, exclusive, truncate."""
    system, number = file_system(machine), descriptors.lowest_free(machine)
    if "c" in how and ("x" in how or path not in system.names):
        inode = make(machine, path, NodeKind.FILE, permissions)
    else:
        inode, node = _inode(machine, path), node_at(machine, path)
        if node.kind is NodeKind.DIRECTORY and ("w" in how or "c" in how):
            raise Failure(Errno.EISDIR)
        _need_permission(node, _READABLE if "r" in how else 0)
        _need_permission(node, _WRITABLE if "w" in how else 0)
    opened = OpenFile(inode, path, "r" in how, "w" in how, "a" in how)
    if "t" in how and system.nodes[inode].kind is NodeKind.FILE:
        descriptors.resize(machine, opened, 0)
    system.descriptors[number] = opened
    return number


@may_fail("int openat(int, ptr, int, ...)")
def openat(machine: Machine, within: int | None, name: Pointer, flags: int, rest: Listed) -> int:
    abi, path = platform(machine), resolve(machine, name, within)
    letters = {"a": abi.append, "c": abi.create, "x": abi.exclusive, "t": abi.truncate}
    how = ("r", "w", "rw", "")[flags & 3] + "".join(k for k, bit in letters.items() if flags & bit)
    if flags & abi.directory:
        if "w" in how:
            raise Unsupported("opening a directory for writing, or O_TMPFILE,")
        need_directory(machine, path)
    number = open_path(machine, path, how, descriptors.integer_among(rest, 0o666))
    descriptors.set_close_on_exec(machine, number, bool(flags & abi.close_on_exec))
    return number


@may_fail("int open|__open_2|__open64_2(ptr, int, ...)")
def open_(machine: Machine, name: Pointer, flags: int, rest: Listed) -> int:
    return openat(machine, None, name, flags, rest)


@may_fail("int creat(ptr, size)")
def creat(machine: Machine, name: Pointer, permissions: int) -> int:
    return open_path(machine, resolve(machine, name), "wct", permissions)


def unused_name(machine: Machine, stem: bytes) -> bytes:
    """With six more characters."""
    names, first = file_system(machine).names, machine.library.get("temporary names", 0)
    number = next(n for n in count(first) if resolve(machine, b"%s%06d" % (stem, n)) not in names)
    machine.library["temporary names"] = number + 1
    return b"%s%06d" % (stem, number)


def _fill_template(machine: Machine, template: Pointer) -> bytes:
    text = read_string(machine, template)
    if not text.endswith(b"XXXXXX"):
        raise Failure(Errno.EINVAL)
    name = unused_name(machine, text[:-6])
    write_string(machine, template, name)
    return resolve(machine, name)


@may_fail("int mkstemp(ptr)")
def mkstemp(machine: Machine, template: Pointer) -> int:
    return open_path(machine, _fill_template(machine, template), "rwcx", 0o600)


@may_fail("ptr mkdtemp(ptr)")
def mkdtemp(machine: Machine, template: Pointer) -> Pointer:
    make(machine, _fill_template(machine, template), NodeKind.DIRECTORY, 0o700)
    return template


@may_fail("int mkdirat(int, ptr, size)")
def mkdirat(machine: Machine, within: int | None, name: Pointer, permissions: int) -> None:
    make(machine, resolve(machine, name, within), NodeKind.DIRECTORY, permissions)


may_fail("int mkdir(ptr, size)")(lambda machine, *rest: mkdirat(machine, None, *rest))


# Removing and moving


def remove_path(machine: Machine, path: bytes, *, directory: bool) -> None:
    if directory and children(machine, need_directory(machine, path)):
        raise Failure(Errno.ENOTEMPTY)
    if not directory and node_at(machine, path).kind is NodeKind.DIRECTORY:
        raise Failure(Errno.EISDIR)
    _need_permission(node_at(machine, posixpath.dirname(path)), _WRITABLE)
    if path == b"/":
        raise Failure(Errno.EBUSY)
    drop_if_unused(machine, file_system(machine).names.pop(path))


@may_fail("int unlink(ptr)")
def unlink(machine: Machine, name: Pointer) -> None:
    remove_path(machine, resolve(machine, name), directory=False)


@may_fail("int rmdir(ptr)")
def rmdir(machine: Machine, name: Pointer) -> None:
    remove_path(machine, resolve(machine, name), directory=True)


@may_fail("int remove(ptr)")
def remove(machine: Machine, name: Pointer) -> None:
    path = resolve(machine, name)
    remove_path(machine, path, directory=node_at(machine, path).kind is NodeKind.DIRECTORY)


@may_fail("int unlinkat(int, ptr, int)")
def unlinkat(machine: Machine, within: int, name: Pointer, flags: int) -> None:
    directory = bool(flags & platform(machine).remove_directory)
    remove_path(machine, resolve(machine, name, within), directory=directory)


@may_fail("int renameat(int, ptr, int, ptr)")
def renameat(
    machine: Machine, old_in: int | None, old_name: Pointer, new_in: int | None, new_name: Pointer
) -> None:
    system = file_system(machine)
    old, new = resolve(machine, old_name, old_in), resolve(machine, new_name, new_in)
    if _inode(machine, old) == system.names.get(new):
        return
    if old == b"/" or new.startswith(old + b"/"):
        raise Failure(Errno.EINVAL)
    _need_permission(node_at(machine, posixpath.dirname(old)), _WRITABLE)
    if new in system.names:
        remove_path(machine, new, directory=node_at(machine, old).kind is NodeKind.DIRECTORY)
    _need_room(machine, new)

    def moved(path: bytes) -> bytes:
        return new + path[len(old) :] if (path + b"/").startswith(old + b"/") else path

    for path in [path for path in system.names if moved(path) != path]:
        inode = system.names[moved(path)] = system.names.pop(path)
        system.to_change(inode).written = True
    for opened in system.descriptors.values():
        opened.path = moved(opened.path)
    system.directory = moved(system.directory)


may_fail("int rename(ptr, ptr)")(lambda machine, old, new: renameat(machine, None, old, None, new))


@may_fail("int linkat(int, ptr, int, ptr)")
def linkat(
    machine: Machine, old_in: int | None, old_name: Pointer, new_in: int | None, new_name: Pointer
) -> None:
    system = file_system(machine)
    old, new = resolve(machine, old_name, old_in), resolve(machine, new_name, new_in)
    if node_at(machine, old).kind is not NodeKind.FILE:
        raise Failure(Errno.EPERM)
    _need_room(machine, new)
    machine.memory.charge(filesystem.shown(new), len(new))
    system.names[new] = system.names[old]
    system.to_change(system.names[new]).written = True


may_fail("int link(ptr, ptr)")(lambda machine, old, new: linkat(machine, None, old, None, new))


@may_fail("int truncate(ptr, int)")
def truncate(machine: Machine, name: Pointer, size: int) -> None:
    number = open_path(machine, resolve(machine, name), "w")
    try:
        descriptors.ftruncate(machine, number, size)
    finally:
        descriptors.close(machine, number)


# Describing


def type_bits(node: Node) -> int:
    return _TYPE_BITS.get(node.kind, stat.S_IFCHR)


def _described(machine: Machine, inode: int) -> dict[str, int]:
    system = file_system(machine)
    node = system.nodes[inode]
    return dict.fromkeys(("atime", "mtime", "ctime"), node.modified // clock.SECOND) | {
        "ino": inode,
        "mode": type_bits(node) | node.permissions,
        "nlink": list(system.names.values()).count(inode),
        "size": node.size,
        "blksize": PAGE,
        "blocks": len(node.pages) * PAGE // 512,
    }


def _write_stat(machine: Machine, inode: int, result: Pointer) -> None:
    abi = platform(machine)
    write_block(
        machine, result, packed(machine, abi.stat_size, abi.stat, _described(machine, inode))
    )


def _inode_at(machine: Machine, within: int | None, name: Pointer, flags: int) -> int:
    if within is not None and flags & _AT_EMPTY_PATH and not read_string(machine, name):
        return descriptors.opened(machine, within).inode
    return _inode(machine, resolve(machine, name, within))


@may_fail("int fstatat(int, ptr, ptr, int)")
def fstatat(machine: Machine, within: int | None, name: Pointer, to: Pointer, flags: int) -> None:
    _write_stat(machine, _inode_at(machine, within, name, flags), to)


may_fail("int stat|lstat(ptr, ptr)")(lambda machine, name, to: fstatat(machine, None, name, to, 0))


@may_fail("int fstat(int, ptr)")
def fstat(machine: Machine, number: int, result: Pointer) -> None:
    _write_stat(machine, descriptors.opened(machine, number).inode, result)


@may_fail("int statx(int, ptr, int, size, ptr)")
def statx(machine: Machine, within: int, name: Pointer, flags: int, _: int, to: Pointer) -> None:
    if name.is_null:  # Rust's std asks so whether the call exists, and expects this error
        raise Failure(Errno.EFAULT)
    values = _described(machine, _inode_at(machine, within, name, flags)) | {"mask": _STATX_MASK}
    write_block(machine, to, packed(machine, _STATX_SIZE, _STATX, values))


@may_fail("int faccessat(int, ptr, int)")
def faccessat(machine: Machine, within: int | None, name: Pointer, wanted: int) -> None:
    _need_permission(node_at(machine, resolve(machine, name, within)), (wanted & 7) << 6)


may_fail("int access(ptr, int)")(lambda machine, *rest: faccessat(machine, None, *rest))


@may_fail("int fchmodat(int, ptr, size)")
def fchmodat(machine: Machine, within: int | None, name: Pointer, permissions: int) -> None:
    inode = _inode(machine, resolve(machine, name, within))
    file_system(machine).to_change(inode).permissions = permissions & 0o7777


may_fail("int chmod(ptr, size)")(lambda machine, *rest: fchmodat(machine, None, *rest))


@c_function("size umask(size)")
def umask(machine: Machine, mask: int) -> int:
    system = file_system(machine)
    old, system.umask = system.umask, mask & 0o777
    return old


@may_fail("int readlink(ptr)")
def readlink(machine: Machine, name: Pointer) -> None:
    """There are no symbolic links."""
    node_at(machine, resolve(machine, name))
    raise Failure(Errno.EINVAL)


def _give_path(machine: Machine, path: bytes, to: Pointer, size: int = 0) -> Pointer:
    node_at(machine, path)
    to = heap.malloc(machine, size or len(path) + 1) if to.is_null else to
    write_string(machine, to, path)
    return to


@may_fail("ptr realpath(ptr, ptr)")
def realpath(machine: Machine, name: Pointer, to: Pointer) -> Pointer:
    return _give_path(machine, resolve(machine, name), to)


@may_fail("ptr getcwd(ptr, size)")
def getcwd(machine: Machine, to: Pointer, size: int) -> Pointer:
    path = file_system(machine).directory
    if size <= len(path) and (size or not to.is_null):
        raise Failure(Errno.ERANGE if size else Errno.EINVAL)
    return _give_path(machine, path, to, size)


@may_fail("int chdir(ptr)")
def chdir(machine: Machine, name: Pointer) -> None:
    file_system(machine).directory = need_directory(machine, resolve(machine, name))
