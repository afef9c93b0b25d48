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
    producer: str  # a line for each entry of its !llvm.ident, such as "clang version 22.1.0"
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
    sign: str = ""  # a pattern that the triple or any symbol, even a defined one, must also hold
    function: str = "recipe"  # in the file

    def recipe(self, program: Needs) -> Recipe:
        found: Recipe = getattr(import_module(f"{__name__}.{self.file}"), self.function)(program)
        return found


# Any name in std or __gnu_cxx, but for std::terminate, which all code with noexcept declares.
_STD = r"^_Z(?!St9terminatev)(T[VTI])?N?K?[RO]?(S[tabsiod]|9__gnu)"
# Both C++ libraries have std::exception and its kin by the same names. libc++ has all else in a
# namespace such as std::__1. It is also the library of Apple, and of zig, whose triples are the
# ones with a version of Linux.
_LIBCXX = r"St(3__[12]|6__ndk1|4__Cr)|-apple-|-linux\d"

RUNTIMES: list[Runtime] = [
    # Rust's two schemes of mangling. Python models the allocator, which needs no library.
    Runtime(
        "Rust's std", "rust", r"^(?!.*__rust_(de|re|no_)?alloc)(_R[INMXY]|_ZN.*17h\w{16}E)", "Rust"
    ),
    Runtime(
        "libc++-extra",
        "libcxx",
        r"^_Z(T[VTIT])?NK?St3__1(4__fs|3pmr|8to_chars|\d+(__from_chars_floating|[io]?strstream))",
        "the rest of libc++",
        function="extra_recipe",
    ),
    Runtime("libc++", "libcxx", _STD, "C++", sign=_LIBCXX),
    Runtime("libstdc++", "libstdcxx", _STD, "C++"),
]


def needed_by(undefined: Collection[str], signs: Collection[str] = ()) -> list[Runtime]:
    """`signs` are the module's triple and all its symbols."""
    chosen: dict[str, Runtime] = {}
    for runtime in RUNTIMES:
        is_named = any(map(re.compile(runtime.symbols).search, undefined))
        if is_named and any(map(re.compile(runtime.sign).search, [*undefined, *signs])):
            chosen.setdefault(runtime.language, runtime)
    return list(chosen.values())
