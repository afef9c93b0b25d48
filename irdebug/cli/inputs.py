"""The FILE that a command works on."""

import sys
from argparse import ArgumentParser, Namespace

from irdebug.ir import Module
from irdebug.ir.load import load_file
from irdebug.text import printable
from irdebug.toolchain.clang import LEVELS, CompileOptions


def add_input(parser: ArgumentParser, *, optional: bool = False) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs="?" if optional else None,
        help="LLVM IR as .ll or .bc; source as .c, .cpp, .cl or .hip; or - for standard input",
    )
    add_compile_flags(parser)


def add_compile_flags(parser: ArgumentParser, *, level: bool = True) -> None:
    """Without `level`, the command gives -O a meaning of its own."""
    add = parser.add_argument_group("source files").add_argument
    if level:
        add("-O", dest="compile_level", choices=LEVELS, help="clang's optimisation level (0)")
    add("-I", dest="includes", action="append", metavar="FOLDER", help="look here for headers")
    add("-D", dest="defines", action="append", metavar="NAME[=VALUE]", help="define a macro")
    add("--clang", metavar="PATH", help="the clang to compile with")
    add("--std", metavar="NAME", help="the language standard, such as c23 or c++20")


def compile_options(options: Namespace) -> CompileOptions:
    cpu = getattr(options, "cpu", None) or ""
    return CompileOptions(
        getattr(options, "compile_level", None) or "0",
        tuple(options.includes or ()),
        tuple(options.defines or ()),
        options.clang or "",
        cpu if cpu.startswith("gfx") else "",
        (f"-std={options.std}",) if options.std else (),
    )


def load_input(options: Namespace, path: str = "") -> Module:
    """FILE, or another path under the same flags. clang's warnings go to standard error."""
    module = load_file(path or options.file, compile_options(options))
    if module.warnings:
        print(printable(module.warnings), file=sys.stderr)
    return module


def read_standard_input() -> bytes:
    return sys.stdin.buffer.read() if sys.stdin else b""
