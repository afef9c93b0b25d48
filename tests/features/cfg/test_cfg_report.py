"""`irdebug cfg` on functions whose answers are plain to see."""

import pytest

from irdebug.backend.target import Target
from irdebug.features.cfg.analysis.gpu_flow import gpu_flow
from irdebug.features.cfg.analysis.uniformity import ValueOrBranch

from support import DEMOS, cli, cli_json, module

DEMO = DEMOS / "divergence.ll"
GPU = Target(cpu="gfx90a")
SOURCES = """
    declare i32 @outside()
    declare i32 @llvm.amdgcn.readfirstlane.i32(i32)
    define i32 @f(i32 %own, i32 inreg %shared,
                  ptr addrspace(1) inreg %p, ptr addrspace(5) inreg %q) {
      %called = call i32 @outside()
      %atomic = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
      %private = load i32, ptr addrspace(5) %q
      %global = load i32, ptr addrspace(1) %p
      %"odd \\22name" = add i32 %own, %shared
      %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %own)
      ret i32 %own
    }
"""
EXITS = """
    define amdgpu_kernel void @pulled(ptr addrspace(1) %p, i32 %n) {
      %7 = icmp eq i32 %n, 0
      br i1 %7, label %10, label %20
    10:
      store volatile i8 1, ptr addrspace(1) %p
      ret void
    20:
      %21 = call i32 @llvm.amdgcn.workitem.id.x()
      %22 = icmp eq i32 %21, 0
      br i1 %22, label %30, label %40
    30:
      store volatile i16 1, ptr addrspace(1) %p
      ret void
    40:
      store volatile i32 1, ptr addrspace(1) %p
      ret void
    }
    define i32 @tail(i32 %x) {
    entry:
      %c = icmp eq i32 %x, 0
      br i1 %c, label %again, label %out
    again:
      %r = musttail call i32 @tail(i32 3)
      ret i32 %r
    out:
      ret i32 1
    }
    define void @address(ptr %p) {
      store ptr blockaddress(@address, %1), ptr %p
      br label %1
    1:
      ret void
    }
"""


def test_the_demo_as_json():
    collatz, uniform, heartbeat = cli_json("cfg", DEMO)["functions"]
    assert [b["name"] for b in collatz["blocks"] if b["divergent"]] == ["entry", "loop", "latch"]
    assert collatz["blocks"][0]["successors"] == ["fail", "loop"]
    assert collatz["loops"][0]["blocks"] == ["loop", "triple", "halve", "latch"]
    kinds = {mark["value"]: mark["kind"] for mark in collatz["divergence"] if "value" in mark}
    assert (kinds["%id"], kinds["%next"], kinds["%answer"]) == ("source", "join", "loop-exit")
    assert "%more" not in kinds
    fates = [[e["fate"] for e in f["unification"]["exits"]] for f in (collatz, uniform, heartbeat)]
    assert fates == [["merged", "made-return"], ["kept", "kept"], ["dummy-return"]]
    assert [f["exits_rewritten"] for f in (collatz, uniform, heartbeat)] == [True, False, True]


def test_each_source_of_divergence_is_named():
    found = gpu_flow(module(SOURCES), GPU).divergence["f"]
    said = {name: found.reason(ValueOrBranch(name)).text for name in found.values}
    expected = {
        "%own": "argument",
        "%called": "result of a call",
        "%atomic": "atomic operation",
        "%private": "private memory",
        '%odd "name': "depends on %own",
    }
    assert said.keys() == expected.keys()
    assert all(words in said[name] for name, words in expected.items())
    assert found.branches == ()


def test_reasons_for_exits_keep_the_users_numbers():
    flow = gpu_flow(module(EXITS), GPU)
    assert flow.divergence["pulled"].branches == ("20",)
    exits = {exit_.block: exit_ for exit_ in flow.unification["pulled"].exits}
    assert (exits["bb.10"].line, exits["bb.10"].fate) == (6, "merged")
    assert "pulls in all the others" in exits["bb.10"].why
    assert exits["bb.30"].divergent_branch == "bb.20"
    assert not flow.unification["tail"].rewritten
    assert any("musttail" in exit_.why for exit_ in flow.unification["tail"].exits)
    assert "only exit" in flow.unification["address"].exits[0].why


def test_one_function_alone_gets_the_same_answer():
    flow = gpu_flow(module(EXITS), GPU, "pulled")
    assert list(flow.divergence) == list(flow.unification) == ["pulled"]
    assert flow.unification["pulled"].rewritten


def test_a_function_over_the_limit_says_so(monkeypatch):
    monkeypatch.setattr("irdebug.features.cfg.analysis.gpu_flow.MAX_BLOCKS", 4)
    flow = gpu_flow(module(EXITS), GPU)
    assert "pulled" not in flow.divergence
    assert "over the limit" in flow.notes["pulled"]
    assert "tail" in flow.unification


def test_another_target_has_a_graph_and_no_verdicts():
    text = b"""target triple = "spir64"
    define void @f(i1 %c) {
    "\\1B[2J": br i1 %c, label %a, label %b
    a: br label %b
    b: br i1 %c, label %a, label %end
    dead: br label %dead
    end: ret void }"""
    (function,) = cli_json("cfg", "-", stdin=text)["functions"]
    assert {block["divergent"] for block in function["blocks"]} == {None}
    assert [loop["entries"] for loop in function["loops"]] == [["a", "b"]]
    printed = cli("cfg", "-", stdin=text).stdout
    assert "irreducible loop" in printed
    assert "dead:  no path leads here" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([DEMO, "--function", "colatz"], "Did you mean collatz"),
        ([DEMO, "--cpu", "gfx90"], "knows no CPU gfx90"),
        ([DEMOS / "undef.ll", "--values"], "are for AMDGPU"),
        ([DEMOS / "undef.ll", "--triple", "x68"], "no back end"),
    ],
)
def test_bad_usage(words, message):
    done = cli("cfg", *words)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
