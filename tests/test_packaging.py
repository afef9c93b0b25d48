"""The built wheel is whole, and works away from the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

from irdebug.cli.main import commands

from support import ROOT, cli

FOLDERS = ("irdebug", "widgets", "themes", "demos")
SMOKE = """
import asyncio, sys
import irdebug
from irdebug.app.app import DebuggerApp
from irdebug.session.session import Session

assert irdebug.__file__.startswith(sys.argv[1]), irdebug.__file__
session = Session()
session.execute("lesson ssa")
session.execute("demo poison")

async def main():
    async with DebuggerApp(session).run_test() as pilot:
        await pilot.press("s")

asyncio.run(main())
print(session.machine.steps)
"""


def test_the_wheel(tmp_path):
    source, installed = tmp_path / "source", tmp_path / "installed"
    for folder in FOLDERS:
        shutil.copytree(
            ROOT / folder,
            source / folder,
            symlinks=True,
            ignore=shutil.ignore_patterns("__pycache__"),
        )
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    expected = {
        str(
            path.relative_to(source)
            if folder == "irdebug"
            else "irdebug" / path.relative_to(source)
        )
        for folder in FOLDERS
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
        wheel.extractall(installed)

    # -S keeps the editable install of the checkout out of the way.
    path = os.pathsep.join(
        [str(installed), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
    )
    command = [sys.executable, "-S", "-c", SMOKE, str(installed)]
    done = subprocess.run(
        command,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.stdout == "1\n", done.stderr


def test_version_and_help():
    assert cli("--version").stdout.startswith("irdebug 0.")
    for command in ["", *commands()]:
        assert "examples:\n  irdebug" in cli(*command.split(), "--help").stdout


def test_a_headless_run_imports_neither_textual_nor_networkx():
    code = (
        "import sys; from irdebug.cli.main import main; main(['run', sys.argv[1]]);"
        "print([name for name in ('textual', 'networkx', 'llvmlite') if name in sys.modules])"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, ROOT / "demos/poison.ll"],
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.stdout == "[]\n"
