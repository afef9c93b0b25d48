"""Finding the text of the files that debug information names."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from irdebug.debug.source.outline import Statement, outline
from irdebug.ir import Module
from irdebug.ir.debug_info import SourceFile
from irdebug.ir.load import decode
from irdebug.toolchain.clang import language_of

_MAX_BYTES = 16 << 20
_ALSO_LIKE_C = ("", ".h", ".hh", ".hpp", ".hxx", ".tcc", ".inc", ".cu", ".cuh", ".hlsl")


@dataclass(frozen=True, eq=False)
class SourceText:
    file: SourceFile
    text: str
    verified: bool = True  # it came with the module, or has the checksum that the compiler saw

    @property
    def is_stale(self) -> bool:
        return bool(self.file.md5) and not self.verified

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

    @property
    def is_like_c(self) -> bool:
        return bool(language_of(self.file.name)) or Path(self.file.name).suffix in _ALSO_LIKE_C

    @cached_property
    def outline(self) -> Statement:
        return outline(self.text if self.is_like_c and not self.is_stale else "")


def find_text(module: Module, file: SourceFile, *, on_disk: bool) -> SourceText | None:
    if file.path in module.sources:
        return SourceText(file, module.sources[file.path])
    if not (on_disk and module.folder):
        return None
    first = None
    for data in filter(None, map(_read, _candidates(Path(module.folder), file))):
        if hashlib.md5(data, usedforsecurity=False).hexdigest() == file.md5:
            return SourceText(file, decode(data))
        first = first or SourceText(file, decode(data), verified=False)
    return first


def _candidates(folder: Path, file: SourceFile) -> Iterator[Path]:
    """The compiler's path first. The project may have moved, so then its endings, from `folder`."""
    parts = PurePosixPath(file.path).parts
    for start in range(len(parts)):
        yield folder.joinpath(*parts[start:])


def _read(path: Path) -> bytes:
    try:
        # A device or a pipe might never end.
        is_plain = path.is_file() and 0 < path.stat().st_size <= _MAX_BYTES
        data = path.read_bytes() if is_plain else b""
    except (OSError, ValueError):
        return b""
    return b"" if b"\0" in data else data
