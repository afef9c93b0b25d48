"""LLVM's C++ library, built by zig from the sources that the ziglang package holds.

Of libc++abi it takes only the classes, since Python models throwing, new and dynamic_cast.
"""

import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextvars import copy_context
from pathlib import Path

from irdebug.errors import InputError
from irdebug.toolchain import clang, targets
from irdebug.toolchain.process import run_tool
from irdebug.toolchain.runtimes import Needs, Recipe

_CONSOLE = Path(__file__).with_name("libcxx_console.cpp")
# Each unit is several source files compiled as one, since reading the headers is most of the cost.
# The slowest come first. The first file of a unit may set macros that change the headers.
_UNITS = (
    "locale regex",
    "memory string exception stdlib_exception stdlib_stdexcept stdlib_typeinfo stdexcept "
    "new_helpers hash algorithm any bind chrono expected functional optional random random_shuffle "
    "system_error valarray variant vector",
    f"ios.instantiations ios fstream ostream print {_CONSOLE.stem}",
    "atomic barrier call_once condition_variable future mutex shared_mutex thread",
    "error_category mutex_destructor condition_variable_destructor",  # each redefines a class
)
# Few programs need these, so the others neither build nor load them.
_EXTRA_UNITS = (
    "filesystem/operations filesystem/directory_entry filesystem/directory_iterator "
    "filesystem/filesystem_clock filesystem/filesystem_error filesystem/path",
    "charconv ryu/d2fixed ryu/d2s ryu/f2s memory_resource strstream",
)
# What zig adds to the flags of `zig c++` when it builds the library, as ZIG_VERBOSE_CC=1 shows.
_ZIGS_FLAGS = (
    "-std=c++23 -w -DNDEBUG -D_LIBCPP_BUILDING_LIBRARY -DLIBCXX_BUILDING_LIBCXXABI "
    "-D_LIBCXXABI_BUILDING_LIBRARY -DLIBC_NAMESPACE=__llvm_libc_common_utils -faligned-allocation"
)
_OUR_FLAGS = (
    "-O1 -g0 -fno-strict-aliasing -fno-stack-protector -ferror-limit=1 "
    "-D_LIBCPP_ENABLE_CXX20_REMOVED_UNCAUGHT_EXCEPTION"  # which exception.cpp sets too late
)
_FOLDERS = ("libcxx/src", "libcxx/libc", "libcxxabi/src")
_OTHER_ABI = re.compile(r"St(?:3(__2)|6(__ndk1)|4(__Cr))")
_MOST_PROCESSES = 4


def recipe(program: Needs, units: Sequence[str] = _UNITS) -> Recipe:
    if other := next(filter(None, map(_OTHER_ABI.search, program.undefined)), None):
        raise InputError(
            f"The IR is for a libc++ in std::{other[other.lastindex or 0]}, and irdebug has only "
            "the usual one, in std::__1. Open the source file instead."
        )
    if not (zig := clang.find_zig()):
        raise InputError(
            "It is built from the sources in the ziglang package: pip install 'irdebug[c]'"
        )
    flags = [*_ZIGS_FLAGS.split(), *_OUR_FLAGS.split(), *targets.zig_flags(program.triple, "")]
    folders = [*(zig.with_name("lib") / name for name in _FOLDERS), _CONSOLE.parent]
    command = [*clang.zig_driver(zig, "c++"), *flags, *(f"-I{path}" for path in folders)]

    def build(folder: Path, progress: Callable[[int, int], None]) -> Sequence[bytes]:
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_PROCESSES))
        try:
            # The context holds the scope that can cancel a tool.
            jobs = [
                pool.submit(copy_context().run, _compile, command, unit, folder / f"{number}.cpp")
                for number, unit in enumerate(units)
            ]
            for done, job in enumerate(as_completed(jobs), 1):
                job.result()  # raises at the first failure
                progress(done, len(jobs))
        finally:
            pool.shutdown(cancel_futures=True)
        return [job.result() for job in jobs]

    return Recipe([zig], [*flags, *units], [_CONSOLE], build)


def extra_recipe(program: Needs) -> Recipe:
    return recipe(program, _EXTRA_UNITS)


def _compile(command: Sequence[str], unit: str, source: Path) -> bytes:
    source.write_text("".join(f'#include "{name}.cpp"\n' for name in unit.split()))
    output, rule = source.with_suffix(".ll"), source.with_suffix(".d")
    files = [str(source), "-o", str(output), "-MMD", "-MF", str(rule)]
    environment = clang.zig_environment(source.parent)
    done = run_tool([*command, *clang.zig_output_flags("1"), *files], env=environment)
    if done.returncode:
        raise InputError(done.stderr.decode(errors="replace").rstrip())
    return output.read_bytes()
