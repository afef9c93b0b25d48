"""The Schedule pane, by keys, and its commands without a screen."""

import re
from threading import Event

import pytest

from irdebug.backend.target import Target
from irdebug.errors import InputError
from irdebug.features.sched import FusionOptions
from irdebug.features.sched.analysis.cpus import CpuTable, Fusion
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
        assert "Fused by arith-bcc-fusion or cmp-bcc-fusion" in await shown(screen, "j")
        assert "after  1 ADDWrr" in await shown(
            screen, "0", *"k" * 7
        )  # back up to the mul, in the IR
        assert "pick 2/4" in await shown(screen, "}", "}")
        assert re.search(r"SUBSXrr .*▶ ONLY1", await shown(screen, "{"))
        assert "pick 1/4" not in await shown(screen, "backspace")
        assert "after register allocation" in await shown(screen, "a")


@asynchronous
async def test_one_key_turns_on_the_missing_feature_and_another_compares():
    session = opened(cpu="neoverse-n1")

    async with Screen(session) as screen:
        assert "J turns on cmp-bcc-fusion" in await shown(screen, "5")
        assert "Fused by cmp-bcc-fusion" in await shown(screen, "J")
        assert session.target.features == "+cmp-bcc-fusion"
        text = await shown(screen, "=")
        assert re.search(r"neoverse-n1 +│ neoverse-n1  \+cmp-bcc-fusion", text)
        assert re.search(r"↕ cmp x0, x1 +│", text)
        assert "● SUBSXrs + Bcc" in await shown(screen, "[")
        assert "region 2/2 before" in await shown(screen, "j", "enter")
        assert "fusion off" in await shown(screen, "~")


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


@asynchronous
async def test_the_presenters_keys_leave_the_target_and_the_view_alone():
    session = opened(cpu="neoverse-n1")
    session.execute("break @hash")
    before = session.settings

    async with Screen(session) as screen:
        assert "16 steps a second" in await shown(screen, "5", "+", "+", "+")
        assert "8 steps a second" in await shown(screen, "-")
        await screen.press("P")
        assert session.frame.instruction.function == "hash"  # it played up to the breakpoint
        assert (session.layout.pane, session.view_of("sched")) == ("sched", "dag")
        assert session.settings == before


def sides(session, *lines):
    """The titles of the two columns, after commands of which the last prints the versus view."""
    heading = next(line for line in transcript(session, *lines).split("\n") if "│" in line)
    return tuple(" ".join(side.split()) for side in heading.split("│"))


def test_versus_compares_with_the_cpu_before_set():
    session = opened()
    session.execute("set cpu cortex-a53")
    assert sides(session, "sched versus") == ("ampere1", "cortex-a53")
    session.execute("sched")
    assert sides(session, "set cpu neoverse-n1", "set function hash", "sched versus") == (
        "cortex-a53",
        "neoverse-n1",
    )


@pytest.mark.parametrize("opening", ["sched versus", "view versus"])
def test_the_baseline_stays_put_while_versus_is_open(opening):
    session = opened()
    transcript(session, "set cpu neoverse-n1", "sched", opening, "set cpu cortex-a53")
    assert sides(session, "sched fusion") == ("ampere1", "cortex-a53 fusion off")
    assert sides(session, "sched versus") == ("ampere1", "cortex-a53 fusion off")
    session.execute("set fusion on")
    assert sides(session, "set cpu", "view") == ("ampere1", "ampere1 fusion off")


def test_versus_opened_before_any_change_keeps_that_target():
    session = opened()
    transcript(session, "sched versus", "set cpu neoverse-n1")
    assert sides(session, "sched-cpu cortex-a53") == ("ampere1", "cortex-a53")


def test_nothing_is_left_for_the_next_demo():
    session = session_on(DEMO)
    session.execute("demo fusion")
    fresh = transcript(session, "sched")
    transcript(
        session, "sched hide data", "sched order", "sched stage", "sched pick", "sched fusion"
    )
    transcript(session, "sched versus", "demo fusion")
    assert session.settings[FusionOptions].fusion
    assert session.view_of("sched") == "dag"
    assert transcript(session, "sched") == fresh


@asynchronous
async def test_the_cpu_table_shows_the_answers_so_far(monkeypatch):
    go_on, fused = Event(), frozenset([Fusion("CMP", "JCC", 32)])

    def slow_tables(_):
        yield CpuTable(2, {"early": fused}, {})
        go_on.wait()
        yield CpuTable(2, {"early": fused, "late": frozenset()}, {})

    monkeypatch.setattr("irdebug.features.sched.pages.cpu_tables", slow_tables)
    async with Screen(opened()) as screen:
        await screen.press("5")
        await screen.pilot.press("[")
        while "1 of 2 CPUs" not in screen.text():
            assert screen.app.workers
            await screen.pilot.pause(0.01)
        assert re.search("● +early", screen.text())
        go_on.set()
        await screen.settle()
        assert re.search("· +late", screen.text())
        assert "of 2 CPUs" not in screen.text()


def test_commands_print_the_same_views_without_a_screen(tmp_path):
    session = opened()
    assert "╌" not in transcript(session, "sched hide anti,order,output")
    assert "hiding" not in transcript(session, "sched hide none")
    assert "%entry" in transcript(session, "sched region previous")
    assert "Why is unknown" in transcript(session, "sched why")
    assert "fusion off" in transcript(session, "sched versus")
    session.execute("sched node exit pre-ra 2")
    assert session.cursor == line_with("br i1 %more")
    session.execute(f"sched export {tmp_path}/loop.dot")
    assert "-> r0_exit" in (tmp_path / "loop.dot").read_text()
    with pytest.raises(InputError, match="File exists"):
        session.execute(f"sched export {tmp_path}/loop.dot")


def test_a_block_without_a_region_says_so_and_leads_on():
    session = opened(at="ret i32 %mixed")
    session.select(line_with("done:\n"))
    assert "scheduled nothing in %done" in transcript(session, "sched")
    assert "%loop" in transcript(session, "sched region previous")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sched try cpu=amper1", "Did you mean ampere1"),
        ("sched try +fuse-litterals", "Did you mean fuse-literals"),
        ("sched try", "Write cpu=NAME"),
        ("sched node 99", "no node '99'"),
        ("sched node 1 mid-ra 1", "not one of pre-ra"),
        ("sched piks", "Did you mean sched pick"),
        ("sched-cpu amper1", "Did you mean ampere1"),
        ("sched pick 0", "Choose from 1 to 4"),
        ("sched region next", "the last region"),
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
    quick = transcript(session, "sched pairs")
    assert "Fused, and adjacent" in quick
    assert "Press Q to ask" in quick
    assert "Fused by arith-bcc-fusion or cmp-bcc-fusion" in transcript(session, "sched thorough")
