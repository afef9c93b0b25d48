"""Execution counts, the pane's commands, and the pane itself."""

import gc
import re
import weakref

import pytest

from irdebug.errors import InputError
from irdebug.features.cfg.analysis import gpu_flow, profile, uniformity
from irdebug.features.cfg.state import CountedRun
from irdebug.session.state import Lifetime

from driving import Screen, asynchronous, session_on, transcript
from support import DEMOS

KERNELS = (DEMOS / "divergence.ll").read_text("utf-8")
LAUNCH = {"entry": "collatz", "block": (8,), "arguments": ("i32*8", "6")}
FIB = """
    declare i32 @personality(...)
    define i32 @fib(i32 %n) {
    entry:
      %small = icmp ult i32 %n, 2
      br i1 %small, label %base, label %more
    base:
      ret i32 %n
    more:
      %n1 = sub i32 %n, 1
      %a = call i32 @fib(i32 %n1)
      %n2 = sub i32 %n, 2
      %b = call i32 @fib(i32 %n2)
      %sum = add i32 %a, %b
      ret i32 %sum
    }
    define i32 @main() personality ptr @personality {
    entry:
      %r = invoke i32 @fib(i32 7) to label %fine unwind label %thrown
    fine:
      ret i32 %r
    thrown:
      %pad = landingpad i32 cleanup
      ret i32 0
    }
"""


def counts(session, name):
    replay = session.state(CountedRun).profile_of(session.machine)
    while not replay.advance(1):
        pass
    found = replay.counts(session.module.function(name))
    return {block: n for block, n in found.blocks.items() if n}, found.edges


def collatz_steps(n):
    return [n % 2, *collatz_steps(3 * n + 1 if n % 2 else n // 2)] if n > 1 else []


def test_counts_of_a_recursion_and_an_invoke():
    session = session_on(FIB)
    session.execute("continue")
    assert counts(session, "fib")[0] == {"entry": 41, "base": 21, "more": 20}
    assert counts(session, "main") == ({"entry": 1, "fine": 1}, {("entry", "fine"): 1})


def test_counts_are_those_of_the_current_step_in_both_directions():
    session, seen, history = session_on(FIB), {}, []
    for _ in range(60):
        at = session.machine.instruction
        if at.function == "fib" and at is session.function.block_named[at.block].instructions[0]:
            seen[at.block] = seen.get(at.block, 0) + 1
        history.append(dict(seen))
        assert counts(session, "fib")[0] == seen
        session.execute("step")
    for earlier in reversed(history):
        session.execute("reverse-step")
        assert counts(session, "fib")[0] == earlier


def test_counts_of_a_launch_add_up_its_work_items_whatever_their_order():
    session = session_on(KERNELS, **LAUNCH)
    for line in ("step 9", "item 5", "step 7", "reverse-step 12", "item 2", "step 3", "continue"):
        session.execute(line)
        kept = counts(session, "collatz")
        session.end(Lifetime.RUN)
        assert kept == counts(session, "collatz"), line
    turns = [odd for n in range(6, 14) for odd in collatz_steps(n)]
    assert (kept[0]["entry"], kept[0]["loop"], kept[0]["triple"]) == (8, len(turns), sum(turns))
    assert kept[1]["latch", "loop"] == len(turns) - 8


def test_counts_say_where_they_stop(monkeypatch):
    monkeypatch.setattr(profile, "MAX_STEPS", 3)
    said = transcript(session_on(FIB), "step 20", "cfg")
    assert "counts of the first 3 steps" in said
    assert "entry: 1×" in said


def test_counts_belong_to_one_run():
    session = session_on(FIB)
    assert "entry: 41×" in transcript(session, "continue", "line 4", "cfg")
    first = weakref.ref(session.state(CountedRun).profile_of(session.machine))
    session.execute("start fib 3")
    gc.collect()
    assert first() is None
    assert "entry: 5×" in transcript(session, "continue", "cfg")


def test_the_next_demo_has_the_graph_and_its_counts_again():
    session = session_on(KERNELS, **LAUNCH)
    assert "×" not in transcript(session, "cfg counts", "cfg")
    transcript(session, "cfg diff", "demo poison")
    assert "0: 1×" in transcript(session, "cfg")


def test_only_the_target_and_the_function_make_llvm_be_asked_again(monkeypatch):
    asked = []

    def ask_marks(backend, functions):
        asked.append((backend.cpu, *(function.name for function in functions)))
        return uniformity.ask_marks(backend, functions)

    monkeypatch.setattr(gpu_flow, "ask_marks", ask_marks)
    session = session_on(KERNELS, **LAUNCH)
    transcript(session, "cfg", "cfg exits", "divergence %n", "set seed 3", "cfg")
    transcript(session, "set function heartbeat", "line 16", "cfg", "set cpu gfx1100", "cfg")
    assert asked == [("gfx90a", "collatz"), ("gfx1100", "collatz")]


def test_a_function_over_the_limit_keeps_its_graph(monkeypatch):
    monkeypatch.setattr(gpu_flow, "MAX_BLOCKS", 4)
    session = session_on(KERNELS, **LAUNCH)
    said = transcript(session, "cfg")
    assert "br %bad → fail, loop" in said
    assert "over the limit" in said
    for line in ("cfg divergence", "cfg exits", "divergence %n"):
        with pytest.raises(InputError, match="over the limit"):
            session.execute(line)


def test_commands_without_a_screen():
    session = session_on(KERNELS, **LAUNCH)
    assert "uses %more after the loop" in transcript(session, "divergence %answer")
    assert "%more is uniform" in transcript(session, "divergence more")
    assert "work-item's own ID" in transcript(session, "line 37", "divergence")
    with pytest.raises(InputError, match="Did you mean %answer"):
        session.execute("divergence %anser")
    assert "exit, made a return" in transcript(session, "cfg exits")
    assert "+   call void @llvm.amdgcn.unreachable()" in transcript(session, "cfg next")
    with pytest.raises(InputError, match="belong to AMDGPU"):
        session_on(FIB).execute("cfg exits")


@asynchronous
async def test_the_pane_follows_the_run_and_the_selection():
    session = session_on(FIB)
    async with Screen(session) as screen:
        await screen.press("6", "s", "s", "s")
        assert re.search("^▶.* more: 1×", screen.text("cfg"), re.M)
        await screen.press("S")
        assert re.search("^▶.* entry: 1×", screen.text("cfg"), re.M)
        session.select(4, [7, 10])
        await screen.settle()
        marked = [line for line in screen.text("cfg").splitlines() if line.startswith("▌")]
        assert [any(f"{n}:" in x for x in marked) for n in ("entry", "base", "more")] == [0, 1, 1]
        await screen.press("j", "j")
        assert session.cursor == 6
        await screen.press("#")
        assert "×" not in screen.text("cfg")


@asynchronous
async def test_each_view_on_a_small_screen():
    async with Screen(session_on(KERNELS, **LAUNCH), size=(80, 24)) as screen:
        await screen.press("6")
        for words in ("◆ br %bad", "%start depends on %id", "LLVM rewrites", "-   ret void"):
            assert words in screen.text("cfg")
            await screen.press("]")
        await screen.command("line 37")
        await screen.press("V")
        assert "Why the branch in %latch is divergent" in screen.text()


@asynchronous
async def test_counts_catch_up_after_a_long_run():
    async with Screen(session_on(FIB.replace("i32 7", "i32 18"))) as screen:
        await screen.press("c", "6")
        await screen.command("line 4")
        assert "entry: 8,361×" in screen.text("cfg")
