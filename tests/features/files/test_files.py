"""Giving a program files, seeing them, and keeping them from the host."""

import json

import pytest

import irdebug
from irdebug.errors import InputError
from irdebug.session.features import panes

from driving import session_on, transcript
from support import cli, cli_json

COPY = r"""
@in = constant [3 x i8] c"in\00"
@out = constant [4 x i8] c"out\00"
@r = constant [2 x i8] c"r\00"
@w = constant [2 x i8] c"w\00"
define i32 @main() {
start:
  %from = call ptr @fopen(ptr @in, ptr @r)
  %missing = icmp eq ptr %from, null
  br i1 %missing, label %fail, label %open
open:
  %to = call ptr @fopen(ptr @out, ptr @w)
  br label %read
read:
  %sum = phi i32 [0, %open], [%more, %write]
  %byte = call i32 @fgetc(ptr %from)
  %ended = icmp slt i32 %byte, 0
  br i1 %ended, label %done, label %write
write:
  %more = add i32 %sum, %byte
  call i32 @fputc(i32 %byte, ptr %to)
  br label %read
done:
  ret i32 %sum
fail:
  ret i32 -1
}
declare ptr @fopen(ptr, ptr)
declare i32 @fgetc(ptr)
declare i32 @fputc(i32, ptr)
"""
EVERY_BYTE = bytes(range(256))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The host's, with the program and a file of the name that it opens."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "copy.ll").write_text(COPY)
    (tmp_path / "in").write_text("host")
    (tmp_path / "bytes").write_bytes(EVERY_BYTE)
    return tmp_path


def test_the_host_is_read_only_by_the_flag_and_never_written(folder):
    assert cli_json("run", "copy.ll")["exit_code"] == 255
    assert cli_json("run", "copy.ll", "--file", "in")["files"] == {"out": "host"}
    assert cli_json("run", "copy.ll", "--file", "./in=bytes")["value"] == sum(EVERY_BYTE)
    assert not (folder / "out").exists()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["none"], "Cannot read none"),
        (["in="], "NAME or NAME=PATH"),
        (["a/=in"], "cannot be the name"),
        (["in", "./in=bytes"], "clashes"),
        (["a=in", "a/b=in"], "clashes"),
        (["a/b=in", "a=in"], "clashes"),
        (["/tmp=in"], "clashes"),
    ],
)
def test_a_bad_flag_names_its_cause(flags, cause, folder):
    done = cli("run", "copy.ll", *(f"--file={flag}" for flag in flags))
    assert done.returncode == 2
    assert cause in done.stderr


@pytest.mark.parametrize(
    "line", ["start main --file in", "start main --files in", "set file in", "set files in"]
)
def test_no_command_copies_a_file_in(line, folder):
    session = session_on(COPY)
    with pytest.raises(InputError):
        session.execute(line)
    assert not session.options.files


def test_a_saved_session_keeps_any_bytes(folder):
    transcript(session_on(COPY, files={"in": EVERY_BYTE}), "step 30", "save kept.irdebug")
    (folder / "script").write_text("files\nfiles in\n")
    printed = cli("script", "kept.irdebug", "script").stdout
    assert "256 bytes, as given" in printed
    assert "fc fd fe ff" in printed
    document = json.loads((folder / "kept.irdebug").read_text())
    document["run"]["files"] = {"/dev": ""}
    (folder / "kept.irdebug").write_text(json.dumps(document))
    assert "is damaged" in cli("script", "kept.irdebug", "script").stderr


def test_the_api_takes_contents():
    program = irdebug.loads(COPY)
    assert program.run(files={"in": "é"})["files"] == {"out": "é"}
    assert program.run(files={"in": b"\xff"})["value"] == 255
    with pytest.raises(InputError, match="str or bytes"):
        program.run(files=["in"])


def test_files_count_against_the_memory_limit():
    program = irdebug.loads(COPY)
    for size, name in ((12_000, "--file"), (7_000, "out")):
        error = program.run(files={"in": bytes(size)}, max_mem=10_000)["error"]
        assert (error["kind"], error["message"].split()[0]) == ("max-mem", name)


def test_the_pane_follows_the_run_both_ways():
    session = session_on(COPY, files={"in": b"ab\ncd"})
    listed = transcript(session, "goto 18", "files")
    assert "stream1 (fd 3) reads at 2" in listed
    assert "stream2 (fd 4) writes at 2, 2 bytes not flushed: ab" in listed
    assert "1 ab▸\n2 cd" in transcript(session, "files in")
    assert "1 ab\n2 cd▸" in transcript(session, "continue", "files out")
    assert "out  0 bytes" in transcript(session, "goto 18", "files")
    with pytest.raises(InputError, match="no file 'out' at this step"):
        transcript(session, "goto 1", "files out")


def test_contents_never_reach_the_terminal_as_escapes(folder):
    (folder / "in").write_text("\x1b[2J[bold]")
    printed = cli("script", "copy.ll", "-", "--file", "in", stdin=b"files in\n").stdout
    assert "1 \\x1b[2J[bold]" in printed


def test_the_tab_applies_where_files_matter():
    applies, plain = panes()["files"].applies, "define void @main() { ret void }"
    assert applies(session_on(COPY))
    assert applies(session_on(plain, files={"in": b""}))
    assert not applies(session_on(plain))


def test_compare_notices_what_is_written(folder):
    (folder / "other.ll").write_text(COPY.replace("@fputc(i32 %byte", "@fputc(i32 %more"))
    assert "Line 1 of the file out" in cli("compare", "copy.ll", "other.ll", "--file", "in").stdout
