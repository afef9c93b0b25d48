"""Building a runtime once, and keeping it for every later run."""

import hashlib
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from irdebug.errors import InputError
from irdebug.files import write_atomically
from irdebug.toolchain import llvm
from irdebug.toolchain.process import check_cancelled, show_progress
from irdebug.toolchain.runtimes import Needs, Recipe, Runtime

_FORMAT = "1 LLVM 22"  # what is kept is that LLVM's printed text
_POLL_SECONDS = 0.1


def cache_folder() -> Path:
    if named := os.environ.get("IRDEBUG_CACHE"):
        return Path(named)
    from platformdirs import user_cache_path

    return user_cache_path("irdebug", appauthor=False)


def built(runtime: Runtime, program: Needs) -> Path:
    """The file that holds the runtime as LLVM printed it. It is built if it is not there."""
    recipe = runtime.recipe(program)
    path = cache_folder() / "runtimes" / f"{runtime.file}-{_key(runtime, recipe)}.ll"
    if not os.access(path, os.R_OK):
        with _locked(path.with_suffix(".lock"), runtime.name):
            if not path.is_file():  # or another process has just built it
                write_atomically(path, _build(runtime.name, recipe))
    return path


def _key(runtime: Runtime, recipe: Recipe) -> str:
    own_file = Path(__file__).with_name(f"{runtime.file}.py")
    sources = [path.read_bytes() for path in (own_file, *recipe.sources) if path.is_file()]
    digests = [hashlib.sha256(source).digest() for source in sources]
    parts = (_FORMAT, list(map(_identity, recipe.tools)), list(recipe.flags), digests)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]


def _identity(tool: str | Path) -> tuple[str, int, int]:
    path = os.path.realpath(shutil.which(tool) or tool)
    try:
        status = Path(path).stat()
    except OSError as problem:
        raise InputError(f"Cannot run {tool}: {problem.strerror}.") from None
    return path, status.st_size, status.st_mtime_ns


def _build(name: str, recipe: Recipe) -> str:
    def progress(done: int, total: int) -> None:
        check_cancelled()
        show_progress(f"Building {name} for irdebug, which is done once: {done} of {total}")

    show_progress(f"Building {name} for irdebug, which is done once")
    try:
        with TemporaryDirectory(prefix="irdebug-") as folder:
            parts = recipe.build(Path(folder), progress)
        return llvm.link(parts).checked("link it").text
    except InputError as problem:
        raise InputError(f"Building {name} failed.\n{problem}") from None
    finally:
        show_progress("")


@contextmanager
def _locked(path: Path, name: str) -> Iterator[None]:
    """The system releases the lock when its holder ends, however it ends."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("ab")
    except OSError as problem:
        raise InputError(
            f"Cannot keep {name} in {path.parent}: {problem.strerror}. "
            "Set IRDEBUG_CACHE to a folder that you can write to."
        ) from None
    with file:
        try:
            while _held_by_another(file):
                show_progress(f"Waiting for another irdebug to build {name}")
                check_cancelled()
                time.sleep(_POLL_SECONDS)
        finally:
            show_progress("")
        yield


def _held_by_another(file: BinaryIO) -> bool:
    """Take the lock if it is free. Where there are no locks, both build, and one file wins."""
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as problem:
        return isinstance(problem, BlockingIOError)
    return False
