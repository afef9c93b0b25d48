import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from types import SimpleNamespace

import pytest

import irdebug
from irdebug.errors import Cancelled, InputError
from irdebug.ir.load import load_file, load_text
from irdebug.session import saved
from irdebug.session.parts import ProgramFile
from irdebug.session.session import Session
from irdebug.session.settings import Settings
from irdebug.toolchain import runtimes
from irdebug.toolchain.process import CancelScope

from driving import Screen, asynchronous
from support import cli, cli_json

PROGRAM = """
declare i32 @toy_answer()
define i32 @main() {
  %r = call i32 @toy_answer()
  ret i32 %r
}
"""


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A runtime in two parts, and a program that needs it."""
    toy = SimpleNamespace(builds=0, during_build=lambda: None, cache=tmp_path / "cache", flags=[])
    toy.program, toy.source = tmp_path / "prog.ll", tmp_path / "toy.ll"
    toy.program.write_text(PROGRAM)
    toy.source.write_text("@answer = global i32 42")

    def build(folder, progress):
        toy.builds += 1
        toy.during_build()
        progress(1, 2)
        code = b"""@answer = external global i32
            define i32 @toy_answer() { %r = load i32, ptr @answer ret i32 %r }"""
        return [code, toy.source.read_bytes()]

    def recipe(program):
        return runtimes.Recipe([sys.executable], toy.flags, [toy.source], build)

    monkeypatch.setitem(sys.modules, f"{runtimes.__name__}.toy", SimpleNamespace(recipe=recipe))
    monkeypatch.setattr(runtimes, "RUNTIMES", [runtimes.Runtime("libtoy", "toy", "^toy_", "toy")])
    monkeypatch.setenv("IRDEBUG_CACHE", str(toy.cache))
    return toy


def test_a_runtime_is_built_once_and_says_so(toy):
    first, second = cli("run", toy.program), cli("run", toy.program)
    assert (first.returncode, second.returncode, toy.builds) == (42, 42, 1)
    assert first.stderr.count("Building libtoy") == 1
    assert "Building" not in second.stderr


def test_other_flags_or_source_build_it_again(toy):
    cli("run", toy.program)
    toy.flags = ["-O1"]
    cli("run", toy.program)
    toy.source.write_text("@answer = global i32 7")
    assert (cli("run", toy.program).returncode, toy.builds) == (7, 3)


def test_two_at_once_build_it_once(toy):
    waiter = CancelScope()

    def until_the_other_waits():
        started.set()
        while not waiter.progress.startswith("Waiting"):
            Event().wait(0.01)

    started, toy.during_build = Event(), until_the_other_waits
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(load_file, str(toy.program))
        started.wait()
        second = waiter.run(lambda: load_file(str(toy.program)))
    assert first.result().libraries[0].printed == second.libraries[0].printed
    assert toy.builds == 1


def test_a_cancelled_build_keeps_nothing(toy):
    scope = CancelScope()
    toy.during_build = scope.cancel
    with pytest.raises(Cancelled):
        scope.run(lambda: load_file(str(toy.program)))
    assert [path.suffix for path in (toy.cache / "runtimes").iterdir()] == [".lock"]


def test_the_stop_says_why_a_runtime_is_missing(toy):
    def fail():
        raise InputError("Install toycc.")

    toy.during_build = fail
    error = cli_json("run", toy.program)["error"]
    assert "@toy_answer" in error["message"]
    assert "Install toycc." in error["message"]


def test_a_cache_that_cannot_be_written_is_named(toy):
    toy.cache.write_text("a file is in the way")
    done = cli("run", toy.program)
    assert f"Cannot keep libtoy in {toy.cache}" in done.stderr
    assert "IRDEBUG_CACHE" in done.stderr


def test_a_saved_session_needs_no_cache_and_keeps_only_what_is_reached(toy, tmp_path):
    toy.source.write_text("@answer = global i32 42\n@never_reached = global i32 0")
    cli("script", toy.program, stdin=f"goto 2\nsave {tmp_path}/saved\n".encode())
    shutil.rmtree(toy.cache)
    _, module = saved.read(f"{tmp_path}/saved.irdebug")
    assert module.libraries[0].symbols == ["toy_answer", "answer"]
    done = cli("script", tmp_path / "saved.irdebug", stdin=b"continue\n")
    assert "42" in done.stdout
    assert toy.builds == 1


@pytest.mark.parametrize("damage", [lambda text: text[:-8], lambda text: "AAAA" + text[4:]])
def test_damage_to_a_saved_library_is_noticed(toy, tmp_path, damage):
    path = tmp_path / "saved.irdebug"
    cli("script", toy.program, stdin=f"save {path}\n".encode())
    document = json.loads(path.read_text())
    document["libraries"][0]["packed"] = damage(document["libraries"][0]["packed"])
    path.write_text(json.dumps(document))
    assert "is damaged" in cli("script", path).stderr


def test_only_a_run_builds_a_runtime(toy):
    program = irdebug.load(toy.program)
    assert cli("cfg", toy.program).returncode == 0
    assert toy.builds == 0
    assert program.run()["value"] == 42


def test_reloading_and_the_optimisers_stages_keep_the_runtime(toy):
    assert cli("bisect", toy.program).returncode == 0
    assert "42" in cli("script", toy.program, stdin=b"reload\ncontinue\n").stdout


@asynchronous
async def test_the_screen_shows_a_build_and_escape_cancels_it(toy):
    session = Session()
    reloaded = ProgramFile(str(toy.program), lambda: load_file(str(toy.program)))
    session.open(load_text(PROGRAM), Settings(), reloaded)
    released = Event()
    toy.during_build = released.wait
    async with Screen(session) as screen:
        try:
            await screen.pilot.press("ctrl+r")
            while "Building libtoy" not in screen.text():
                await screen.pilot.pause()
            await screen.pilot.press("escape")
        finally:
            released.set()
        await screen.settle()
        assert "interrupted" in screen.text()
    assert not session.module.libraries
