"""What tests share: loading IR text, running the command line, and finding oracles."""

import gc
import io
import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from textwrap import dedent
from unittest.mock import patch

import pytest

from irdebug.cli.main import main
from irdebug.ir.library import Library
from irdebug.ir.load import load_text

ROOT = Path(__file__).resolve().parent.parent
DEMOS = ROOT / "demos"


@cache
def module(text):
    """Load indented IR text. Its first line with content is line 1."""
    return load_text(dedent(text).lstrip("\n"), "test.ll")


def cli(*words, stdin=b""):
    """Run `irdebug` with pipes for streams, in this process. No input may give a traceback."""
    words = list(map(str, words))
    streams = {
        name: io.TextIOWrapper(io.BytesIO(content), encoding="utf-8")
        for name, content in [("stdin", stdin), ("stdout", b""), ("stderr", b"")]
    }
    with (
        patch.multiple(sys, __stdout__=streams["stdout"], **streams),
        patch.multiple(gc, freeze=lambda: None, disable=lambda: None),  # this process lives on
    ):
        try:
            status = main(words)
        except SystemExit as stop:  # from argparse
            status = stop.code
    stdout, stderr = (streams[name].detach().getvalue() for name in ("stdout", "stderr"))
    # The system keeps only the low byte of an exit status.
    done = subprocess.CompletedProcess(
        words, status & 0xFF, stdout.decode(errors="replace"), stderr.decode()
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def cli_json(*words, stdin=b""):
    done = cli(*words, "--json", stdin=stdin)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def sweep(cases, *, sample):
    """Parameters of which only those in `sample` run by default, and the rest with `-m sweep`."""
    assert set(sample) <= set(cases)
    return [pytest.param(case, marks=() if case in sample else pytest.mark.sweep) for case in cases]


def oracle(name):
    """The path of an outside tool. Without it a test skips, except in CI, where it fails."""
    path = shutil.which(name)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


@cache
def clang(source, *flags, language="c"):
    """The IR that clang 22 makes of source text."""
    command = [oracle("clang-22"), "-x", language, *flags, "-S", "-emit-llvm", "-o", "-", "-"]
    done = subprocess.run(
        command, input=dedent(source), capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def with_libraries(text, *libraries):
    """A module of its own, with the libraries lib1, lib2 and so on, each from indented IR text."""
    linked = load_text(dedent(text).lstrip("\n"), "test.ll")
    linked.libraries = tuple(
        Library(f"lib{number}", module(library).printed, number)
        for number, library in enumerate(libraries, 1)
    )
    return linked
