"""The real app, driven by keys."""

import os

from irdebug.app import runner
from irdebug.ir.load import load_file
from irdebug.session.parts import ProgramFile
from irdebug.session.session import Session
from irdebug.session.settings import Settings

from driving import Screen, asynchronous, session_on
from support import DEMOS

LIBRARY = """
    define i32 @first(ptr %values) {
      %value = load i32, ptr %values
      ret i32 %value
    }

    define i32 @halve(i32 %n) {
      %half = sdiv i32 %n, 2
      ret i32 %half
    }
"""
ENDLESS = """
    define void @main() {
      br label %loop
    loop:
      br label %loop
    }
"""


def demo(name):
    return session_on((DEMOS / f"{name}.ll").read_text())


def line_with(text, part):
    return next(line for line in text.splitlines() if part in line)


@asynchronous
async def test_stepping_shows_results_draws_and_the_program_counter():
    async with Screen(demo("undef")) as screen:
        await screen.press("s", "s", "n")
        ir = screen.text("ir")
        assert line_with(ir, "%gap =").split()[0] == "?12"
        assert line_with(ir, "%one =").split()[-1] == "1"
        assert line_with(ir, "%fixed =").split()[0] == "▶"
        assert "from line 15" in line_with(screen.text("values"), "%noise")
        await screen.press("S")
        assert "%one" not in screen.text("values")


@asynchronous
async def test_continue_then_why_then_enter_reaches_the_overflow():
    session = demo("poison")
    async with Screen(session, (80, 24)) as screen:
        await screen.press("c")
        assert "UB: branch-on-poison" in screen.text()
        await screen.press("w", "end")
        assert "does not fit signed i32" in screen.text("answer")
        await screen.press("enter")
        assert "! poison" in line_with(screen.text("ir"), "add nsw i32 %low")
        await screen.press("escape", "u")
        assert "▶1 @search" in screen.text("stack")


@asynchronous
async def test_breakpoints_search_and_running_to_the_cursor():
    session = demo("poison")
    async with Screen(session) as screen:
        await screen.press("/", *"sdiv", "enter", "b", "c")
        assert line_with(screen.text("ir"), "sdiv").startswith("●▶")
        await screen.press("f", "j", "j", "t")
        assert session.frame.instruction.name == "%below"
        await screen.press("r")
        assert session.machine.steps == 0


@asynchronous
async def test_pinning_a_draw_changes_the_output():
    async with Screen(demo("undef")) as screen:
        await screen.press("c")
        assert "tails" in screen.text("output")
        await screen.press("3", "e", "5", "enter")
        assert "now 'heads\\n'" in screen.text("answer")
        await screen.press("escape", "c")
        assert "heads" in screen.text("output")
        assert "pinned" in line_with(screen.text("draws"), "unwritten %slot")


@asynchronous
async def test_the_memory_pane_opens_objects_and_follows_pointers():
    session = demo("memory")
    session.execute("until 25")
    async with Screen(session) as screen:
        await screen.press("2", "enter")
        assert "· unwritten" in line_with(screen.text("memory"), "%pair.1")
        await screen.press("]")
        assert "07 ·· ·· ··" in screen.text("memory")
        await screen.press("backspace", "end", "enter", "down", "enter")
        assert "1e 00 00 00" in screen.text("memory")  # 30, in the node that 12 points at


@asynchronous
async def test_a_file_without_main_asks_for_a_function_and_its_arguments():
    session = session_on(LIBRARY)
    async with Screen(session, (80, 24)) as screen:
        assert "no @main" in screen.text("values")
        await screen.press("s", *"hal", "enter", "x", "enter")
        assert "'x' is not an integer" in screen.text()
        await screen.press("backspace", "8", "4", "enter", "c")
        assert "@halve returned 42" in screen.text()


@asynchronous
async def test_an_endless_run_leaves_the_screen_alive_and_can_be_interrupted():
    session = session_on(ENDLESS)
    async with Screen(session) as screen:
        await screen.pilot.press("c", "2")
        assert (screen.app.runner.busy, session.layout.pane) == (True, "memory")
        await screen.press("escape")
        assert "interrupted" in screen.text()
        assert session.machine.steps > 0


