import re

import pytest

from support import DEMOS, cli, cli_json

DEMO = DEMOS / "fusion.ll"
SKYLAKE = ("--triple", "x86_64-unknown-linux-gnu", "--cpu", "skylake", "--function", "hash")


def test_json_has_the_dag_the_picks_and_the_verdicts():
    report = cli_json("sched", DEMO, *SKYLAKE, "--block", "loop", "--versus", "no-fusion")
    assert (report["triple"], report["cpu"]) == ("x86_64-unknown-linux-gnu", "skylake")
    (region,) = report["regions"]
    opcodes = {node["id"]: node["opcode"] for node in region["nodes"]}
    (fusion,) = (edge for edge in region["edges"] if edge["kind"] == "fusion")
    assert (opcodes[fusion["from"]], fusion["to"], opcodes["exit"]) == ("CMP64rr", "exit", "JCC_1")
    assert sorted(region["order"]) == sorted(pick["node"] for pick in region["picks"])
    (pair,) = report["pairs"]
    assert (pair["verdict"], pair["features"], pair["region"]) == ("fused", ["macrofusion"], 0)
    assert report["versus"]["pairs"][0]["verdict"] == "fusion-off"
    assert "cmpq" in report["versus"]["assembly"]


def test_the_text_draws_fusion_and_can_list_edges_and_picks():
    text = cli("sched", DEMO, *SKYLAKE, "--edges", "--picks", "--hide", "output,anti").stdout
    assert re.search(r"━▶exit. JCC_1 .*● fused", text)
    assert "(fusion, data $eflags 0c)" in text
    assert "pick 1/" in text
    assert "output" not in text.rpartition("━ fusion")[0]


def test_dot_quotes_names_and_marks_fusion():
    source = DEMO.read_text().replace("@hash", '@"h\\22\\5Cx\\1B"').encode()
    graph = cli("sched", "-", "--dot", "--block", "loop", "--stage", "pre-ra", stdin=source).stdout
    assert 'label="@h\\"\\\\x\\\\x1b %loop' in graph
    assert re.search(r'r0_\d+ -> r0_exit \[label="fusion", .*penwidth=4', graph)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--cpu", "neoverse-n"], "Did you mean neoverse-n"),
        (["--block", "lop"], "no block %lop. Did you mean loop?"),
        (["--hide", "memory"], "memory is no kind of edge"),
        (["--dot", "--json"], "--dot goes with none of"),
    ],
)
def test_bad_usage_is_explained(words, message):
    done = cli("sched", DEMO, *words)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
