"""What tests share: loading IR text, running the command line, and finding oracles."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from textwrap import dedent

import pytest

from irdebug.ir.load import load_text

ROOT = Path(__file__).resolve().parent.parent
DEMOS = ROOT / "demos"


@cache
def module(text):
    """Load indented IR text. Its first line with content is line 1."""
    return load_text(dedent(text).lstrip("\n"), "test.ll")


def cli(*words, stdin=b""):
    """Run `irdebug` as a user would. No input may ever give a traceback."""
    command = [sys.executable, "-m", "irdebug", *map(str, words)]
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=300, check=False)
    done.stdout, done.stderr = done.stdout.decode(errors="replace"), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def cli_json(*words, stdin=b""):
    done = cli(*words, "--json", stdin=stdin)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def oracle(name):
    """The path of an outside tool. Without it a test skips, except in CI, where it fails."""
    path = shutil.which(name)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def clang(source, *flags, language="c"):
    """The IR that clang 22 makes of source text."""
    command = [oracle("clang-22"), "-x", language, *flags, "-S", "-emit-llvm", "-o", "-", "-"]
    done = subprocess.run(
        command, input=dedent(source), capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
