"""The Schedule pane, by keys, and its commands without a screen."""

import re

import pytest

from irdebug.backend.target import Target
from irdebug.errors import InputError
from irdebug.session.answers import Answers

from driving import Screen, asynchronous, session_on, transcript
from support import DEMOS

DEMO = (DEMOS / "fusion.ll").read_text()
ANSWERS = Answers()  # shared, so that LLVM is asked each question once


def line_with(text):
    return DEMO[: DEMO.index(text)].count("\n") + 1


def opened(text=DEMO, at="%byte = load", **target):
    session = session_on(text, Target(**target))
    session.answers = ANSWERS
    if at:
        session.select(line_with(at))
    return session


async def shown(screen, *keys):
    await screen.press(*keys)
    return screen.text()


@asynchronous
async def test_nodes_and_lines_select_each_other_and_picks_replay():
    session = opened()

    async with Screen(session, size=(80, 24)) as screen:
        text = await shown(screen, "5")
        assert re.search(r"━▶exit. Bcc .*● fused", text)
        assert "before 1 ADDWrr (data %9 4c)" in text
        await shown(screen, "j", "j")
        assert session.cursor == line_with("%mixed = mul")
        assert "Fused by arith-bcc-fusion" in await shown(screen, "j")
        assert "after  1 ADDWrr" in await shown(
            screen, "0", *"k" * 7
        )  # back up to the mul, in the IR
        assert "pick 2/4" in await shown(screen, ">", ">")
        assert re.search(r"SUBSXrr .*▶ ONLY1", await shown(screen, "<"))
        assert "pick 1/4" not in await shown(screen, "backspace")
        assert "after register allocation" in await shown(screen, "a")


@asynchronous
async def test_one_key_turns_on_the_missing_feature_and_another_compares():
    session = opened(cpu="neoverse-n1")

    async with Screen(session) as screen:
        assert "+ turns on cmp-bcc-fusion" in await shown(screen, "5")
        assert "Fused by cmp-bcc-fusion" in await shown(screen, "+")
        assert session.target.features == "+cmp-bcc-fusion"
        text = await shown(screen, "=")
        assert re.search(r"neoverse-n1 +│ neoverse-n1  \+cmp-bcc-fusion", text)
        assert re.search(r"↕ cmp x0, x1 +│", text)
        assert "● SUBSXrs + Bcc" in await shown(screen, "p")
        assert "region 2/2 before" in await shown(screen, "j", "enter")
        assert "fusion off" in await shown(screen, "-")


@asynchronous
async def test_the_pane_follows_a_run_into_another_function():
    async with Screen(opened(at=""), size=(80, 24)) as screen:
        assert "@main" in await shown(screen, "5")
        assert "@hash  %loop" in await shown(screen, "s", "s", "s")


@asynchronous
async def test_a_wrong_cpu_is_explained_and_the_list_mends_it():
    session = opened(cpu="ampere")

    async with Screen(session, size=(80, 24)) as screen:
        assert "Did you mean ampere1" in await shown(screen, "5")
        assert "● fused" in await shown(screen, "m", *"ampere1c", "enter")
        assert session.target.cpu == "ampere1c"


def test_commands_print_the_same_views_without_a_screen(tmp_path):
    session = opened()
    assert "╌" not in transcript(session, "sched-hide anti,order,output")
    assert "hiding" not in transcript(session, "sched-hide none")
    assert "%entry" in transcript(session, "sched-region previous")
    assert "Why is unknown" in transcript(session, "sched-why")
    assert "fusion off" in transcript(session, "sched-versus")
    session.execute("sched-node exit pre-ra 2")
    assert session.cursor == line_with("br i1 %more")
    session.execute(f"sched-export {tmp_path}/loop.dot")
    assert "-> r0_exit" in (tmp_path / "loop.dot").read_text()
    with pytest.raises(InputError, match="File exists"):
        session.execute(f"sched-export {tmp_path}/loop.dot")


def test_a_block_without_a_region_says_so_and_leads_on():
    session = opened(at="ret i32 %mixed")
    session.select(line_with("done:\n"))
    assert "scheduled nothing in %done" in transcript(session, "sched")
    assert "%loop" in transcript(session, "sched-region previous")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sched-try cpu=amper1", "Did you mean ampere1"),
        ("sched-try +fuse-litterals", "Did you mean fuse-literals"),
        ("sched-try", "Write cpu=NAME"),
        ("sched-node 99", "no node '99'"),
        ("sched-node 1 mid-ra 1", "not one of pre-ra"),
        ("sched-pick 0", "Choose from 1 to 4"),
        ("sched-region next", "the last region"),
    ],
)
def test_a_bad_command_changes_nothing(line, message):
    session = opened()
    with pytest.raises(InputError, match=message):
        session.execute(line)
    assert (session.target, session.cursor) == (Target(), line_with("%byte = load"))


def test_a_module_without_a_body_has_nothing_to_schedule():
    with pytest.raises(InputError, match="nothing to schedule"):
        opened("declare void @f()", at="").execute("sched")


def test_a_large_function_names_features_only_when_asked(monkeypatch):
    monkeypatch.setattr("irdebug.features.sched.state.QUICK_SIZE", 3)
    session = opened()
    quick = transcript(session, "sched-pairs")
    assert "Fused, and adjacent" in quick
    assert "Press A to ask" in quick
    assert "Fused by arith-bcc-fusion" in transcript(session, "sched-thorough")
