import asyncio

import pytest

from irdebug.app.app import DebuggerApp
from irdebug.errors import InputError
from irdebug.session.session import Session

from support import DEMOS, module

DEMO = (DEMOS / "lds.ll").read_text()


def session_on(text):
    session = Session()
    session.open(module(text), Settings())
    return session


def line_with(text):
    return DEMO[: DEMO.index(text)].count("\n") + 1


class Screen:
    def __init__(self, pilot):
        self.pilot, self.session = pilot, pilot.app.session

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
        await self.pilot.pause()
        await self.pilot.app.workers.wait_for_complete()
        await self.pilot.pause()

    @property
    def pane(self):
        return self.pilot.app.workspace.panes["lds"]

    @property
    def text(self):
        return "\n".join(self.pane.render_line(y).text for y in range(self.pane.size.height))


def drive(scenario, text=DEMO, size=(80, 24)):
    async def run():
        async with DebuggerApp(session_on(text)).run_test(size=size) as pilot:
            screen = Screen(pilot)
            await screen.press("4")
            await scenario(screen)

    asyncio.run(run())


def test_the_cause_is_on_the_first_small_screen_and_keys_lead_to_its_lines():
    async def scenario(screen):
        assert "@edges  67,600 of 65,536 B  ✗ 2,064 over" in screen.text
        assert "@edges → call %filter ⇢ @median → @remember" in screen.text
        await screen.press(*"jjjjjj")
        assert screen.session.cursor == line_with("@median.window =")
        path = ["%filter(", "@filters =", "@remember(i32 %pixel)\n", "(3) @median.window"]
        assert screen.session.selection.marked == set(map(line_with, path))
        await screen.press("space")
        assert "Only @edges reaches it" in screen.text
        await screen.press(*"jjj", "enter")
        assert screen.session.cursor == line_with("%filter(")
        assert screen.pilot.app.focused.NAME == "ir"

    drive(scenario)


def test_views_strategy_filter_and_folding():
    async def scenario(screen):
        await screen.press("space")
        assert "▸ @edges" in screen.text and "@median.window" not in screen.text
        await screen.press("a")
        assert screen.session.target.strategy == "module"
        assert "╳" in screen.text and "never used here" in screen.text
        await screen.press("]")
        assert "○ ○ ○ ▸ @ticket" in screen.text
        await screen.press("backslash", *"seen", "enter")
        assert "@seen" in screen.text and "@ticket" not in screen.text
        await screen.press("backslash", "enter", "=", *"256 20000", "enter")
        assert "256 work-items with 43,012 B + 20,000 B dynamic" in screen.text
        await screen.pilot.click(screen.pane, offset=(2, 1))
        await screen.press()
        assert "[Map]" in screen.text
        await screen.press("[")
        assert "%llvm.amdgcn.module.lds.t = type" in screen.text

    drive(scenario, size=(140, 45))


def test_the_ir_cursor_finds_its_variable_in_the_pane():
    async def scenario(screen):
        await screen.press("0", ":", *f"line {line_with('(3) @seen')}", "enter")
        assert screen.pane.current_row.subject.variable == "seen"
        assert "@seen" in screen.text

    drive(scenario)


def test_a_cpu_module_says_what_to_do_and_still_has_a_use_map():
    program = """
        target triple = "x86_64-unknown-linux-gnu"
        @total = global i32 0
        define i32 @main() { store i32 1, ptr @total ret i32 0 }
    """

    async def scenario(screen):
        assert "Only AMDGPU kernels have LDS" in screen.text
        await screen.press("]")
        assert "● ▸ @total" in screen.text

    drive(scenario, program)


def test_the_console_prints_the_views():
    session = session_on(DEMO)

    def said(line):
        return "\n".join(row.text for row in session.execute(line).rows)

    assert "@edges → call %filter ⇢ @median → @remember" in said("lds")
    assert "the module struct is built around it" in " ".join(said("lds decisions").split())
    assert "○ @median.window" in said("lds uses all median")
    assert "163,840" in said("lds gpus gfx90a gfx950")
    for line, message in [
        ("lds maps", "not one of map"),
        ("lds map 3", "takes no arguments"),
        ("lds-launch 2000", "1 to 1,024"),
        ("lds uses all nobody", "no function @nobody"),
    ]:
        with pytest.raises(InputError, match=message):
            session.execute(line)
