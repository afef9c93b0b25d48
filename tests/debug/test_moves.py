"""Each move says why it stopped."""

from irdebug.debug import moves
from irdebug.debug.moves import Reason
from irdebug.interp.stops import Kind
from irdebug.work import finish

from driving import session_on

BRANCHES_ON_A_COPY = """
    define i32 @main() {
      %slot = alloca i1
      %drawn = load i1, ptr %slot
      br i1 %drawn, label %end, label %end
    end:
      %one = add i32 0, 1
      ret i32 %one
    }
"""


def test_the_reasons():
    session = session_on(BRANCHES_ON_A_COPY)
    session.execute("break 7")
    debugger = session.debugger
    stops = [finish(moves.step(debugger)) for _ in range(6)]
    assert [stopped.reason for stopped in stops] == [
        *(Reason.ARRIVED, Reason.ARRIVED, Reason.FINDING),
        *(Reason.BREAKPOINT, Reason.END, Reason.OVER),
    ]
    assert (stops[2].finding.kind, stops[3].breakpoint.number) == (Kind.UNDEF_OBSERVED, 1)
    back = [finish(moves.backwards(debugger)).reason for _ in range(2)]
    assert back == [Reason.BREAKPOINT, Reason.START]
