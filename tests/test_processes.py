"""Ctrl-C, a closed pipe and a killed LLVM leave no stray process and no broken terminal."""

import os
import pty
import select
import signal
import subprocess
import sys
import termios
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from irdebug.errors import Cancelled
from irdebug.toolchain import llvm, process

from support import DEMOS

IRDEBUG = [sys.executable, "-m", "irdebug"]
CHATTER = """
@line = constant [3 x i8] c"hi\\00"
declare i32 @puts(ptr)
define void @main() {
  br label %say
say:
  call i32 @puts(ptr @line)
  br label %count
count:
  %i = phi i32 [0, %say], [%next, %count]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 1000
  br i1 %more, label %count, label %say
}
"""
_PATIENCE = 120  # seconds; only a failing test waits this long


@pytest.fixture
def chatter(tmp_path):
    (tmp_path / "chatter.ll").write_text(CHATTER)
    with subprocess.Popen(
        [*IRDEBUG, "run", tmp_path / "chatter.ll"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        assert child.stdout.readline() == b"hi\n"
        yield child
        child.kill()


def test_ctrl_c_ends_a_run_quietly(chatter):
    chatter.send_signal(signal.SIGINT)
    assert (chatter.communicate(timeout=_PATIENCE)[1], chatter.returncode) == (b"", 130)


def test_a_closed_pipe_ends_a_run_quietly(chatter):
    chatter.stdout.close()
    assert (chatter.wait(_PATIENCE), chatter.stderr.read()) == (141, b"")


def test_cancelling_kills_the_tool(tmp_path):
    os.mkfifo(tmp_path / "pid")
    tool = [
        sys.executable,
        "-c",
        "import os, sys, signal\n"
        "print(os.getpid(), file=open(sys.argv[1], 'w'), flush=True); signal.pause()",
    ]
    scope, pids = process.CancelScope(), []

    def cancel_once_started():
        with (tmp_path / "pid").open() as pipe:
            pids.append(int(pipe.readline()))
        scope.cancel()

    threading.Thread(target=cancel_once_started).start()
    with pytest.raises(Cancelled):
        scope.run(lambda: process.run_tool([*tool, str(tmp_path / "pid")]))
    with pytest.raises(ProcessLookupError):
        os.kill(pids[0], 0)


def function(name):
    return f"define void @{name}() {{\n  ret void\n}}\n"


def test_an_option_or_an_abort_of_llvm_does_not_reach_the_next_question():
    def compile_(ir, *options):
        return llvm.codegen(ir, "x86_64-unknown-linux-gnu", options=options)

    assert "IR Dump After" in compile_(function("f"), "-print-after-all").log
    plain = compile_(function("f"))
    assert (plain.log, plain.status, "retq" in plain.text) == ("", 0, True)
    aborted = compile_("define void @f() {\n call void @llvm.amdgcn.s.barrier()\n ret void\n}")
    assert (aborted.status, aborted.text) == (-signal.SIGABRT, "")
    assert "Cannot select" in aborted.complaint
    assert compile_(function("f")) == plain


def test_each_thread_gets_its_own_answer():
    names = [f"f{number}" for number in range(24)]
    with ThreadPoolExecutor(3) as pool:
        answers = pool.map(llvm.parse, map(function, names))
    assert all(function(name) in answer.text for name, answer in zip(names, answers, strict=True))


def test_llvm_is_loaded_once_and_again_if_it_was_killed():
    llvm.parse(function("f"))
    loaded = process._idle[-1]
    llvm.parse(function("g"))
    assert process._idle[-1] is loaded
    loaded.kill()
    loaded.wait()
    assert function("h") in llvm.parse(function("h")).text


def test_cancelling_kills_llvm_at_its_work(tmp_path):
    """LLVM opens one pipe to say that it has started, and then waits for ever at another."""
    started, never = tmp_path / "started", tmp_path / "never"
    os.mkfifo(started)
    os.mkfifo(never)
    options = [f"@{started}", f"@{never}"]  # files of further options
    scope, pids = process.CancelScope(), []

    def cancel_once_started():
        started.write_text("")
        pids.extend(pid for pid, owner in process._running.items() if owner is scope)
        scope.cancel()

    threading.Thread(target=cancel_once_started, daemon=True).start()
    with pytest.raises(Cancelled):
        scope.run(lambda: llvm.optimize(function("f"), llvm.host_triple(), 1, options))
    with pytest.raises(ProcessLookupError):
        os.kill(pids[0], 0)
    assert function("g") in llvm.parse(function("g")).text


@pytest.mark.parametrize("prelude", ["pass", "del os.fork"], ids=["forking", "as on Windows"])
def test_no_llvm_outlives_us(prelude):
    """Each LLVM inherits a pipe of ours, which therefore ends only when they all have."""
    code = f"""
import functools, os, subprocess, sys
from irdebug.toolchain import llvm, process
process.Popen = functools.partial(subprocess.Popen, pass_fds=[os.dup(1)])
*_, child, mark = process._LLVM_CHILD
program = "import os, runpy; {prelude}; runpy.run_path(%r, run_name='__main__')" % child
process._LLVM_CHILD = (sys.executable, "-c", program, mark)
print([llvm.parse(text).status for text in ("", "bad", "", "")])
"""
    printed = subprocess.check_output([sys.executable, "-c", code], timeout=_PATIENCE)
    assert printed == b"[0, 3, 0, 0]\n"


def read_until(terminal, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([terminal], [], [], _PATIENCE)[0], seen[-2000:]
        seen += os.read(terminal, 1 << 16)


@pytest.mark.parametrize("ending", [b"q", b"\x03", signal.SIGTERM], ids=["q", "ctrl-c", "SIGTERM"])
def test_the_terminal_is_left_as_it_was_found(ending):
    """The IR comes through a pipe, so the keyboard has to be found again too."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    before = termios.tcgetattr(theirs)
    with (DEMOS / "poison.ll").open() as ir:
        child = subprocess.Popen([*IRDEBUG, "-"], stdin=ir, stdout=theirs, stderr=theirs)
    try:
        read_until(ours, b"continue")
        os.write(ours, b"c")
        read_until(ours, b"branch-on-poison")
        os.write(ours, ending) if isinstance(ending, bytes) else child.send_signal(ending)
        read_until(ours, b"\x1b[?1049l")  # back from the alternate screen
        assert child.wait(_PATIENCE) == 0
        assert termios.tcgetattr(theirs) == before
    finally:
        child.kill()
        os.close(ours)
        os.close(theirs)
