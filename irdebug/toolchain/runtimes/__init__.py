"""The runtimes of languages, such as the C++ library, as IR that is built once and cached.

To add one, put a row in RUNTIMES and a file in this folder with this function:

    def recipe(program: Needs) -> Recipe

It is called at each load of a program that needs the runtime, so it should start no process. It
raises InputError, saying what to install, if the runtime cannot be built here. The program then
loads without it, and a stop at a missing function repeats the message. The same goes for an
InputError from `Recipe.build`. List the runtime's sources in pyproject.toml, as package-data.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from irdebug.toolchain.clang import CompileOptions


@dataclass(frozen=True)
class Needs:
    """What a recipe may ask about the module that needs it."""

    triple: str
    undefined: Collection[str]  # the functions and globals that it only declares
    producer: str  # its !llvm.ident, such as "clang version 22.1.0"; "" if it has none
    options: CompileOptions  # those of the command line, also for a module that came as IR


@dataclass(frozen=True)
class Recipe:
    """The first three fields, and the text of the recipe's own file, are the key in the cache."""

    tools: Sequence[str | Path]  # programs or files, told apart by real path, size and time
    flags: Sequence[str]  # and any other words that the result depends on
    sources: Sequence[Path]  # told apart by their contents
    # Takes an empty folder to work in, and a function to call with (done, total) as it goes.
    # It starts programs with `process.run_tool`, which can be cancelled, and returns modules, as
    # text or bitcode. They are linked into one, which is kept as LLVM prints it.
    build: Callable[[Path, Callable[[int, int], None]], Sequence[bytes]]


@dataclass(frozen=True)
class Runtime:
    name: str  # as people know it, and as reports show it
    file: str  # in this folder, without .py
    symbols: str  # a pattern that is searched for in each undefined symbol
    language: str  # a module gets only the first runtime of a language that it matches

    def recipe(self, program: Needs) -> Recipe:
        found: Recipe = import_module(f"{__name__}.{self.file}").recipe(program)
        return found


RUNTIMES: list[Runtime] = [
    # Rust's two schemes of mangling. Python models the allocator, which needs no library.
    Runtime(
        "Rust's std", "rust", r"^(?!.*__rust_(de|re|no_)?alloc)(_R[INMXY]|_ZN.*17h\w{16}E)", "Rust"
    ),
    # C++. The names of libc++ are in std::__1, so its row comes before that of libstdc++.
    # Any name in std or __gnu_cxx, but for std::terminate, which all code with noexcept declares.
    Runtime(
        "libstdc++",
        "libstdcxx",
        r"^_Z(?!St9terminatev)(T[VTI])?N?K?[RO]?(S[tabsiod]|9__gnu)",
        "C++",
    ),
]


def needed_by(undefined: Collection[str]) -> list[Runtime]:
    chosen: dict[str, Runtime] = {}
    for runtime in RUNTIMES:
        if any(map(re.compile(runtime.symbols).search, undefined)):
            chosen.setdefault(runtime.language, runtime)
    return list(chosen.values())