@asynchronous
async def test_a_step_waits_for_the_one_before_it(monkeypatch):
    monkeypatch.setattr(runner, "_STRETCH", 0)
    session = session_on("""
        define void @spin() {
          br label %loop
        loop:
          %i = phi i32 [0, %0], [%next, %loop]
          %next = add i32 %i, 1
          %more = icmp ult i32 %next, 3000
          br i1 %more, label %loop, label %done
        done:
          ret void
        }
        define i32 @main() {
          call void @spin()
          call void @spin()
          call void @spin()
          ret i32 0
        }""")
    async with Screen(session) as screen:
        for _ in range(3):
            screen.app.runner.run("next")
        await screen.settle()
        assert session.machine.instruction.text == "ret i32 0"


@asynchronous
async def test_a_pane_can_draw_before_it_hears_of_a_new_program():
    session = demo("lds")
    async with Screen(session, (80, 24)) as screen:
        await screen.press("home")
        session.execute("demo poison")
        screen.app.workspace.panes["ir"].redraw()
        assert "LDS" not in screen.text("ir")
        assert "i32" in screen.text("ir")


@asynchronous
async def test_the_console_completes_and_recalls():
    session = demo("poison")
    async with Screen(session) as screen:
        await screen.press(":", *"unt", "tab", *"@mi", "tab", "enter")
        first = session.machine.steps
        await screen.press(":", "up", "enter")
        assert session.frame.code.function.name == "midpoint"
        assert session.machine.steps > first > 0


@asynchronous
async def test_a_click_on_the_timelines_poison_mark_goes_there():
    session = demo("poison")
    async with Screen(session) as screen:
        await screen.press("c")
        column = screen.text().splitlines()[-2].index("!")
        await screen.pilot.click("Timeline", (column, 0))
        await screen.settle()
        assert session.machine.first_poison.step == session.machine.steps


@asynchronous
async def test_the_picker_the_help_and_the_palette():
    session = Session()
    async with Screen(session, opening=lambda: session.perform("demo")) as screen:
        await screen.press("down", "enter", "?")
        assert session.module.name == "poison.ll"
        assert "reverse-step" in line_with(screen.text(), "Undo one instruction, and")
        await screen.press("escape", "ctrl+p", *"goto")
        await screen.app.workers.wait_for_complete()
        await screen.press("enter", *"end", "enter")
        assert session.machine.outcome


@asynchronous
async def test_a_changed_file_is_reloaded_and_a_broken_one_is_not(tmp_path):
    path, session = tmp_path / "edit.ll", Session()
    path.write_text("define i32 @main() {\n  ret i32 1\n}\n")
    source = ProgramFile(str(path), lambda: load_file(str(path)))
    session.open(source.load(), Settings(), source)

    async def save(text, second):
        path.write_text(text)
        os.utime(path, (second, second))
        for _ in range(2):  # once to notice, once to see that it has come to rest
            screen.app.reload_if_changed()
        await screen.settle()

    async with Screen(session) as screen:
        await save("define i32 @main() {\n  ret i32 2\n}\n", 1)
        assert "ret i32 2" in screen.text("ir")
        await save("define i32 @main() {\n  ret i33 3\n}\n", 2)
        assert "ret i32 2" in screen.text("ir")
        assert "edit.ll:2:7: error" in screen.text("answer").replace("\n", "")


@asynchronous
async def test_a_move_waits_for_the_opening_and_says_what_else_it_interrupts():
    session, may_open = Session(), []

    def opening():
        while not may_open:
            yield None
        return (yield from session.perform("demo poison"))

    screen = Screen(session)
    async with screen:
        screen.app.runner.start(opening(), opening=True)
        screen.app.runner.run("step")
        may_open.append(True)
        await screen.settle()
        assert session.machine.steps == 1
        may_open.clear()
        screen.app.runner.start(opening())
        screen.app.runner.run("reverse-continue")
        await screen.settle()
        assert "the command before was interrupted" in screen.text()
