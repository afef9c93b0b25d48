"""The whole text of each kind of diagnostic.

A case is `cases/KIND.ll` or `cases/KIND.VARIANT.ll`, beside the `.txt` that `irdebug run` prints
for it. A first line `; flags: ...` gives its flags.
"""

import shlex
from pathlib import Path

import pytest

from irdebug.interp.stops import Kind

from support import cli

FOLDER = Path(__file__).with_name("cases")
CASES = sorted(FOLDER.glob("*.ll"))


def kind_of(case):
    return case.name.partition(".")[0]


def flags_of(case):
    first = case.read_text().partition("\n")[0]
    return shlex.split(first.removeprefix("; flags:")) if first.startswith("; flags:") else []


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_the_text(case, goldens, monkeypatch):
    monkeypatch.chdir(FOLDER)
    monkeypatch.setattr("irdebug.toolchain.runtimes.RUNTIMES", [])  # or the text depends on tools
    done = cli("run", case.name, *flags_of(case))
    assert f"[{kind_of(case)}]" in done.stderr
    text = f"exit status {done.returncode}\n-- stdout\n{done.stdout}-- stderr\n{done.stderr}"
    goldens.check({case.with_suffix(".txt"): text})


def test_every_kind_has_a_case():
    assert {kind_of(case) for case in CASES} == set(Kind)


def test_every_golden_has_a_case(goldens):
    goldens.check_none_is_stale(FOLDER, [case.with_suffix(".txt") for case in CASES])
