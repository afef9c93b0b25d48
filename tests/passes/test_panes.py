"""The Passes and Compare panes, and the lesson probe."""

import re
import subprocess

import pytest
from irdebug.features.lessons.probes import read_truth

from irdebug.backend.target import Target
from irdebug.features.passes.analysis.stages import module_at, trace_pipeline
from irdebug.ir import diffs
from irdebug.work import finish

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
    pipeline = trace_pipeline(module(text), Target(), "f", level)
    command = [oracle("opt-22"), f"-O{level}", "-S", "-print-changed", "-filter-print-funcs=f"]
    done = subprocess.run(
        command, input=pipeline.subject.text, capture_output=True, text=True, check=True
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
    pipeline = trace_pipeline(module(DEMO), Target(), "sum_of_squares", 2)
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
    pipeline = trace_pipeline(module(text), Target(), "a, (b)", 2)
    assert not pipeline.stages[-1].after
    assert "a, (b)" in module_at(pipeline, len(pipeline.stages) - 2).functions
    assert "a, (b)" not in module_at(pipeline, len(pipeline.stages) - 1).functions


def test_a_stage_runs_and_the_program_comes_back_with_its_breakpoints():
    session = session_on(DEMO, entry="sum_of_squares", arguments=("5",))
    own = session.module
    transcript(session, "break square")
    assert "-   %total = alloca i32" in transcript(session, "pass sroa")
    assert "returned 30" in transcript(session, "pass-open last", "continue")
    assert session.machine.steps < 25
    assert "ok: B behaved" in transcript(session, "set max-steps 100", "compare")
    transcript(session, "pass-close", "continue")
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
async def test_two_functions_side_by_side_on_the_failing_input():
    session = session_on(DEMO)
    async with Screen(session) as screen:
        await screen.command("compare next next_nsw")
        shown = screen.text("compare")
        assert "on %x = 127" in shown
        assert re.search(r"add i8 %x, 1 +-128 │ ≠ +%y = add nsw i8 %x, 1 +! poison", shown)
        await screen.press("]", "s")
        assert "poison" in transcript(session, "print %y")


def test_a_lesson_can_ask_whether_one_function_may_replace_another():
    session = session_on(DEMO)
    assert finish(read_truth(session, "refines @next_nsw @next")).text == "yes"
    assert finish(read_truth(session, "refines @next @next_nsw")).text == "no"
