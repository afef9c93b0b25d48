"""The files of a run as the user thinks of them: by name, each with those who have it open."""

from collections.abc import Iterator
from dataclasses import dataclass

from irdebug.interp import Machine
from irdebug.interp.filesystem import FileSystem, Node, NodeKind, look_at_files, shown


@dataclass(frozen=True)
class Access:
    """A stream, or a descriptor that has none."""

    name: str
    reads: bool
    writes: bool
    position: int  # of the next byte, as `ftell` gives it
    unflushed: bytes = b""
    at_end: bool = False
    failed: bool = False


@dataclass(frozen=True)
class File:
    name: str
    node: Node
    accesses: tuple[Access, ...]


def _accesses(system: FileSystem, inode: int) -> Iterator[Access]:
    for number, opened in sorted(system.descriptors.items()):
        if opened.inode != inode:
            continue
        streams = {name: s for name, s in system.streams.items() if s.descriptor == number}
        if not streams:
            yield Access(f"fd {number}", opened.reads, opened.writes, opened.position)
        for name, stream in streams.items():
            goes_to_end = stream.unflushed and opened.appends
            position = system.nodes[inode].size if goes_to_end else opened.position
            position += len(stream.unflushed) - len(stream.pushed_back)
            yield Access(
                f"{name} (fd {number})",
                stream.reads,
                stream.writes,
                position,
                stream.unflushed,
                stream.at_end,
                stream.failed,
            )


def list_files(machine: Machine) -> dict[str, File]:
    """Those that have lost their names but are still open come last."""
    system = look_at_files(machine)
    inodes = system.regular_files()
    for opened in system.descriptors.values():
        if system.nodes[opened.inode].kind is NodeKind.FILE and opened.inode not in inodes.values():
            inodes[f"{shown(opened.path)} (removed)"] = opened.inode
    return {
        name: File(name, system.nodes[inode], tuple(_accesses(system, inode)))
        for name, inode in inodes.items()
    }
