"""The released console commands, saved sessions and settings keep working.

The data beside this file was recorded from the first release. Add to it, and change nothing.

A script's first line gives its command line. Each `#> TEXT` is in the reply to the command above.
"""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

import irdebug
from irdebug.session.session import Session

from driving import Screen, asynchronous, transcript
from support import DEMOS, cli

HERE = Path(__file__).parent
SESSIONS = sorted(HERE.glob("sessions/*.irdebug"))
SCRIPTS = sorted([*HERE.glob("console/*.txt"), *HERE.glob("sessions/*.txt")])
NEED_THE_SCREEN = {"theme", "bind", "screenshot", "edit", "sched-features"}


def lines_of(path):
    return [line for line in path.read_text("utf-8").splitlines() if not line.startswith("# ")]


def commands_of(script):
    """Each command, with the texts that its reply must hold."""
    commands = []
    for line in lines_of(script):
        if line.startswith("#> "):
            commands[-1][1].append(line.removeprefix("#> "))
        else:
            commands.append((line, []))
    return commands


def demo(name):
    session = Session()
    session.execute(f"demo {name}")
    return session


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_script_does_what_it_did(script, tmp_path, monkeypatch):
    words = shlex.split(script.read_text("utf-8").partition("\n")[0].removeprefix("# irdebug "))
    shutil.copy((DEMOS if script.parent.name == "console" else script.parent) / words[1], tmp_path)
    if words[1] == "statements.ll":
        shutil.copy(DEMOS / "statements.c", tmp_path)
    monkeypatch.chdir(tmp_path)
    done = cli(*words, script)
    assert (done.returncode, done.stderr) == (0, "")
    replies = re.split(r"^\(irdebug\) .*\n", done.stdout, flags=re.MULTILINE)[1:]
    for (command, texts), reply in zip(commands_of(script), replies, strict=True):
        for text in texts:
            assert text in reply, command


def test_every_name_and_alias_is_tried():
    released = set(" ".join(lines_of(HERE / "console-names.txt")).split())
    tried = {re.split("[ /]", line)[0] for script in SCRIPTS for line, _ in commands_of(script)}
    assert released - tried == NEED_THE_SCREEN


@pytest.mark.parametrize("word", ["quit", "q"])
def test_quit_ends_a_script(word):
    done = cli("script", DEMOS / "poison.ll", stdin=f"{word}\nno-such-command\n".encode())
    assert (done.returncode, done.stderr) == (0, "")


@asynchronous
async def test_the_commands_that_need_the_screen(tmp_path):
    async with Screen(demo("poison"), (100, 24)) as screen:
        await screen.command("theme light")
        assert screen.app.theme == "light"
        await screen.command("bind f10 goto 7")
        await screen.press("f10")
        assert "step 7" in screen.text()
        await screen.command(f"screenshot {tmp_path}/slide")
        await screen.settle()
        assert "<svg" in (tmp_path / "slide.svg").read_text("utf-8")
        await screen.command("demo fusion")
        await screen.command("sched-features")
        assert "arith-cbz-fusion" in screen.text()


def test_edit_asks_for_a_file():
    with pytest.raises(irdebug.InputError, match="nothing to edit"):
        demo("poison").execute("edit")


def holds(new, old):
    """Fields may be added."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("path", SESSIONS, ids=lambda path: path.stem)
def test_a_saved_session_is_saved_again_as_it_was(path, tmp_path):
    done = cli("script", path, stdin=f"save {tmp_path}/again\n".encode())
    assert (done.returncode, done.stderr) == (0, "")
    old, new = (json.loads(file.read_bytes()) for file in (path, tmp_path / "again.irdebug"))
    assert [field for field in old if not holds(new.get(field), old[field])] == []


@asynchronous
async def test_settings_of_format_1(tmp_path):
    shutil.copy(HERE / "settings.json", tmp_path)  # where the fixture `private_settings` looks
    session = demo("poison")
    async with Screen(session, (100, 24)) as screen:
        assert screen.app.theme == "light"
        for key, step in [("ctrl+g", 12), ("f10", 13), ("s", 11)]:
            await screen.press(key)
            assert f"step {step}" in screen.text(), key
        await screen.press("f9")
    assert "znver4" in transcript(session, "set")
