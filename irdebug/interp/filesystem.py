"""The files of a run, and what the program has open. They live in memory, and rewind.

A snapshot keeps the FileSystem that it finds. The first use after it makes a copy of the tables
alone, and the first change to a file a copy of its list of pages. A page is never changed in place.
"""

import posixpath
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass, field
from enum import Enum, auto

from irdebug.errors import InputError
from irdebug.interp.machine import Machine
from irdebug.interp.memory.objects import MemoryObject
from irdebug.text import one_line, printable

HOME = b"/work"  # where the program starts
PAGE = 4096
STREAMS = ("stdin", "stdout", "stderr")  # by file descriptor
MAX_GIVEN = 128 << 20  # so that a saved session stays small enough to be opened
_FOLDERS = (b"/", b"/dev", b"/tmp", HOME)
_EMPTY_PAGE = bytes(PAGE)
_NODE_BYTES = 256  # what a file counts for against --max-mem, besides its contents


class NodeKind(Enum):
    FILE = auto()
    DIRECTORY = auto()
    INPUT = auto()
    OUTPUT = auto()
    ERRORS = auto()
    NULL = auto()
    ZERO = auto()
    RANDOM = auto()


_DEVICES = {
    b"/dev/stdin": NodeKind.INPUT,
    b"/dev/stdout": NodeKind.OUTPUT,
    b"/dev/stderr": NodeKind.ERRORS,
    b"/dev/null": NodeKind.NULL,
    b"/dev/zero": NodeKind.ZERO,
    b"/dev/random": NodeKind.RANDOM,
    b"/dev/urandom": NodeKind.RANDOM,
}


