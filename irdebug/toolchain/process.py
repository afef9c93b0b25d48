"""Running a child process that can be cancelled and never outlives us."""

import atexit
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from pathlib import Path
from threading import Lock
from typing import TypeVar

from irdebug.errors import Cancelled, InputError

T = TypeVar("T")
LLVM_CHILD = (sys.executable, "-P", str(Path(__file__).with_name("child.py")))

_running: dict["subprocess.Popen[bytes]", "CancelScope | None"] = {}
_early: list["subprocess.Popen[bytes]"] = []
_taking = Lock()
_scope: ContextVar["CancelScope | None"] = ContextVar("scope", default=None)


class CancelScope:
    """Lets one thread kill the tools that another runs, however deep in an analysis."""

    def __init__(self) -> None:
        self.cancelled = False

    def run(self, work: Callable[[], T]) -> T:
        """Call `work`. Once cancelled, each tool that it runs raises `Cancelled`."""
        token = _scope.set(self)
        try:
            return work()
        finally:
            _scope.reset(token)

    def cancel(self) -> None:
        self.cancelled = True
        for child, scope in list(_running.items()):
            if scope is self:
                child.kill()


def check_cancelled() -> None:
    """For long work in Python itself: raise `Cancelled` if the current scope is."""
    scope = _scope.get()
    if scope and scope.cancelled:
        raise Cancelled


def _start(command: Sequence[str], env: dict[str, str] | None) -> "subprocess.Popen[bytes]":
    pipe = subprocess.PIPE
    try:
        child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=env)
    except OSError as problem:
        raise InputError(f"Cannot run {command[0]}: {problem.strerror}.") from None
    _running[child] = None
    return child


def start_llvm_early(questions: int = 1) -> None:
    """So that the next questions find LLVM loaded, and waiting for its input."""
    _early.extend(_start(LLVM_CHILD, None) for _ in range(questions - len(_early)))


def run_tool(
    command: Sequence[str], stdin: bytes = b"", env: dict[str, str] | None = None
) -> "subprocess.CompletedProcess[bytes]":
    """Run a program to its end, with no shell and away from the terminal."""
    with _taking:
        child = _early.pop(0) if _early and command is LLVM_CHILD else _start(command, env)
    _running[child] = _scope.get()
    with child:
        try:
            check_cancelled()
            stdout, stderr = child.communicate(stdin)
        finally:
            child.kill()
            del _running[child]
    check_cancelled()
    return subprocess.CompletedProcess(command, child.returncode, stdout, stderr)


@atexit.register
def kill_running_tools() -> None:
    for child in list(_running):
        child.kill()
