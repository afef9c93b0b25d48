"""Ctrl-C, a closed pipe and a killed LLVM leave no stray process and no broken terminal."""

import os
import pty
import select
import signal
import subprocess
import sys
import termios
import threading

import pytest

from irdebug.errors import Cancelled
from irdebug.toolchain import process

from support import DEMOS

IRDEBUG = [sys.executable, "-m", "irdebug"]
CHATTER = """
@line = constant [3 x i8] c"hi\\00"
declare i32 @puts(ptr)
define void @main() {
  br label %loop
loop:
  call i32 @puts(ptr @line)
  br label %loop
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
