"""What matters stays readable where room is short."""

import pytest

from irdebug.cli.opening import open_demo
from irdebug.features.program.demos import all_demos

from driving import Screen, asynchronous, session_on

SMALL = (80, 24)
COMMENT = " ".join(f"word{number}" for number in range(40))
COMMENTED = f"""
    ; {COMMENT}
    define i32 @main() {{
      br label %last
    last:                                             ; preds = %0
      ret i32 0
    }}
"""


def on_demo(name, size=SMALL):
    session, opening = open_demo(name)
    return Screen(session, size, opening)


def flowed(text):
    return " ".join(text.split())


@asynchronous
async def test_the_first_demo_says_what_to_press_and_then_shows_the_whole_chain():
    async with on_demo("poison") as screen:
        assert "Press c to run to the fault" in screen.text()
        assert "S steps backwards." in flowed(screen.text())
        await screen.press("c", "w")
        assert "branch condition is poison" in screen.text("answer")
        assert screen.text("answer").count("does not fit signed i32") == 1
        assert screen.app.workspace.foot.size.height == 1


@asynchronous
async def test_the_cause_of_a_long_chain_stays_in_sight():
    links = "\n".join(f"%v{n + 1} = add i8 %v{n}, 1" for n in range(30))
    text = f"define i8 @main() {{\n%v0 = add nuw i8 255, 1\n{links}\nret i8 %v30\n}}"
    async with Screen(session_on(text), SMALL) as screen:
        await screen.command("step 31")
        await screen.command("why %v30")
        assert "%v30 is poison because" in screen.text("answer")
        assert "nuw gives poison" in screen.text("answer")


@asynchronous
async def test_comments_wrap_and_the_lines_below_keep_their_places():
    session = session_on(COMMENTED)
    async with Screen(session) as screen:
        assert COMMENT in flowed(screen.text("ir"))
        assert "last:  ; preds = %0" in screen.text("ir")
        rows = screen.text("ir").splitlines()
        y = next(y for y, row in enumerate(rows) if "ret i32" in row)
        await screen.pilot.click("#ir", offset=(20, y + 1))
        await screen.settle()
        assert "ret i32" in session.module.lines[session.cursor - 1]
        await screen.command("search ord")
        assert "word39" in screen.text("ir")


@asynchronous
async def test_wrapped_comments_do_not_push_the_first_instruction_out_of_sight():
    async with Screen(session_on(f"; {COMMENT * 20}\n{COMMENTED}")) as screen:
        assert "▶" in screen.text("ir")


@pytest.mark.parametrize("size", [SMALL, (110, 30), (140, 45)])
@asynchronous
async def test_every_tab_keeps_its_number_apart_from_its_name(size):
    async with on_demo("undef", size) as screen:
        await screen.press("X")
        tabs = next(row for row in screen.text().splitlines() if "Outcomes" in row)
        assert all(f" {start}" in tabs for start in ("1 V", "2 M", "5 S", "8 P"))


@asynchronous
async def test_explore_shows_both_outcomes_and_enter_starts_one():
    async with on_demo("undef") as screen:
        await screen.press("X")
        assert "heads" in screen.text("explore")
        assert "tails" in screen.text("explore")
        await screen.press("enter")
        assert screen.app.session.options.seed != 0


@asynchronous
async def test_the_picker_tells_the_chosen_entry_in_full():
    async with on_demo("poison") as screen:
        await screen.press("D", *"lds")
        lds = next(demo for demo in all_demos() if demo.name == "lds")
        assert lds.description in flowed(screen.text().replace("│", " "))
        await screen.press(*"zzz")
        assert "Nothing matches." in screen.text()


@asynchronous
async def test_the_fusion_demo_opens_on_its_pair():
    async with on_demo("fusion") as screen:
        assert "fused" in screen.text("sched")
