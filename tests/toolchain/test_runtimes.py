import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from types import SimpleNamespace

import pytest

from irdebug.errors import Cancelled, InputError
from irdebug.ir.load import load_file
from irdebug.toolchain import runtimes
from irdebug.toolchain.process import CancelScope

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
