"""Lessons: the shipped ones play through, and faults in a teacher's own have line numbers."""

import pytest

from irdebug.errors import InputError
from irdebug.session.commands.lessons import open_lesson
from irdebug.session.lessons import Library, player
from irdebug.session.lessons.document import parse_lesson, read_lesson
from irdebug.session.session import Session
from irdebug.session.table import finish

from driving import transcript
from support import ROOT, cli

LESSON = """\
# Doubling

## The program

```llvm program
define i8 @main() {
  %x = add i8 20, 1
  %y = shl i8 %x, 1
  ret i8 %y
}
```

## A question

```irdebug
step
```

```predict
What is `%y`?
do: step
answer: value %y
```

Shown *afterwards*.
"""


def taking(text):
    session = Session()
    finish(open_lesson(session, parse_lesson(text, "x.md")))
    return session


@pytest.mark.parametrize("name", Library().paths)
def test_each_shipped_lesson_plays_through(name):
    lesson = read_lesson(str(Library().find(name)))
    assert len(finish(player.check(lesson))) >= 3


def test_the_answer_comes_from_the_run():
    session = taking(LESSON.replace("20, 1", "30, 1"))
    assert "afterwards" not in transcript(session, "lesson-next")
    assert "✗ Not 42. It is 62.\n\nShown afterwards." in transcript(session, "predict 42")
    assert "✓ Right." in transcript(taking(LESSON), "lesson-next", "predict 0x2a")


def test_a_student_can_explore_and_come_back():
    session = taking(LESSON)
    transcript(
        session, "lesson-next", "break 4", "continue", "demo undef", "radix hex", "lesson-return"
    )
    assert (session.machine.steps, session.breakpoints) == (1, {})
    assert transcript(session, "print %x") == "%x = i8 21"
    assert "✓ Right." in transcript(session, "continue", "predict 42")


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("# Doubling\n", "\n", "x.md:1: a lesson starts with its title"),
        ("shl i8", "shift i8", "x.md:8: expected instruction opcode"),
        ("irdebug\nstep", "irdebug\nstpe", "x.md:16: There is no command 'stpe'"),
        ("answer: value %y\n", "", "x.md:19: a prediction needs"),
        ("value %y", "valeu %y", "x.md:22: An answer cannot be about 'valeu'"),
        ("do: step", "do: restart", "x.md:22: %y has no value yet"),
        (
            "## The program",
            "```lesson-format\n2\n```\n## The program",
            "x.md:3: it has lesson format 2",
        ),
    ],
)
def test_a_fault_has_its_line(old, new, fault):
    with pytest.raises(InputError, match=fault):
        finish(player.check(parse_lesson(LESSON.replace(old, new), "x.md")))


@pytest.mark.parametrize(
    "command", ["save out", "edit", "screenshot out", "theme light", "bind s quit", "lesson ssa"]
)
def test_a_lesson_cannot_reach_the_host(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"x.md:16: .*(not allowed|cannot use)"):
        finish(
            player.check(
                parse_lesson(LESSON.replace("irdebug\nstep", f"irdebug\n{command}"), "x.md")
            )
        )
    assert not list(tmp_path.iterdir())


def test_check_on_the_command_line_with_a_lesson_of_format_1():
    done = cli("learn", "--check", ROOT / "tests/fixtures/format-1.md")
    assert done.returncode == 0
    assert done.stdout.startswith("line 19: What is `%y`? → 42\n")
