"""The fast tier stays invisible around exceptions, and stays in use."""

import pytest
from throwing import RUNTIME

from irdebug.interp.traps import Event, Traps

from running import PROGRAMS, compiled
from support import module, sweep
from twins import assert_alike, run_alike, state, twins

INVOKING = f"""{RUNTIME}
define i32 @checked(i32 %i) {{
  %rest = urem i32 %i, PERIOD
  %bad = icmp eq i32 %rest, 7
  br i1 %bad, label %fail, label %fine
fail:
  call void @throw(i32 %i)
  unreachable
fine:
  ret i32 %rest
}}
define i32 @guarded(i32 %i, i32 %passed) personality ptr @__gxx_personality_v0 {{
entry:
  %slot = alloca i32
  store i32 %i, ptr %slot
  %odd = trunc i32 %i to i1
  br i1 %odd, label %try, label %join
try:
  %got = invoke i32 @checked(i32 %i) to label %join unwind label %cleanup
join:
  %result = phi i32 [%got, %try], [1, %entry]
  %also = phi i32 [%passed, %try], [2, %entry]
  ret i32 %result
cleanup:
  %landed = landingpad {{ ptr, i32 }} cleanup
  %kept = load i32, ptr %slot
  resume {{ ptr, i32 }} %landed
}}
define i32 @main() personality ptr @__gxx_personality_v0 {{
entry:
  invoke void @throw(i32 0) to label %never unwind label %first
never:
  unreachable
first:
  %ignored = landingpad {{ ptr, i32 }} catch ptr null
  br label %loop
loop:
  %i = phi i32 [0, %first], [%next, %join]
  %sum = phi i32 [0, %first], [%total, %join]
  %next = add i32 %i, 1
  %passed = PASSED
  %got = invoke i32 @guarded(i32 %i, i32 0) to label %join unwind label %handler
handler:
  %known = phi i32 [%next, %loop]
  %landed = landingpad {{ ptr, i32 }} catch ptr @_ZTIi
  %handle = extractvalue {{ ptr, i32 }} %landed, 0
  %thrown = call ptr @__cxa_begin_catch(ptr %handle)
  %value = load i32, ptr %thrown
  call void @__cxa_end_catch()
  br label %join
join:
  %part = phi i32 [%got, %loop], [%value, %handler]
  %other = phi i32 [%passed, %loop], [%known, %handler]
  %total = add i32 %sum, %part
  %again = icmp ult i32 %next, 600
  br i1 %again, label %loop, label %done
done:
  ret i32 %total
}}"""


def invoking(period, passed="add i32 %i, 3"):
    return module(INVOKING.replace("PERIOD", str(period)).replace("PASSED", passed))


def test_a_loop_of_invokes_that_only_a_handler_leads_to_is_fast():
    fast = run_alike(invoking(400), stride=100_000)
    assert fast.outcome.status == "ok"
    assert fast.tier.steps > 0.98 * fast.steps


@pytest.mark.parametrize("stride", [45, 700])
@pytest.mark.parametrize("passed", ["add i32 %i, 3", "mul nsw i32 %i, 8000000"])
def test_frequent_throws_and_poison_in_the_phis_of_an_invoke(passed, stride):
    fast = run_alike(invoking(10, passed), stride=stride)
    assert (fast.outcome.status, fast.tier.steps > 0) == ("ok", True)


def test_stopping_at_throws_and_catches():
    traps = Traps(events=frozenset([Event.THROW, Event.CATCH]))
    assert run_alike(invoking(50), traps=traps).tier.steps > 0


def test_going_back_into_an_exception_in_flight():
    slow, fast = twins(invoking(50))
    for machine in (slow, fast):
        machine.run(traps=Traps(events=frozenset([Event.CATCH])))
        machine.run(traps=Traps(events=frozenset([Event.THROW])))
    fast.trapped = set()  # a snapshot does not keep why the run paused
    snapshot, before = fast.snapshot(), state(fast)
    fast.run()
    fast.restore(snapshot)
    assert state(fast) == before
    slow.run()
    fast.run()
    assert_alike(slow, fast)


@pytest.mark.parametrize("level", sweep(["-O0", "-O2"], sample=["-O2"]))
@pytest.mark.parametrize("name", ["exceptions.cpp", "jumps.c"])
def test_a_compiled_program(name, level):
    fast = run_alike(compiled(PROGRAMS / name, level), stride=400)
    assert (fast.outcome.status, fast.tier.steps > 0) == ("ok", True)
