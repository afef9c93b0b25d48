"""The stages of a pipeline, and the Passes pane."""

import re
import subprocess

import pytest

from irdebug.backend.target import Target
from irdebug.errors import InputError
from irdebug.features.passes.analysis.stages import PipelineRequest, module_at, trace_pipeline
from irdebug.ir import diffs

from driving import Screen, asynchronous, session_on, transcript
from support import DEMOS, clang, module, oracle

DEMO = (DEMOS / "optimiser.ll").read_text("utf-8")
LOOPS = """
    static int square(int x) { return x * x; }
    int f(int *p, int n) {
        int s = 0;
        for (int i = 0; i < n; i++) s += square(p[i]);
        for (int j = 0; j < n; j++) {}
        return s;
    }
"""


def body(loaded, name):
    function = loaded.functions[name]
    return diffs.tidy(loaded.printed_lines[function.printed_line + 1 : function.printed_end + 1])


@pytest.mark.parametrize("level", [1, 2, 3])
def test_the_passes_are_those_that_opt_reports(level):
    text = clang(LOOPS, "-O0", "-g", "-fno-discard-value-names")
    pipeline = trace_pipeline(PipelineRequest(module(text), Target(), "f", level))
    command = [oracle("opt-22"), f"-O{level}", "-S", "-print-changed", "-filter-print-funcs=f"]
    done = subprocess.run(
        command, input=pipeline.prepared.text, capture_output=True, text=True, check=True
    )
    reported = iter(
        re.findall(r"\*\*\* IR (?:Dump After|Pass) (\w+) (?!.*(?:omit|filter|ignor))", done.stderr)
    )
    names = [stage.name for stage in pipeline.stages[1:]]
    assert {"SROAPass", "InlinerPass", "LoopDeletionPass"} <= set(names)
    assert all(name in reported for name in names)  # in the same order
    final = diffs.tidy(done.stdout[done.stdout.index("entry:") :].split("\n"))
    assert not diffs.differ(pipeline.stages[-1].after[-len(final) :], final)


def test_an_opened_stage_is_the_one_listed():
    pipeline = trace_pipeline(PipelineRequest(module(DEMO), Target(), "sum_of_squares", 2))
    names = [stage.name for stage in pipeline.stages]
    for index in (
        1,
        names.index("LoopRotatePass"),
        names.index("LoopDeletionPass"),
        len(names) - 1,
    ):
        opened = body(module_at(pipeline, index), "sum_of_squares")
        assert pipeline.stages[index].after[-len(opened) :] == opened


def test_a_function_with_an_odd_name_that_is_inlined_away():
    text = DEMO.replace("@square", '@"a, (b)"')
    pipeline = trace_pipeline(PipelineRequest(module(text), Target(), "a, (b)", 2))
    assert not pipeline.stages[-1].after
    assert "a, (b)" in module_at(pipeline, len(pipeline.stages) - 2).functions
    assert "a, (b)" not in module_at(pipeline, len(pipeline.stages) - 1).functions


def test_a_stage_runs_and_the_program_comes_back_with_its_breakpoints():
    session = session_on(DEMO, entry="sum_of_squares", arguments=("5",))
    own = session.module
    transcript(session, "break square")
    assert "-   %total = alloca i32" in transcript(session, "pass sroa")
    assert "returned 30" in transcript(session, "pass open last", "continue")
    assert session.machine.steps < 25
    assert "ok: B behaved" in transcript(session, "set max-steps 100", "compare")
    transcript(session, "pass close", "continue")
    assert session.module is own
    assert session.frame.instruction.function == "square"


@asynchronous
async def test_choosing_and_opening_a_pass_by_keys():
    session = session_on(DEMO, entry="sum_of_squares", arguments=("5",))
    async with Screen(session, (80, 24)) as screen:
        await screen.press("8")
        assert re.search(r"1 of \d+: SROAPass", screen.text("passes"))
        await screen.press("down", "enter")
        assert session.module.name.startswith("test.ll after ")
        assert "alloca" not in session.module.text
        await screen.press("backspace")
        assert session.module.name == "test.ll"


@asynchronous
async def test_the_views_keep_the_chosen_pass():
    async with Screen(session_on(DEMO), (100, 60)) as screen:
        await screen.press("8", ">", ">", ">", "<")
        assert re.search(r"3 of \d+: InstCombinePass", screen.text("passes"))
        assert "entry:" not in screen.text("passes")
        await screen.press("]")
        assert re.search(r"(?s)\[Whole function].*3 of \d+: .*entry:", screen.text("passes"))


@asynchronous
async def test_a_double_click_opens_the_pass_that_was_under_the_pointer():
    session = session_on(DEMO)
    async with Screen(session, (80, 24)) as screen:
        await screen.press("8")
        lines = screen.text("passes").split("\n")
        y = next(y for y, line in enumerate(lines) if "InstCombinePass" in line)
        await screen.pilot.double_click("#passes", offset=(10, y + 1))
        await screen.settle()
        assert session.module.name == "test.ll after InstCombinePass"


def test_the_level_the_pass_and_the_view_end_with_the_program():
    session, fresh = session_on(DEMO), session_on(DEMO)
    transcript(session, "passes O1", "pass 3", "view function", "pass open", "demo optimiser")
    assert session.execute("passes").title.startswith("-O2")
    assert transcript(session, "pass next") == transcript(fresh, "pass 2")
    with pytest.raises(InputError, match="No stage is open"):
        session.execute("pass close")


def test_the_open_stage_is_marked_only_in_its_own_pipeline():
    session = session_on(DEMO)
    assert "▶  0 the input" in transcript(session, "passes")
    assert "▶  2 " in transcript(session, "pass open 2", "passes")
    assert "▶" not in transcript(session, "passes O1")
