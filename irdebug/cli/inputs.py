"""The FILE that a command works on."""

from argparse import ArgumentParser, Namespace

from irdebug.ir.load import load_file
from irdebug.ir.module import Module


def add_input(parser: ArgumentParser, *, optional: bool = False) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs="?" if optional else None,
        help="LLVM IR as .ll or .bc, or - for standard input",
    )


def load_input(options: Namespace) -> Module:
    return load_file(options.file)
