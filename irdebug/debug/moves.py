"""Step, next, finish and continue, forwards and backwards. Each returns why it stopped."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from irdebug.debug.breakpoints import Breakpoint
from irdebug.debug.debugger import Debugger
from irdebug.errors import InputError
from irdebug.interp import FOREVER, Frame, Report
from irdebug.interp.traps import NO_TRAPS, Traps
from irdebug.ir import Instruction
from irdebug.work import Work


class Reason(Enum):
    ARRIVED = auto()  # where the move was meant to go
    FINDING = auto()  # there too, with a new finding on the way
    BREAKPOINT = auto()
    START = auto()
    END = auto()
    OVER = auto()  # the run had ended before the move


@dataclass(frozen=True)
class Stopped:
    reason: Reason = Reason.ARRIVED
    breakpoint: Breakpoint | None = None
    finding: Report | None = None

    @property
    def arrived(self) -> bool:
        """A move that is being repeated goes on only after such a stop."""
        return self.reason is Reason.ARRIVED


def stop_after(debugger: Debugger, findings: int, hit: Breakpoint | None = None) -> Stopped:
    """How a move forwards has ended, if the run had this many findings before it."""
    machine = debugger.machine
    if machine.outcome:
        return Stopped(Reason.END)
    if hit:
        debugger.stops.add(machine.steps)
        return Stopped(Reason.BREAKPOINT, hit)
    new = list(machine.findings.values())[findings:]
    return Stopped(Reason.FINDING, finding=new[-1]) if new else Stopped()


def _combined(own: Traps, breakpoints: Traps) -> Traps:
    before, events = own.before | breakpoints.before, own.events | breakpoints.events
    merged = replace(breakpoints, before=before, events=events, depth=own.depth)
    return NO_TRAPS if merged == NO_TRAPS else merged


def forwards(
    debugger: Debugger,
    traps: Traps = NO_TRAPS,
    arrived: Callable[[], bool] = lambda: False,
    limit: int = FOREVER,
) -> Work[Stopped]:
    """Run until `arrived` at one of `traps`, a breakpoint, step `limit` or the end."""
    machine = debugger.machine
    if machine.outcome:
        return Stopped(Reason.OVER)
    armed, trapped, findings = None, False, len(machine.findings)
    while not (trapped or machine.outcome) and machine.steps < limit:
        if armed is not debugger.armed:  # also when a breakpoint is set during the run
            armed = debugger.armed
            yield from debugger.count_hits_so_far()
            all_traps = _combined(traps, armed.traps)
        trapped = debugger.history.advance(limit, all_traps) and bool(armed.firing() or arrived())
        yield None
    return stop_after(debugger, findings, debugger.armed.firing() if trapped else None)


def backwards(
    debugger: Debugger,
    traps: Traps = NO_TRAPS,
    arrived: Callable[[], bool] = lambda: False,
    floor: int = 0,
) -> Work[Stopped]:
    """Go back until `arrived` at one of `traps`, a breakpoint, or step `floor`."""
    armed = debugger.armed
    yield from debugger.count_hits_so_far()
    traps, found = _combined(traps, armed.traps), None
    if traps is not NO_TRAPS:
        found = yield from debugger.find_last(
            traps, lambda: bool(armed.firing()) or arrived(), floor
        )
    if found is None:
        return (yield from back_to(debugger, floor))
    yield from debugger.replay_step(found, traps)
    hit = armed.firing()
    return Stopped(Reason.BREAKPOINT, hit) if hit else Stopped()


def back_to(debugger: Debugger, step: int) -> Work[Stopped]:
    """Past all breakpoints."""
    yield from debugger.go_to(max(step, 0))
    return Stopped() if debugger.machine.steps else Stopped(Reason.START)


def repeated(move: Callable[[], Work[Stopped]], count: int) -> Work[Stopped]:
    for _ in range(count):
        if not (stopped := (yield from move())).arrived:
            return stopped
    return Stopped()


def step(debugger: Debugger, count: int = 1) -> Work[Stopped]:
    return forwards(debugger, limit=debugger.machine.steps + count)


def until_depth(debugger: Debugger, depth: int) -> Work[Stopped]:
    """Until the current thread has no more than this many frames."""
    machine = debugger.machine
    thread = machine.thread.label

    def arrived() -> bool:
        return machine.thread.label == thread and len(machine.frames) <= depth

    return forwards(debugger, Traps(depth=depth), arrived)


def step_over(debugger: Debugger) -> Work[Stopped]:
    machine = debugger.machine
    if machine.instruction and machine.instruction.callee:
        return until_depth(debugger, len(machine.frames))
    return step(debugger)


def step_back_over(debugger: Debugger) -> Work[Stopped]:
    machine = debugger.machine
    if machine.steps == 0:
        return Stopped(Reason.START)
    depth, thread = max(len(machine.frames), 1), machine.thread.label
    yield from debugger.go_to(machine.steps - 1)
    if machine.thread.label != thread or len(machine.frames) <= depth:
        return Stopped()
    return (yield from step_back_out(debugger, machine.frames[depth]))


def step_back_out(debugger: Debugger, frame: Frame | None) -> Work[Stopped]:
    return backwards(debugger, floor=max(frame.entered_at - 1, 0) if frame else 0)


def to_instructions(debugger: Debugger, targets: list[Instruction], *, back: bool) -> Work[Stopped]:
    if not targets:
        raise InputError("There is no instruction there.")
    move = backwards if back else forwards
    return move(
        debugger, Traps(frozenset(targets)), lambda: debugger.machine.instruction in targets
    )
