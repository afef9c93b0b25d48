"""Random keys find no crash, and text from the user stays text."""

import random

import pytest
from textual import events

from irdebug.features.program.demos import all_demos
from irdebug.session.commands import all_commands
from irdebug.session.features import panes
from irdebug.session.session import Session

from driving import Screen, asynchronous, session_on
from support import cli, sweep

MOVEMENT = "up down left right enter enter tab escape pageup pagedown home end".split()
LEFT_OUT = {"quit", "play", "edit", "save", "screenshot"}
SIZES = [(80, 24), (140, 45), (30, 8), (200, 60), (110, 30)]


def key_event(key):
    return events.Key(key, key if len(key) == 1 else None)


@pytest.mark.parametrize("presses", sweep([50, 250], sample=[50]))
@pytest.mark.parametrize("name", [demo.name for demo in all_demos()])
@asynchronous
async def test_random_keys_and_resizes(name, presses):
    generator, session = random.Random(name), Session()
    session.execute(f"demo {name}")
    keys = [key for c in all_commands() if c.name not in LEFT_OUT for key in c.keys if key != "P"]
    keys = sorted(keys) + MOVEMENT * 4 + [*"sssssnS"] * 3
    async with Screen(session) as screen:
        for count in range(presses):
            screen.app.post_message(key_event(generator.choice(keys)))
            if count % 5 == 0:  # some keys meet a busy screen, as a fast typist's do
                await screen.pilot.pause(0)
            if count % 50 == 49:
                await screen.pilot.resize_terminal(*generator.choice(SIZES))
        await screen.pilot.resize_terminal(80, 24)
        await screen.press(*["escape"] * 4)
        assert screen.text().startswith(" irdebug")


NASTY = r"[/][b]\1B[2J"
SHOWN = r"[/][b]\x1b[2J"
HOSTILE = f"""
    ; [/] \x1b]0;title\x07
    @"{NASTY}g" = addrspace(3) global [4 x i8] undef
    @text = constant [11 x i8] c"{NASTY}\\00"
    declare i32 @puts(ptr)
    define i32 @"{NASTY}f"(i32 %"{NASTY}a") {{
    "{NASTY}b":
      %"{NASTY}s" = alloca i32
      %"{NASTY}v" = load i32, ptr %"{NASTY}s"
      store i8 1, ptr addrspace(3) @"{NASTY}g"
      call i32 @puts(ptr @text)
      %"{NASTY}q" = udiv i32 %"{NASTY}v", %"{NASTY}a"
      ret i32 %"{NASTY}q"
    }}
    define amdgpu_kernel void @"{NASTY}k"() {{
      call i32 @"{NASTY}f"(i32 0)
      ret void
    }}
"""


@asynchronous
async def test_markup_and_escapes_are_shown_as_text_in_every_pane():
    session = session_on(HOSTILE, entry="[/][b]\x1b[2Jk")
    async with Screen(session) as screen:
        await screen.press("c")
        assert SHOWN in screen.text("output")
        for keys in [
            *([pane.key] for pane in panes().values() if pane.key and pane.is_tab),
            ["w"],
            ["o"],
            ["x", "up", "enter"],
        ]:
            await screen.press(*keys)
            assert "\x1b" not in screen.text(), keys
            assert "\x07" not in screen.text(), keys
            assert SHOWN in screen.text(), keys
            await screen.press("escape")


@pytest.mark.parametrize(
    "words",
    [
        ["run", "--entry", "[/][b]\x1b[2Jf", "--arg", "0", "--verbose"],
        ["lds"],
        ["sched", "--cpu", "gfx90a"],
        ["cfg"],
    ],
    ids=lambda words: words[0],
)
def test_escapes_are_shown_as_text_in_every_report(words, tmp_path):
    path = tmp_path / "\x1b[1m.ll"
    path.write_text(HOSTILE)
    done = cli(words[0], path, *words[1:])
    # In a pipe, the program's own output is passed on exactly.
    report = done.stderr + ("" if words[0] == "run" else done.stdout)
    assert "\x1b" not in report
    assert "[/][b]" in report