@dataclass(slots=True)
class Node:
    """A file, directory or device, whatever names it has."""

    kind: NodeKind
    permissions: int
    size: int = 0
    pages: dict[int, bytes] = field(default_factory=dict)  # by number; a hole has none
    modified: int = 0  # by the run's clock, in nanoseconds
    written: bool = False  # the program made it, changed it or gave it its name
    epoch: int = -1
    _joined: bytes | None = None

    def read(self, start: int, count: int) -> bytes:
        end = min(start + count, self.size)
        if start >= end:
            return b""
        numbers = range(start // PAGE, (end - 1) // PAGE + 1)
        joined = b"".join([self.pages.get(number, _EMPTY_PAGE) for number in numbers])
        return joined[start % PAGE : start % PAGE + end - start]

    @property
    def contents(self) -> bytes:
        if self._joined is None:
            self._joined = self.read(0, self.size)
        return self._joined

    def write(self, start: int, data: bytes) -> None:
        done = 0
        while done < len(data):
            number, offset = divmod(start + done, PAGE)
            page, part = self.pages.get(number, _EMPTY_PAGE), data[done : done + PAGE - offset]
            self.pages[number] = page[:offset] + part + page[offset + len(part) :]
            done += len(part)
        self.size, self._joined = max(self.size, start + done), None

    def resize(self, size: int) -> None:
        if size < self.size:
            self.write(size, bytes(-size % PAGE))
            self.pages = {n: page for n, page in self.pages.items() if n * PAGE < size}
        self.size, self._joined = size, None


@dataclass(slots=True, eq=False)
class OpenFile:
    """What `open` makes, and `dup` shares."""

    inode: int
    path: bytes
    reads: bool
    writes: bool
    appends: bool = False
    position: int = 0


@dataclass(slots=True)
class Stream:
    """A FILE."""

    descriptor: int
    reads: bool
    writes: bool
    handle: MemoryObject | None  # a standard stream has none unless the program names it
    buffer_size: int = PAGE
    by_line: bool = False
    unflushed: bytes = b""
    pushed_back: bytes = b""
    at_end: bool = False
    failed: bool = False
    orientation: int = 0  # as `fwide` gives it
    copy_out: Callable[[Machine, OpenFile], None] | None = None  # of a stream in memory


class FileSystem:
    def __init__(self, machine: Machine) -> None:
        self.epoch = -1
        self.nodes: dict[int, Node] = {}  # by inode number
        self.names: dict[bytes, int] = {}  # by absolute path
        self.last_inode = 0
        self.directory = HOME
        self.umask = 0o022
        for path in _FOLDERS:
            self.add(path, Node(NodeKind.DIRECTORY, 0o755))
        for path, kind in _DEVICES.items():
            self.add(path, Node(kind, 0o666))
        self.descriptors: dict[int, OpenFile] = {}
        self.close_on_exec: frozenset[int] = frozenset()
        self.streams: dict[str, Stream] = {}  # by the name of the handle
        for number, name in enumerate(STREAMS):
            path, reads = f"/dev/{name}".encode(), name == "stdin"
            self.descriptors[number] = OpenFile(self.names[path], path, reads, not reads)
            self.streams[name] = Stream(number, reads, not reads, machine.library.get(name))
        self.streams["stderr"].buffer_size = 0
        for name, contents in machine.options.files.items():
            self._add_given(absolute(name), contents)

    def _add_given(self, path: bytes, contents: bytes) -> None:
        folder = path
        while (folder := posixpath.dirname(folder)) not in self.names:
            self.add(folder, Node(NodeKind.DIRECTORY, 0o755))
        self.nodes[self.add(path, Node(NodeKind.FILE, 0o644))].write(0, contents)

    def add(self, path: bytes, node: Node) -> int:
        self.last_inode += 1
        self.nodes[self.last_inode], self.names[path] = node, self.last_inode
        return self.last_inode

    def copy(self, epoch: int) -> "FileSystem":
        twin = copy(self)
        twin.epoch, twin.nodes, twin.names = epoch, self.nodes.copy(), self.names.copy()
        opened = {each: copy(each) for each in self.descriptors.values()}
        twin.descriptors = {number: opened[each] for number, each in self.descriptors.items()}
        twin.streams = {name: copy(stream) for name, stream in self.streams.items()}
        return twin

    def to_change(self, inode: int) -> Node:
        node = self.nodes[inode]
        if node.epoch != self.epoch:
            node = self.nodes[inode] = copy(node)
            node.epoch, node.pages = self.epoch, node.pages.copy()
        return node

    def regular_files(self) -> dict[str, int]:
        """The inode of each, by the name that the user sees."""
        found = ((path, inode) for path, inode in self.names.items())
        return dict(sorted((shown(p), i) for p, i in found if self.nodes[i].kind is NodeKind.FILE))


def absolute(name: str) -> bytes:
    """The path of a name that the user gave."""
    path = posixpath.normpath(posixpath.join(HOME, name.encode()))
    return b"/" + path.lstrip(b"/")


def checked_files(given: Iterable[tuple[str, bytes]]) -> dict[str, bytes]:
    """For `RunOptions.files`. Raises InputError unless the names fit into one tree."""
    files, taken, folders = {}, set(_DEVICES), set(_FOLDERS)
    for name, contents in given:
        if not name or name.endswith("/") or printable(name) != name:
            raise InputError(f"'{one_line(name)}' cannot be the name of a file.")
        path = absolute(name)
        above = {path[:index] for index, byte in enumerate(path) if byte == ord("/")}
        if path in taken or path in folders or above & taken:
            raise InputError(f"The file {name} clashes with another file or a directory.")
        files[name] = contents
        taken.add(path)
        folders |= above
    if sum(map(len, files.values())) > MAX_GIVEN:
        raise InputError(f"The files are larger than the limit of {MAX_GIVEN >> 20} MiB in all.")
    return files


def shown(path: bytes) -> str:
    return path.removeprefix(HOME + b"/").decode(errors="backslashreplace")


def file_system(machine: Machine) -> FileSystem:
    """For the program, which may change it until the step ends."""
    system: FileSystem | None = machine.library.get("files")
    if system is None:
        machine.memory.charge("--file", sum(map(len, machine.options.files.values())))
        system = FileSystem(machine)
    if system.epoch != machine.memory.epoch:
        system = machine.library["files"] = system.copy(machine.memory.epoch)
    return system


def look_at_files(machine: Machine) -> FileSystem:
    """For the debugger, which must change nothing."""
    return machine.library.get("files") or FileSystem(machine)


def create(machine: Machine, path: bytes, node: Node) -> int:
    machine.memory.charge(shown(path), _NODE_BYTES)
    return file_system(machine).add(path, node)


def drop_if_unused(machine: Machine, inode: int) -> None:
    """A file lives while it has a name or is open."""
    system = file_system(machine)
    is_open = any(opened.inode == inode for opened in system.descriptors.values())
    if not is_open and inode not in system.names.values():
        machine.memory.charge("", -system.nodes.pop(inode).size - _NODE_BYTES)


def written_files(machine: Machine) -> dict[str, bytes]:
    """Each file that the program made or changed."""
    if "files" not in machine.library:
        return {}
    system = look_at_files(machine)
    nodes = {name: system.nodes[inode] for name, inode in system.regular_files().items()}
    return {name: n.contents for name, n in nodes.items() if n.written}
