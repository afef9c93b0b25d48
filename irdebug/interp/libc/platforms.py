"""What differs between the systems that a module may be compiled for.

The numbers and offsets are what clang computes from glibc's and macOS's headers for each target.
"""

from collections.abc import Mapping
from typing import NamedTuple

from irdebug.interp import Machine, Unsupported
from irdebug.ir import IntType

Fields = Mapping[str, tuple[int, int]]  # the offset and size of each member of a struct


class Platform(NamedTuple):
    # Flags of `open`
    create: int
    exclusive: int
    truncate: int
    append: int
    directory: int
    close_on_exec: int
    # AT_FDCWD, AT_REMOVEDIR and F_DUPFD_CLOEXEC
    current_directory: int
    remove_directory: int
    duplicate_close_on_exec: int
    cpu_clocks: tuple[int, int]
    stat_size: int
    stat: Fields
    dirent_size: int
    dirent_type: int  # the offset of d_type, which d_name follows


_LINUX_STAT = {
    "ino": (8, 8),
    "size": (48, 8),
    "blocks": (64, 8),
    **{"atime": (72, 8), "mtime": (88, 8), "ctime": (104, 8)},
}
_X86_LINUX = Platform(
    *(0x40, 0x80, 0x200, 0x400, 0x10000, 0x80000),
    *(-100, 0x200, 1030),
    cpu_clocks=(2, 3),
    stat_size=144,
    stat=_LINUX_STAT | {"nlink": (16, 8), "mode": (24, 4), "blksize": (56, 8)},
    dirent_size=280,
    dirent_type=18,
)
_ARM_LINUX = _X86_LINUX._replace(
    directory=0x4000,
    stat_size=128,
    stat=_LINUX_STAT | {"mode": (16, 4), "nlink": (20, 4), "blksize": (56, 4)},
)
_MACOS = Platform(
    *(0x200, 0x800, 0x400, 0x8, 0x100000, 0x1000000),
    *(-2, 0x80, 67),
    cpu_clocks=(12, 16),
    stat_size=144,
    stat={
        **{"mode": (4, 2), "nlink": (6, 2), "ino": (8, 8)},
        **{"atime": (32, 8), "mtime": (48, 8), "ctime": (64, 8)},
        **{"size": (96, 8), "blocks": (104, 8), "blksize": (112, 4)},
    },
    dirent_size=1048,
    dirent_type=20,
)


def is_apple(machine: Machine) -> bool:
    return any(word in machine.module.triple for word in ("apple", "darwin", "macos"))


def platform(machine: Machine) -> Platform:
    """For a function whose flags or structs differ. A module with no triple counts as x86-64."""
    triple = machine.module.triple
    if machine.layout.pointer_bits() == 64:
        if is_apple(machine):
            return _MACOS
        if not triple or (triple.startswith("x86_64") and "linux" in triple):
            return _X86_LINUX
        if triple.startswith("aarch64") and "linux" in triple:
            return _ARM_LINUX
    raise Unsupported(f"this POSIX function on {triple or 'this target'}")


def word(machine: Machine) -> IntType:
    """size_t, and also time_t."""
    return IntType(machine.layout.pointer_bits())


def packed(machine: Machine, size: int, fields: Fields, values: Mapping[str, int]) -> bytes:
    """The bytes of a struct, which are 0 outside the fields."""
    data = bytearray(size)
    for name, (offset, length) in fields.items():
        bits = values[name] % (1 << 8 * length)
        data[offset : offset + length] = bits.to_bytes(length, machine.layout.byte_order)
    return bytes(data)
