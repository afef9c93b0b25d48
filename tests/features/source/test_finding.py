"""Which files are read because debug information names them, and which never are."""

import json
import runpy
import shutil

import pytest

from irdebug.errors import InputError
from irdebug.ir.load import load_file
from irdebug.session import saved
from irdebug.session.session import Session
from irdebug.session.settings import Settings
from irdebug.work import finish

from driving import session_on, transcript
from support import DEMOS, oracle

COMPILED = ("statements", "cleanups", "hints", "convergence", "exceptions", "threads")


@pytest.fixture
def beside(tmp_path):
    """A session on IR that has its source beside it."""
    for name in ("statements.ll", "statements.c"):
        shutil.copy(DEMOS / name, tmp_path)
    session = Session()
    session.open(load_file(str(tmp_path / "statements.ll")), Settings())
    return session


def reopened(path):
    session = Session()
    finish(saved.restore(session, *saved.read(str(path))))
    return session


def test_ir_finds_its_source_and_a_saved_session_carries_it(beside, tmp_path):
    transcript(beside, "break statements.c:21", "continue", f"save {tmp_path}/s")
    (tmp_path / "statements.c").unlink()
    assert "21┃    sum += values[i];" in transcript(reopened(tmp_path / "s.irdebug"), "source")


def test_a_saved_session_reads_no_file(beside, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    beside.execute("save s")
    path = tmp_path / "s.irdebug"
    document = json.loads(path.read_text())
    ir = document["ir"].replace('directory: "."', f'directory: "{tmp_path}"')
    path.write_text(json.dumps(document | {"sources": {}, "ir": ir, "name": "statements.c"}))
    session = reopened(path)
    with pytest.raises(InputError, match="no file is read here"):
        session.execute("source")
    with pytest.raises(InputError, match="cannot be reloaded"):
        session.execute("reload")


def test_a_sandboxed_session_reads_no_file_but_still_steps(beside):
    assert "int main(void)" in transcript(beside, "source")
    beside.sandboxed = True
    with pytest.raises(InputError, match="no file is read here"):
        beside.execute("source")
    assert transcript(beside, "next-statement 3").endswith("\nstatements.c:105")


def test_a_changed_source_is_shown_but_neither_explained_nor_saved(beside, tmp_path):
    (tmp_path / "statements.c").write_text("private\n" * 200)
    assert "private" in transcript(beside, "source")
    assert "Only up-to-date" in transcript(beside, "lowering 7")
    beside.execute(f"save {tmp_path}/s")
    assert "private\\n" not in (tmp_path / "s.irdebug").read_text()


def test_what_is_missing_is_named(beside, tmp_path):
    (tmp_path / "statements.c").unlink()
    with pytest.raises(InputError, match=r"Cannot find statements\.c"):
        beside.execute("source")
    with pytest.raises(InputError, match=r"Did you mean statements\.c"):
        beside.execute("break statement.c:3")
    with pytest.raises(InputError, match="No code comes from line 900"):
        beside.execute("break :900")
    for command in ("source", "next-statement", "variables", "lowering", "break a.c:1"):
        with pytest.raises(InputError, match="no debug information"):
            session_on("define i32 @main() { ret i32 0 }").execute(command)


@pytest.mark.parametrize("name", COMPILED)
def test_a_demo_is_what_clang_makes_of_its_source(name, demo):
    regenerated = runpy.run_path(str(DEMOS / "regenerate.py"))["regenerated"]
    path = DEMOS / f"{name}.ll"
    assert "//" in transcript(demo(name), "source 1")
    assert str(DEMOS) not in path.read_text()

    def lines(text):
        return [line for line in text.splitlines() if "clang version" not in line]

    assert lines(regenerated(path, oracle("clang-22"))) == lines(path.read_text())
