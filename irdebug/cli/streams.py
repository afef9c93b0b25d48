"""The standard streams, made so that a write either succeeds whole or raises."""

import io
import os
import sys
from typing import Literal, TextIO

from irdebug.text import printable


def prepare_streams() -> None:
    # In this order each takes the closed descriptor, which a pipe to LLVM would otherwise get.
    sys.stdin = sys.stdin or _null_device("r", os.O_RDONLY)
    sys.stdout = _buffered(sys.stdout or _null_device("w", os.O_RDONLY))  # so that writing fails
    sys.stderr = _buffered(sys.stderr or _null_device("w", os.O_WRONLY))


def _null_device(mode: Literal["r", "w"], access: int) -> TextIO:
    return os.fdopen(os.open(os.devnull, access), mode, encoding="utf-8")


def _buffered(stream: TextIO) -> TextIO:
    """Under PYTHONUNBUFFERED, Python drops the rest of a write that the system cuts short."""
    if isinstance(getattr(stream, "buffer", None), io.FileIO):
        stream = os.fdopen(stream.fileno(), "w", buffering=1, encoding="utf-8", closefd=False)
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    return stream


def say_last(message: str) -> None:
    """Give up on what cannot be written, or Python would try again as it exits."""
    for stream, text in ((sys.stdout, ""), (sys.stderr, message and f"{printable(message)}\n")):
        try:
            print(text, end="", file=stream, flush=True)
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
