from textwrap import dedent

import pytest

from irdebug.interp.options import RunOptions
from irdebug.ir.load import load_file
from irdebug.session.session import Session
from irdebug.session.settings import Settings
from irdebug.toolchain.clang import CompileOptions

from support import oracle


@pytest.fixture
def compiled(tmp_path):
    """A session on source text, whose first line with content is line 1."""

    def open_(text, level="0", name="prog.c", flags=(), **options):
        (tmp_path / name).write_text(dedent(text).lstrip("\n"))
        compiling = CompileOptions(level, clang=oracle("clang-22"), flags=flags)
        session = Session()
        module = load_file(str(tmp_path / name), compiling)
        session.open(module, Settings().with_(RunOptions(**options)))
        return session

    return open_


@pytest.fixture
def demo():
    def open_(name):
        session = Session()
        session.sandboxed = True
        session.execute(f"demo {name}")
        return session

    return open_
