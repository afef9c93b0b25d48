"""GCC's C++ library. Most of it is in its headers, and the folder beside this file has the rest."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from irdebug.errors import InputError
from irdebug.toolchain.clang import find_clang
from irdebug.toolchain.process import run_tool
from irdebug.toolchain.runtimes import Needs, Recipe

SOURCES = Path(__file__).with_suffix("")
UNITS = {"constants.cpp": "gnu++20", "cxx98.cpp": "gnu++98", "library.cpp": "gnu++20"}
FLAGS = "-w -O1 -fno-access-control -fno-strict-aliasing -fno-stack-protector -U_FORTIFY_SOURCE"
# Of the user's flags, only those that choose the headers apply to the library.
_WITH_FOLDER = ("--sysroot", "-isysroot", "-isystem", "-stdlib++-isystem", "-cxx-isystem")
_CHOOSE_HEADERS = (*_WITH_FOLDER, "--gcc-toolchain=", "--gcc-install-dir=", "-nostdinc++")
_INSTALLED_HEADERS = Path("/usr/include/c++")


def recipe(program: Needs) -> Recipe:
    clang = program.options.clang or find_clang()
    if not clang:
        raise InputError(
            "Building it needs clang and libstdc++'s headers, and no clang is on PATH."
        )
    flags = [*FLAGS.split(), *_header_flags(program.options.flags)]
    if program.triple:
        flags.append(f"--target={program.triple}")

    def build(folder: Path, progress: Callable[[int, int], None]) -> Sequence[bytes]:
        modules: list[bytes] = []
        for unit, standard in UNITS.items():
            progress(len(modules), len(UNITS))
            output = ["-c", "-emit-llvm", "-o", "-", "-ferror-limit=1"]
            done = run_tool([clang, *flags, f"-std={standard}", *output, str(SOURCES / unit)])
            if done.returncode:
                raise InputError(done.stderr.decode(errors="replace").rstrip())
            modules.append(done.stdout)
        return modules

    # Installing other headers changes these folders, and so the key in the cache.
    headers = sorted(_INSTALLED_HEADERS.glob("*/bits"))
    return Recipe([clang, *headers], flags, sorted(SOURCES.iterdir()), build)


def _header_flags(flags: Sequence[str]) -> Iterator[str]:
    for previous, flag in zip(["", *flags], flags, strict=False):
        if flag.startswith(_CHOOSE_HEADERS) or previous in _WITH_FOLDER:
            yield flag
