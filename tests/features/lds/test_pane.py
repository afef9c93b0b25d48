import pytest

from irdebug.backend.target import LdsOptions
from irdebug.errors import InputError
from irdebug.session.features import panes

from driving import Screen, asynchronous, session_on, transcript
from support import DEMOS, clang, cli, module

DEMO = (DEMOS / "lds.ll").read_text()
SMALL = (80, 24)
FOR_A_CPU = """
    target triple = "x86_64-unknown-linux-gnu"
    @total = global i32 0
    define i32 @main() { store i32 1, ptr @total ret i32 0 }
"""


def line_with(text):
    return DEMO[: DEMO.index(text)].count("\n") + 1


def pane_of(screen):
    return screen.app.workspace.panes["lds"]


async def click_on(screen, text):
    lines = screen.text("lds").split("\n")
    y = next(y for y, line in enumerate(lines) if text in line)
    corner = pane_of(screen).content_region.offset
    await screen.pilot.click(offset=(corner.x + lines[y].index(text), corner.y + y))
    await screen.settle()


@asynchronous
async def test_the_cause_is_on_the_first_small_screen_and_keys_lead_to_its_lines():
    session = session_on(DEMO)
    async with Screen(session, SMALL) as screen:
        await screen.press("4")
        assert "@edges  67,600 of 65,536 B  ✗ 2,064 over" in screen.text("lds")
        assert "@edges → call %filter ⇢ @median → @remember" in screen.text("lds")
        await screen.press(*"jjjjjj")
        assert session.cursor == line_with("@median.window =")
        path = ["%filter(", "@filters =", "@remember(i32 %pixel)\n", "(3) @median.window"]
        assert session.selection.marked == set(map(line_with, path))
        await screen.press("space")
        assert "Only @edges reaches it" in screen.text("lds")
        await screen.press(*"jjj", "enter")
        assert session.cursor == line_with("%filter(")
        assert screen.app.focused.info.name == "ir"


@asynchronous
async def test_views_strategy_filter_and_folding():
    session = session_on(DEMO)
    async with Screen(session) as screen:
        await screen.press("4", "space")
        assert "▸ @edges" in screen.text("lds") and "@median.window" not in screen.text("lds")
        await screen.press("a")
        assert session.settings[LdsOptions].strategy == "module"
        assert "╳" in screen.text("lds") and "never used here" in screen.text("lds")
        await screen.press("]")
        assert "○ ○ ○ ▸ @ticket" in screen.text("lds")
        await screen.press("backslash", *"seen", "enter")
        assert "@seen" in screen.text("lds") and "@ticket" not in screen.text("lds")
        assert "names with 'seen'" in pane_of(screen).page.title
        await screen.press("backslash", "enter", "L", *"256 20000", "enter")
        assert "256 work-items with 43,012 B + 20,000 B dynamic" in screen.text("lds")
        await click_on(screen, "Map")
        assert "[Map]" in screen.text("lds")
        await screen.press("[")
        assert "%llvm.amdgcn.module.lds.t = type" in screen.text("lds")


@asynchronous
async def test_a_click_on_the_mark_folds_and_the_cursor_stays_with_its_kernel():
    async with Screen(session_on(DEMO)) as screen:
        await screen.press("4")
        await click_on(screen, "@edges  67,600")
        assert "▾ @edges" in screen.text("lds")
        await click_on(screen, "▾ @edges")
        assert "▸ @edges" in screen.text("lds")
        await screen.press("j", "j", "space")  # on the bar of the second kernel
        assert pane_of(screen).current_row.text.startswith("▸ @brightness")


@asynchronous
async def test_the_ir_cursor_finds_its_variable_in_the_pane():
    async with Screen(session_on(DEMO), SMALL) as screen:
        await screen.press("4", "0")
        await screen.command(f"line {line_with('(3) @seen')}")
        assert pane_of(screen).current_row.about.variable == "seen"
        assert "@seen" in screen.text("lds")


