"""Whatever a visitor types, the server's limits hold."""

import pytest
from rich.console import Console

from irdebug.app.help import help_table
from irdebug.app.keymap import Keymap
from irdebug.errors import InputError
from irdebug.serve.offer import Offer
from irdebug.serve.visit import screen_size
from irdebug.session.commands import all_commands, completions
from irdebug.themes.builtin import DARK

from driving import transcript
from support import DEMOS, module

LIMITS = {"max_steps": 500, "max_mem": 1 << 20, "max_stack_depth": 20}
GREEDY = """
    define i32 @main() {
      br label %again
    again:
      br label %again
    }
    define void @large() {
      %room = alloca [2000000 x i8]
      ret void
    }
    define void @deep() {
      call void @deep()
      ret void
    }
    define amdgpu_kernel void @kernel() {
      ret void
    }
"""


@pytest.fixture
def session():
    session = Offer({}, LIMITS).new_session()
    session.open(module(GREEDY), session.settings)
    return session


@pytest.mark.parametrize("wanted", [0, 10**12])
@pytest.mark.parametrize(
    ("start", "flag"),
    [
        ("main", "max-steps"),
        ("large", "max-mem"),
        ("deep", "max-stack-depth"),
        ("kernel --grid 1000 --block 64", "max-steps"),
    ],
)
def test_a_limit_cannot_be_raised(session, start, flag, wanted):
    with pytest.raises(InputError, match=f"On this server, {flag} is at most"):
        session.execute(f"set {flag} {wanted}")
    transcript(session, f"start {start} --{flag} {wanted}", "continue")
    assert session.machine.outcome.error.kind == flag


def test_a_limit_can_be_lowered(session):
    transcript(session, "set max-steps 9", "continue")
    assert session.machine.steps == 9


def test_runs_that_other_commands_start_are_limited_too(session):
    assert "500 steps" in transcript(session, "explore")
    assert "500 steps" in transcript(session, "compare main main --max-steps 0")
    for command in ("demo undef", "lesson ssa"):
        session.execute(command)
        assert session.machine.options.max_steps == 500


def test_no_command_opens_or_writes_a_file_that_a_visitor_names(session, tmp_path):
    takes_file = [c.name for c in all_commands() if "FILE" in c.usage]
    assert {"save", "screenshot", "compare file"} <= set(takes_file)
    for name in [*takes_file, "edit", "reload"]:
        with pytest.raises(InputError, match="not allowed here"):
            session.execute(f"{name} {tmp_path / 'out'}")
    for line in (f"demo {DEMOS}/undef", "demo ../demos/undef", f"lesson {DEMOS}/lessons/01-ssa.md"):
        with pytest.raises(InputError, match="There is no"):
            session.execute(line)


def test_nothing_lists_what_a_visitor_cannot_run(session):
    keymap, console = Keymap({}, in_browser=True), Console(width=200)
    with console.capture() as screen:
        console.print(help_table(DARK, keymap, session))
    listed = screen.get() + transcript(session, "help", "help sched", "help compare")
    for command in (c for c in all_commands() if c.reaches_host):
        assert command.summary[:40] not in listed
        assert command.name not in completions(session, command.name[:-1])
        assert keymap.keys_of(command) == []
    keys = {c.name: keymap.keys_of(c) for c in all_commands()}
    assert [keys[n] for n in ("lesson", "theme", "clicker", "quit")] == [["F2"], ["F4"], ["F8"], []]


def test_the_size_of_the_screen_is_bounded():
    assert screen_size("140", 45) == (140, 45)
    assert screen_size(10**6, 10**6) == (500, 200)
    assert screen_size(None, "NaN") == (80, 24)
