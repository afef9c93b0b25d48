import json
from difflib import unified_diff

import pytest

from irdebug.cli.main import main

from support import DEMOS, cli, module

DEMO = DEMOS / "lds.ll"


@pytest.fixture
def lds(capsys, monkeypatch):
    """Run the command in this process, on one loaded module, so that LLVM's answers are shared."""
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setattr("irdebug.features.lds.cli.load_input", lambda _: module(DEMO.read_text()))

    def run(*flags):
        return main(["lds", str(DEMO), *flags]), *capsys.readouterr()

    return run


def test_json_and_the_status_for_a_kernel_over_the_limit():
    done = cli("lds", "-", "--json", stdin=DEMO.read_bytes())
    document = json.loads(done.stdout)
    assert (done.returncode, document["cpu"], document["limit"]) == (1, "gfx90a", 65536)
    window = document["kernels"][0]["variables"][1]
    assert window["path"] == ["edges", "median", "remember"]
    lines = DEMO.read_text().split("\n")
    assert "%filter(" in lines[window["calls"][0]["line"] - 1]
    assert lines[window["calls"][0]["address_taken"]["line"] - 1].startswith("@filters")
    for kernel in document["kernels"]:
        parts = kernel["variables"] + kernel["padding"]
        assert sum(part["size"] for part in parts) == kernel["bytes"]


def test_max_bytes_names_the_kernel_and_its_largest_variables(lds):
    assert lds("--function", "brightness", "--max-bytes", "2064")[::2] == (0, "")
    status, _, said = lds("--function", "brightness", "--max-bytes", "2063")
    assert status == 1
    assert "@brightness needs 2,064 B of LDS, 1 over --max-bytes" in said
    assert said.index("@sum.partial") < said.index("@ticket")


def test_sorting_and_filtering_change_the_report_but_not_the_verdict(lds):
    def kernels(*flags):
        status, out, _ = lds("--json", *flags)
        assert status == 1
        return [kernel["name"] for kernel in json.loads(out)["kernels"]]

    assert kernels("--sort", "name") == ["brightness", "edges", "histogram"]
    assert kernels("--filter", "SUM.") == ["edges", "brightness"]
    assert kernels("--filter", "histo") == ["histogram"]
    assert "No name has 'zzz' in it." in lds("--filter", "zzz")[1]


def test_a_refusal_still_shows_the_use_map(lds):
    status, out, said = lds("--strategy", "kernel")
    assert status == 2
    assert "reachable from multiple kernels" in said
    assert "○ ○ ○ @ticket" in out
    document = json.loads(lds("--strategy", "kernel", "--json")[1])
    assert document["error"] in said and len(document["uses"]) == 3


def test_strategies_side_by_side(lds, debian):
    compared = json.loads(lds("--compare", "--json")[1])["comparison"]
    assert [bool(each["error"]) for each in compared] == [False, False, False, True]
    for each in compared[:3]:
        flag = f"-amdgpu-lower-module-lds-strategy={each['strategy']}"
        assert each["bytes"] == debian.sizes(DEMO.read_text(), "gfx950", flag)


def test_the_ir_on_both_sides(lds):
    assert "@ticket" in lds("--ir", "before")[1]
    assert "@ticket" not in lds("--ir", "after")[1]
    assert "\n+@llvm.amdgcn.module.lds = " in lds("--ir", "diff")[1]


@pytest.mark.parametrize("flags", [[], ["--function", "edges"]])
def test_the_diff_is_the_unified_diff_of_the_two_sides(lds, flags):
    before, after, diff = (
        lds("--ir", side, *flags)[1].splitlines() for side in ("before", "after", "diff")
    )
    expected = unified_diff(before, after, "before lowering", "after lowering", lineterm="")
    assert diff == [line.rstrip() for line in expected]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--function", "invert"], "@invert is not a kernel"),
        (["--root", "edge"], "Did you mean edges?"),
        (["--cpu", "gfx90"], "Did you mean"),
        (["--block", "64,64"], "1 to 1,024 work-items, not 4,096"),
        (["--block", "0"], "not one to three sizes"),
        (["--dynamic-lds", "many"], "not a whole number"),
        (["--triple", "x86_64-linux"], "--globals all"),
        (["--globals", "all", "--max-bytes", "1"], "cannot go with"),
    ],
)
def test_bad_usage(lds, flags, message):
    status, out, said = lds(*flags)
    assert (status, out) == (2, "")
    assert message in said
