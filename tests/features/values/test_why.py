"""`why` leads from a value, a byte or a stop to its cause."""

import re

import pytest

from irdebug.errors import InputError
from irdebug.session.session import Session

from driving import session_on, transcript
from support import DEMOS, cli_json

PROGRAM = """
    @kept = global { i32, i32 } zeroinitializer
    declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

    define i32 @twice(i32 %n) {
      %double = shl i32 %n, 1
      ret i32 %double
    }

    define i32 @main() {
      %pair = alloca { i32, i32 }
      %six = call i32 @twice(i32 3)
      store i32 %six, ptr %pair
      call void @llvm.memcpy.p0.p0.i64(ptr @kept, ptr %pair, i64 8, i1 false)
      %second = getelementptr i32, ptr @kept, i64 1
      %lost = load i32, ptr %second
      %again = load i32, ptr %pair
      %none = sub i32 %again, 6
      %ratio = udiv i32 %lost, %none
      ret i32 %ratio
    }
"""


def why(session, subject=""):
    rows = session.execute(f"why {subject}").rows
    return [re.sub(r"\s+", " ", row.text).strip() for row in rows]


def ended():
    session = session_on(PROGRAM, undef_behavior="zero")
    session.execute("continue")
    return session


def test_unwritten_bytes_are_followed_through_memcpy_to_their_allocation():
    assert why(ended(), "%lost") == [
        "%lost is ? 0",
        "? 15 reading unwritten @kept.1 drew 0 step 8",
        "? 13 %pair.1 was copied to @kept.1 step 6",
        "? 10 %pair was allocated, and %pair.1 was never written step 1",
    ]


def test_a_stop_on_a_clean_value_leads_on_through_its_operands():
    session = ended()
    rows = session.execute("why").rows
    assert "udiv by zero" in rows[0].text
    assert session.execute(rows[-1].enter).title == "Why %none"
    assert why(session, "%none") == [
        "%none is 0",
        "17 %none = sub i32 %again, 6 step 10",
        "16 %again was 6",
    ]


def test_a_loaded_value_leads_to_the_store():
    session = ended()
    assert why(session, "%again")[-3:] == [
        "12 %pair.0 was last written here step 5",
        "11 %six was 6",
        "10 %pair was &%pair",
    ]
    assert (session.machine.steps, session.machine.outcome.status) == (11, "ub")


def test_memory_and_parameters():
    session = ended()
    assert why(session, "@kept.0")[:2] == [
        "@kept.0 is 6",
        "13 @kept.0 was last written here step 6",
    ]
    session.execute("goto 2")
    assert why(session, "%n") == ["%n is 3", "11 %six = call i32 @twice(i32 3) step 2"]


def test_enter_on_the_cause_of_poison_goes_to_its_moment():
    session = session_on((DEMOS / "poison.ll").read_text())
    session.execute("continue")
    cause = session.execute("why").rows[-1]
    session.execute(cause.enter)
    assert "add nsw" in session.module.lines[session.cursor - 1]
    assert transcript(session, "print %sum", "reverse-step", "print %low").splitlines()[::2] == [
        "%sum = i32 ! poison",
        "%low = i32 1050000001",
    ]


def test_the_headless_report_has_the_same_chain():
    origin = cli_json("run", DEMOS / "poison.ll")["error"]["origin"]
    assert [
        link["name"] for link in origin
    ] == "%more %low2 %below %probe %best %mid %half %sum".split()


def test_the_trail_of_an_endless_loop_stays_short_and_keeps_its_cause():
    session = session_on("""
        define void @main() {
        entry:
          %bad = add nuw i8 255, 1
          br label %loop
        loop:
          %x = phi i8 [ %bad, %entry ], [ %y, %loop ]
          %y = add i8 %x, 1
          br label %loop
        }
    """)
    session.execute("goto 3000")
    rows = why(session, "%y")
    assert len(rows) < 100
    assert "255 + 1 does not fit" in rows[-1]


def test_with_nothing_to_explain():
    with pytest.raises(InputError, match="Nothing on this line has a value yet"):
        session_on(PROGRAM).execute("why")


def test_on_a_load_that_is_next_it_asks_about_the_memory():
    session = session_on(PROGRAM)
    session.execute("step 8")
    assert session.machine.instruction.name == "%again"
    assert why(session)[0] == "%pair.0 is 6"
    assert "was last written here" in why(session)[1]


def test_an_alloca_is_explained_without_a_replay(monkeypatch):
    session = session_on(PROGRAM)
    session.execute("step 8")
    monkeypatch.setattr(session.debugger.history, "rewind", None)
    assert why(session, "%pair")[1].endswith("%pair = alloca { i32, i32 } step 1")


def test_a_watchpoint_tells_the_new_value_in_both_directions():
    session = session_on(PROGRAM)
    told = "watchpoint 1 on writes to @kept.0: now 6"
    assert told in transcript(session, "watch @kept.0", "continue")
    assert told in transcript(session, "step 2", "reverse-continue")


def on_demo(name, *lines):
    session = Session()
    transcript(session, f"demo {name}", *lines)
    return session


def test_at_a_throw_it_tells_of_the_throw():
    assert "throws" in why(on_demo("exceptions", "catch throw", "continue"))[0]


def test_at_a_stop_for_a_finding_it_tells_of_the_finding():
    assert "warning" in why(on_demo("kernel_race", "catch finding", "continue"))[0]


def test_after_the_end_it_does_not_say_to_step_on():
    with pytest.raises(InputError, match=r"The run has ended\. ! lists its warnings"):
        why(on_demo("kernel_race", "continue"))