@asynchronous
async def test_enter_leaves_the_cursor_on_the_chosen_one_of_the_rows_for_a_line():
    async with Screen(session_on(DEMO)) as screen:
        await screen.press("4")
        await screen.command("lds filter ticket")
        await click_on(screen, "@brightness → @take_ticket")
        await screen.press("k", "enter")
        assert pane_of(screen).current_row.about == ("brightness", "ticket")


@asynchronous
async def test_a_cpu_module_says_what_to_do_and_still_has_a_use_map():
    async with Screen(session_on(FOR_A_CPU), SMALL) as screen:
        await screen.press("4")
        assert "Only AMDGPU kernels have LDS" in screen.text("lds")
        await screen.press("]")
        assert "● ▸ @total" in screen.text("lds")


@asynchronous
async def test_the_view_filter_order_and_folds_end_with_the_program():
    session = session_on(DEMO)
    async with Screen(session) as screen:
        await screen.command("demo lds")
        seen = [screen.text("lds")]
        for line in ["lds fold @edges", "lds sort name", "lds filter sum", "lds uses"]:
            await screen.command(line)
            assert screen.text("lds") not in seen, line
            seen.append(screen.text("lds"))
        await screen.command("demo lds")
        assert screen.text("lds") == seen[0]


def test_the_launch_and_the_roots_last_through_an_edit_but_end_with_the_program():
    session = session_on(DEMO)

    def shown():
        return transcript(session, "pane lds", "view occupancy", "view uses")

    fresh = shown()
    transcript(session, "lds launch 64 512", "lds uses all median")
    session.replace_module(module(DEMO), session.options, ())
    assert "64 work-items with 2,064 B + 512 B dynamic" in shown() and "┌ @median" in shown()
    session.open(module(DEMO), session.settings)
    assert shown() == fresh


@pytest.mark.parametrize(
    ("ir", "applies"),
    [
        (FOR_A_CPU, False),
        ('@text = constant [14 x i8] c" addrspace(3) "', False),
        ('target triple = "amdgcn-amd-amdhsa"', True),
        ("define amdgpu_kernel void @k() { ret void }", True),
        ("@tile = addrspace(3) global i32 poison", True),
    ],
)
def test_the_tab_is_for_modules_for_a_gpu_or_with_lds(ir, applies):
    assert panes()["lds"].applies(session_on(ir)) == applies


@pytest.mark.parametrize("setting", ["triple amdgcn-amd-amdhsa", "cpu gfx942"])
def test_plain_c_has_no_tab_until_the_target_is_a_gpu(setting):
    session = session_on(clang("int main(void) { return 0; }"))
    assert not panes()["lds"].applies(session)
    session.execute(f"set {setting}")
    assert panes()["lds"].applies(session)


def test_the_console_prints_the_views():
    session = session_on(DEMO)
    assert "@edges → call %filter ⇢ @median → @remember" in transcript(session, "lds")
    decisions = " ".join(transcript(session, "lds decisions").split())
    assert "the module struct is built around it" in decisions
    assert "○ @median.window" in transcript(session, "lds uses all median")
    assert "163,840" in transcript(session, "lds gpus gfx90a gfx950")
    assert "@edges  67,588" in transcript(session, "lds strategy table", "lds map")


@pytest.mark.parametrize(
    ("view", "flags"), [("map", []), ("decisions", ["--decisions"]), ("uses", ["--uses"])]
)
def test_a_script_prints_the_rows_of_the_command_line(view, flags, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setattr("irdebug.features.lds.cli.load_input", lambda _: module(DEMO))
    rows = session_on(DEMO).execute(f"lds {view}").rows
    _title, _blank, printed = cli("lds", "-", *flags).stdout.split("\n", 2)
    assert printed.strip() == "\n".join(row.text for row in rows).strip()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("lds maps", "not one of map"),
        ("lds map 3", "takes no arguments"),
        ("lds launch 2000", "1 to 1,024"),
        ("lds launch 64 -1", "not a whole number"),
        ("lds strategy best", "not one of hybrid"),
        ("lds fold", "cursor on a kernel or a variable"),
        ("lds uses all nobody", "no function @nobody"),
        ("lds gpus gfx90", "Did you mean"),
    ],
)
def test_bad_commands(line, message):
    with pytest.raises(InputError, match=message):
        session_on(DEMO).execute(line)
