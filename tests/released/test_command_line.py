"""The released flags, exit statuses, JSON fields and Python names keep working.

The data beside this file was recorded from the first release. Add to it, and change nothing.
"""

import json
import shlex
import shutil
import sys
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest

import irdebug

from support import DEMOS, cli

HERE = Path(__file__).parent
FLAGS = tomllib.loads((HERE / "flags.toml").read_text())
REPORTS = tomllib.loads((HERE / "reports.toml").read_text())
FAULTY_OPT = f"""#!{sys.executable}
import sys
text = sys.stdin.read()
sys.stdout.write(text.replace("sdiv", "udiv") if "gvn" in sys.argv[1] else text)
"""
JSON_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    type(None): "null",
}


@pytest.mark.parametrize("command", FLAGS)
def test_each_flag_is_accepted(command):
    """A command that gets as far as missing its file has understood its flags."""
    words = ["missing.md"] if command == "irdebug" else [command, "missing.md"]
    for entry in FLAGS[command]:
        flag, _, choices = entry.partition(" ")
        for given in [[flag, choice] for choice in choices.split("|")] if choices else [[flag]]:
            done = cli(*words, *given)
            assert "usage:" not in done.stderr, given
            assert done.returncode == (0 if flag == "--list" else 2), given


@pytest.mark.parametrize("words", [["--version"], ["--help"], ["run", "-h"]])
def test_help_and_version(words):
    done = cli(*words)
    assert (done.returncode, done.stderr) == (0, "")
    assert "irdebug" in done.stdout


def test_an_unknown_flag_is_bad_usage():
    done = cli("run", "missing.md", "--no-such-flag")
    assert done.returncode == 2
    assert "usage:" in done.stderr


def field_types(data, path="", found=None):
    """The JSON types at each path. The items of an array share one path."""
    found = defaultdict(set) if found is None else found
    found[path].add(JSON_TYPES[type(data)])
    if isinstance(data, dict):
        for key, value in data.items():
            field_types(value, f"{path}.{key}", found)
    elif isinstance(data, list):
        for item in data:
            field_types(item, f"{path}[]", found)
    return found


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The demos, and an `opt` whose gvn is wrong."""
    path = tmp_path_factory.mktemp("reports")
    shutil.copytree(DEMOS, path, dirs_exist_ok=True)
    (path / "faulty-opt").write_text(FAULTY_OPT)
    (path / "faulty-opt").chmod(0o755)
    return path


@pytest.mark.parametrize("line", REPORTS)
def test_a_report_keeps_its_fields_and_its_exit_status(line, folder, monkeypatch):
    monkeypatch.chdir(folder)
    done, released = cli(*shlex.split(line), "--json"), REPORTS[line]
    assert done.returncode == released["status"], done.stderr
    report = json.loads(done.stdout)
    assert report["version"] == 1
    found = field_types(report)
    fields = dict(field.split(": ") for field in released["fields"])
    assert {path: "|".join(sorted(found[path])) for path in fields} == fields


@pytest.mark.parametrize(
    ("line", "stdin", "status"),
    [
        ("run -", "define i32 @main() {\nret i32 42\n}", 42),
        ("run -", "not IR", 2),
        ("run poison.ll --entry missing", "", 2),
        ("script poison.ll", "continue", 0),
        ("script poison.ll", "no-such-command\nstep", 2),
        ("lds kernel_race.ll --max-bytes 255", "", 1),
        ("lds kernel_race.ll --max-bytes 256", "", 0),
        ("sched fusion.ll --cpu no-such-cpu", "", 2),
        ("learn --check poison", "", 0),
    ],
)
def test_other_exit_statuses(line, stdin, status, monkeypatch):
    monkeypatch.chdir(DEMOS)
    assert cli(*line.split(), stdin=stdin.encode()).returncode == status


def test_the_names_of_the_python_api():
    members = {
        "InputError": "",
        "load": "",
        "loads": "",
        "Program": "functions start run explore lds sched cfg",
        "Run": "steps status function line step back go_to resume value command report",
    }
    assert set(members) <= set(irdebug.__all__)
    for name, attributes in members.items():
        assert set(attributes.split()) <= set(dir(getattr(irdebug, name))), name
