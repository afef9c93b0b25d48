"""Whatever the standard streams and the names are, the command line ends with a clear word."""

import json
import os
import resource
import signal
import subprocess
import sys
import threading
from xml.etree import ElementTree

import pytest

from irdebug.app.keymap import Keymap
from irdebug.app.preferences import Preferences
from irdebug.errors import InputError
from irdebug.text import printable
from irdebug.toolchain import llvm, process

from support import DEMOS, cli, cli_json, sweep

IRDEBUG = [sys.executable, "-m", "irdebug"]
UNDEF = DEMOS / "undef.ll"
REDIRECTIONS = {
    "cfg $1 >/dev/full": (2, "Cannot write the output: No space left on device.\n"),
    "--help >/dev/full": (2, "Cannot write the output: No space left on device.\n"),
    "cfg $1 >&-": (2, "Cannot write the output: Bad file descriptor.\n"),
    "cfg - <&-": (2, "<stdin> is empty.\n"),
    "script $1 <&-": (0, ""),
    "cfg $1 2>&-": (0, ""),
    "cfg nothing.ll 2>/dev/full": (2, ""),
    "$1 <&- >&-": (2, "The debugger needs a terminal."),
}


@pytest.mark.parametrize("line", sweep(REDIRECTIONS, sample=["cfg $1 >&-"]))
def test_a_closed_or_full_stream(line):
    command = ["sh", "-c", f'exec "$0" -m irdebug {line}', sys.executable, UNDEF]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    status, message = REDIRECTIONS[line]
    assert (done.returncode, done.stderr[: len(message) or None]) == (status, message)


def test_output_that_is_cut_short_is_an_error_even_if_unbuffered(tmp_path):
    (tmp_path / "wide.ll").write_text("""
        @format = constant [7 x i8] c"%5000d\\00"
        declare i32 @printf(ptr, ...)
        define i32 @main() {
          call i32 (ptr, ...) @printf(ptr @format, i32 1)
          ret i32 0
        }""")
    with (tmp_path / "out").open("w") as out:
        done = subprocess.run(
            [*IRDEBUG, "run", tmp_path / "wide.ll"],
            stdout=out,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024)),
            check=False,
        )
    assert (done.returncode, done.stderr) == (2, b"Cannot write the output: File too large.\n")


def save(path):
    return cli("script", UNDEF, stdin=f"save {path}".encode())


def test_save_keeps_a_session_of_a_newer_version(tmp_path):
    path, newer = tmp_path / "a.irdebug", '{"format": "irdebug-session", "version": 2}'
    assert [save(path).returncode, save(path).returncode] == [0, 0]
    path.write_text(newer)
    assert "newer irdebug" in save(path).stderr
    assert path.read_text() == newer


def test_save_takes_any_name_that_the_system_does(tmp_path):
    assert save(tmp_path / ("n" * 245)).returncode == 0
    assert "File name too long" in save(tmp_path / ("n" * 300)).stderr


@pytest.mark.parametrize("field", ["name", "ir", "run.entry", "target.triple", "target.cpu"])
def test_a_lone_surrogate_in_a_session(tmp_path, field):
    save(path := tmp_path / "a.irdebug")
    document = json.loads(path.read_text())
    part, _, key = field.rpartition(".")
    (document[part] if part else document)[key] += "\ud800"
    path.write_text(json.dumps(document))
    assert "is damaged: it holds '\\ud800'" in cli("script", path).stderr


def test_a_session_opens_with_its_suffix_in_capitals(tmp_path):
    save(path := tmp_path / "a.irdebug")
    assert cli("script", path.rename(tmp_path / "A.IRDEBUG")).returncode == 0


def test_a_version_written_as_text_is_not_called_newer(tmp_path):
    (tmp_path / "settings.json").write_text('{"version": "1"}')
    assert "wrong form" in Preferences(tmp_path / "settings.json").problem


def test_two_windows_keep_each_others_keys(tmp_path):
    first, second = (Preferences(tmp_path / "settings.json") for _ in range(2))
    first.remember_key("f2", "step")
    second.remember_key("f3", "next")
    second.remember_key("f4", "next")
    first.remember_key("f4", "")
    assert Preferences(tmp_path / "settings.json").keys == {"f2": "step", "f3": "next"}


@pytest.mark.parametrize("line", ["", " ", "\t\n", "/x"])
def test_a_blank_command_leaves_its_key_alone(line):
    assert Keymap({"s": line}).find("s", []).command.name == "step"


ODD_NAMES = r"""
target triple = "amdgcn-amd-amdhsa"
@"t\FF" = addrspace(3) global [4 x i32] poison
define amdgpu_kernel void @"k\FF"() {
  store i32 1, ptr addrspace(3) @"t\FF"
  ret void
}
"""


