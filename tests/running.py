"""Running IR in the interpreter, and C natively, for tests that compare the two."""

import subprocess
from functools import cache
from pathlib import Path

from irdebug.debug import runs
from irdebug.interp.options import RunOptions
from irdebug.interp.reports import export_run
from irdebug.ir.load import load_text

from support import module, oracle

PROGRAMS = Path(__file__).parent / "interp/programs"


def finished(loaded, **options):
    machine = runs.start(loaded, RunOptions(**options))
    machine.run()
    return machine


def run(text, **options):
    """The JSON report of a run."""
    return export_run(finished(module(text), **options))


def ending(report):
    """The kind of the error, or else the value."""
    return report["error"]["kind"] if report["error"] else report["value"]


def _clang(path, *flags):
    driver = ["--driver-mode=g++"] if path.suffix == ".cpp" else []
    command = [oracle("clang-22"), *driver, "-w", "-ffp-contract=off", path, *flags]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@cache
def compiled(path, *flags):
    return load_text(_clang(path, *flags, "-S", "-emit-llvm", "-o", "-"), path.name)


def native(path, folder, *flags, stdin=b"", timeout=60):
    """The exit code and the output."""
    _clang(path, *flags, "-lm", "-o", folder / "native")
    done = subprocess.run(
        [folder / "native"], input=stdin, capture_output=True, timeout=timeout, check=False
    )
    return done.returncode, done.stdout.decode(errors="replace")
