"""What is on show belongs to the step that the run is at, or says that it does not."""

import io
import sys
from argparse import Namespace

import pytest

from irdebug.cli import tui
from irdebug.errors import InputError
from irdebug.session.session import Session

from driving import Screen, asynchronous, session_on, transcript

PRINTING = """
    @text = constant [6 x i8] c"a\\0Ab\\0Ac\\0A"
    declare i64 @write(i32, ptr, i64)
    declare i32 @getchar()
    define i32 @main() {
      call i64 @write(i32 1, ptr @text, i64 2)
      call i64 @write(i32 2, ptr getelementptr (i8, ptr @text, i64 2), i64 2)
      call i64 @write(i32 1, ptr getelementptr (i8, ptr @text, i64 4), i64 2)
      %read = call i32 @getchar()
      ret i32 %read
    }
"""
LOOP = """
    define i32 @main() {
    entry:
      %early = add i32 1, 2
      br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %loop ]
      %next = add i32 %i, 1
      %more = icmp ult i32 %next, 100000
      br i1 %more, label %loop, label %done
    done:
      ret i32 0
    }
"""


def test_errors_stand_where_they_were_printed():
    session = session_on(PRINTING)
    assert transcript(session, "continue").startswith("| a\n| b\n| c\n")
    assert transcript(session, "output") == "a\nb\nc"
    session.execute("goto 1")
    assert transcript(session, "output") == "a"
    session.execute("continue")
    assert transcript(session, "output") == "a\nb\nc"


@pytest.mark.parametrize("size", [(80, 24), (140, 45)])
@asynchronous
async def test_the_output_shows_under_a_wide_pane(size):
    async with Screen(session_on(PRINTING), size) as screen:
        await screen.press("8")
        assert "Output" not in screen.text()
        await screen.press("c")
        assert "Output" in screen.text()
        assert screen.text("output").split()[-2:] in (["b", "c"], ["c", "▐"])


@asynchronous
async def test_an_answer_of_another_step_says_so():
    async with Screen(session_on(LOOP)) as screen:
        await screen.press("s")
        await screen.command("why %early")
        assert "Old" not in screen.text()
        await screen.press("s")
        assert "Old, from step 1: Why %early" in screen.text()


@asynchronous
async def test_an_interrupted_search_comes_back(monkeypatch):
    monkeypatch.setattr("irdebug.app.runner._STRETCH", 0)  # so that it pauses at once
    session = session_on(LOOP)
    session.execute("goto 300000")
    async with Screen(session) as screen:
        screen.app.runner.run("why %early")
        assert session.debugger.left_from
        screen.app.runner.stop()
        await screen.settle()
        assert (session.machine.steps, session.layout.answer) == (300000, None)


def test_draws_that_are_yet_to_come_are_marked():
    session = Session()
    transcript(session, "demo undef", "continue")
    assert "later" not in transcript(session, "draws")
    session.execute("goto 0")
    assert "later" in transcript(session, "draws")


def test_an_outcomes_row_leads_to_it_whatever_was_pinned_since():
    session = Session()
    transcript(session, "demo undef", "continue", "pin 1 0")
    assert "Pinned in every run: draw 1" in transcript(session, "explore 8")
    session.execute("unpin 1")
    rows = [row for row in session.execute("explore 16").rows if "prints" in row.text]
    assert len(rows) == 2
    for row in rows:
        transcript(session, "continue", *[f"pin {n} 0" for n in (1, 2, 3)], row.enter, "continue")
        assert not session.options.pins
        assert session.machine.output.decode().strip() in row.text


def test_redirected_input_is_the_programs(monkeypatch):
    def opened(data):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        return tui._with_input(Namespace(files=["p.ll"]), session_on(PRINTING), None)[0]

    assert "returned 65" in transcript(opened(b"A"), "continue")
    with pytest.raises(InputError, match="UTF-8"):
        opened(b"\xff")