def test_names_that_are_not_utf8():
    ir = ODD_NAMES.encode()
    assert "@k\\xff  16 of 65,536 B" in cli("lds", "-", stdin=ir).stdout
    assert {r["function"] for r in cli_json("sched", "-", stdin=ir)["regions"]} == {"k\\xff"}
    twin = rb'define amdgpu_kernel void @"k\FE"() { ret void }'
    assert "do not tell" in cli("lds", "-", stdin=ir + twin).stderr


def aliased(target):
    chain = (f"@a{n + 1} = alias i32, ptr {target.format(n)}\n" for n in range(2000))
    main = "define i32 @main() {\n %v = load i32, ptr @a2000\n ret i32 %v\n}"
    return cli("run", "-", stdin=f"@a0 = global i32 5\n{''.join(chain)}{main}".encode())


def test_a_long_chain_of_aliases():
    assert aliased("@a{}").returncode == 5


@pytest.mark.sweep
def test_a_long_chain_of_aliases_with_offsets():
    assert "hundreds of aliases" in aliased("getelementptr (i8, ptr @a{}, i64 4)").stderr


@pytest.mark.parametrize(
    "making",
    [
        "add <4096 x i8388607> splat (i8388607 1), splat (i8388607 2)",
        "sext <4096 x i8> splat (i8 -1) to <4096 x i8388607>",
        "shufflevector <1 x i8388607> <i8388607 1>, <1 x i8388607> poison, "
        "<4096 x i32> zeroinitializer",
    ],
    ids=lambda making: making.split()[0],
)
def test_a_value_of_too_many_bits_is_refused(making):
    done = cli("run", "-", stdin=f"define i32 @main() {{\n%v = {making}\nret i32 0\n}}".encode())
    assert (done.returncode, "more than 134,217,728 bits" in done.stderr) == (1, True)


def test_print_reads_only_what_it_shows(tmp_path, monkeypatch):
    from irdebug.interp.memory import peek

    reads, read = [], peek._peek_raw
    monkeypatch.setattr(peek, "_peek_raw", lambda *place: reads.append(place) or read(*place))
    (tmp_path / "big.ll").write_text(
        "@g = global [1000000 x i32] zeroinitializer\ndefine i32 @main() { ret i32 0 }"
    )
    assert f"[{'0, ' * 32}…]" in cli("script", tmp_path / "big.ll", stdin=b"print @g").stdout
    assert len(reads) == 33


def test_escapes_in_errors_and_notes_are_spelled_out():
    assert "arguments: --\\x1b[2J" in cli("run", UNDEF, "--\x1b[2J").stderr
    kernel = b"""target triple = "amdgcn-amd-amdhsa"
        @t = addrspace(3) global i32 poison
        declare void @"\\1B[2J"() "dontcall-error"
        define amdgpu_kernel void @k() {
          store i32 1, ptr addrspace(3) @t
          br i1 true, label %end, label %never
        never:
          br label %end
        end:
          %far = load volatile i32, ptr addrspace(3) @t
          %is = icmp eq i32 %far, 7
          br i1 %is, label %bad, label %done
        bad:
          call void @"\\1B[2J"()
          br label %done
        done:
          ret void
        }"""
    said = cli("run", "-", "--entry", "k", stdin=kernel).stderr
    assert "LDS offsets" in said
    assert "\x1b" not in said


def test_printable_text_can_stand_in_a_picture():
    every = printable("".join(map(chr, [*range(32), *range(0xD7FF, 0x10001)])))
    assert ElementTree.fromstring(f"<text>{every}</text>").text == every


def test_a_killed_llvm_is_no_verdict(tmp_path):
    started, never = tmp_path / "started", tmp_path / "never"
    os.mkfifo(started)
    os.mkfifo(never)

    def kill_once_started():
        started.write_text("")
        os.kill(next(iter(process._running)), signal.SIGKILL)

    threading.Thread(target=kill_once_started, daemon=True).start()
    with pytest.raises(InputError, match="LLVM was killed by SIGKILL") as raised:
        llvm.optimize("", "x86_64", 1, [f"@{started}", f"@{never}"])
    assert not isinstance(raised.value, llvm.LlvmError)


@pytest.mark.parametrize("ending", sweep(["SIGTERM", "SIGHUP"], sample=["SIGTERM"]))
def test_a_signal_ends_llvm_too(tmp_path, ending):
    """LLVM waits at a pipe, and holds another of ours, which ends only when it has."""
    started, never = tmp_path / "started", tmp_path / "never"
    os.mkfifo(started)
    os.mkfifo(never)
    code = f"""
import functools, os, signal, subprocess
from irdebug.cli import main
from irdebug.toolchain import llvm, process
signal.signal(signal.SIGHUP, signal.SIG_DFL)
process.Popen = functools.partial(subprocess.Popen, pass_fds=[os.dup(1)])
main._dispatch = lambda _: llvm.optimize("", "x86_64", 1, ["@{started}", "@{never}"])
main.main()
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as child:
        started.write_text("")
        child.send_signal(getattr(signal, ending))
        assert child.communicate(timeout=120)[0] == b""
    assert child.returncode == -getattr(signal, ending)
