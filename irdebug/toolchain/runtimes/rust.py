"""Rust's standard library, from the bitcode that its object files carry for LTO."""

import re
import struct
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from irdebug.errors import InputError
from irdebug.toolchain import llvm
from irdebug.toolchain.process import run_tool
from irdebug.toolchain.runtimes import Needs, Recipe
from irdebug.toolchain.rustc import find_rustc, too_new, version

_ADVICE = (
    "Open the .rs file, or make IR that holds std with: "
    "rustc -C lto=fat --emit=llvm-bc,link prog.rs"
)
# By LLVM's "Bitcode File Format" and LLVMBitCodes.h: the magic number, and the start of the
# identification block. An outermost block has its id in bits 2 to 9 of one word, and its length
# in words in the next. The string table is the last block that a module needs.
_BITCODE = re.compile(b"BC\xc0\xde(?=\x35\x14\0\0)")
_BLOCK_HEAD = struct.Struct("<II")
_STRING_TABLE = 23
# An alias scope may have a description. These are mangled names, and a third of all the text.
_SCOPE_DESCRIPTION = re.compile(rb'^(!\d+ = distinct !\{!\d+(?:, !\d+)?), !"[^"]*"', re.MULTILINE)
# Each allocation in Rust 1.85 reads this byte, which rustc would define as it links.
_SHIM = b"@__rust_no_alloc_shim_is_unstable = global i8 0"


def recipe(program: Needs) -> Recipe:
    if not (rustc := find_rustc()):
        raise InputError(f"It comes from rustc, and none is on PATH. {_ADVICE}")
    makers = sorted(set(re.findall(r"^rustc version (.*)", program.producer, re.MULTILINE)))

    def build(folder: Path, progress: Callable[[int, int], None]) -> Sequence[bytes]:
        # The names of std's symbols hold a hash that differs with each build of it.
        release, _ = version(rustc)
        if others := [maker for maker in makers if maker != release]:
            made = f"The IR is from rustc {others[0]}, but the rustc here is {release}."
            raise InputError(f"{made} {_ADVICE}")
        parts = list(_bitcode_in(_empty_library(rustc, program.triple, folder)))
        if not parts:
            raise InputError("The library of this rustc holds no bitcode.")
        # Only machine code calls compiler_builtins.
        answer = llvm.link_stripped(parts, without="compiler_builtins")
        if answer.failed and (advice := too_new(rustc)):
            raise InputError(advice)
        return [_SCOPE_DESCRIPTION.sub(rb"\1", answer.checked("read it").text.encode()), _SHIM]

    # rustup's rustc is one program for all versions, so only the IR tells them apart.
    return Recipe([rustc], [*makers, program.triple], [], build)


def _empty_library(rustc: str, triple: str, folder: Path) -> bytes:
    """A static library holds the object files of just the crates that std needs."""
    command = [rustc, "--crate-type=staticlib", "-o", str(folder / "std.a"), "-"]
    # Where rustc's name for a target is not LLVM's, as on macOS, it is taken to be the host.
    if triple.encode() in run_tool([rustc, "--print=target-list"]).stdout.split():
        command.append(f"--target={triple}")
    done = run_tool(command)
    if done.returncode:
        raise InputError(done.stderr.decode(errors="replace").rstrip())
    return (folder / "std.a").read_bytes()


def _bitcode_in(archive: bytes) -> Iterator[bytes]:
    """This needs to know no format of archive or object file."""
    for found in _BITCODE.finditer(archive):
        end, block = found.end(), 0
        while block != _STRING_TABLE and end + _BLOCK_HEAD.size <= len(archive):
            head, words = _BLOCK_HEAD.unpack_from(archive, end)
            end, block = end + _BLOCK_HEAD.size + 4 * words, head >> 2 & 0xFF
        yield archive[found.start() : end]
