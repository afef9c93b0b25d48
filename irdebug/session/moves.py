"""Step, next, finish and continue, forwards and backwards. Each returns why it stopped."""

from collections.abc import Callable
from dataclasses import replace

from irdebug.debug.breakpoints import Breakpoint
from irdebug.debug.expressions import find_place
from irdebug.errors import InputError
from irdebug.interp.machine import FOREVER
from irdebug.interp.memory.peek import peek
from irdebug.interp.reports import summary
from irdebug.interp.traps import NO_TRAPS, Traps
from irdebug.interp.values.wording import show
from irdebug.ir.model import Instruction
from irdebug.session.session import Session
from irdebug.session.table import Work

AT_START = "at the start of the run"
_MAX_TOLD_BYTES = 32


def _combined(own: Traps, breakpoints: Traps) -> Traps:
    merged = replace(breakpoints, before=own.before | breakpoints.before, depth=own.depth)
    return NO_TRAPS if merged == NO_TRAPS else merged


def forwards(
    session: Session,
    traps: Traps = NO_TRAPS,
    arrived: Callable[[], bool] = lambda: False,
    limit: int = FOREVER,
) -> Work[str]:
    """Run until `arrived` at one of `traps`, a breakpoint, step `limit` or the end."""
    debugger = session.require_run()
    machine = debugger.machine
    if machine.outcome:
        return f"The run is over ({summary(machine)}). Go back, or restart."
    armed, trapped, findings = None, False, len(machine.findings)
    while not (trapped or machine.outcome) and machine.steps < limit:
        if armed is not session.armed:  # also when a breakpoint is set during the run
            armed = session.armed
            yield from armed.count_hits_so_far()
            all_traps = _combined(traps, armed.traps)
        trapped = debugger.history.advance(limit, all_traps) and bool(armed.firing() or arrived())
        yield None
    if machine.outcome:
        return summary(machine)
    if trapped and (hit := session.armed.firing()):
        debugger.stops.add(machine.steps)
        return _stop_message(session, hit)
    new = list(machine.findings.values())[findings:]
    return f"warning, line {new[-1].line}: {new[-1].message}" if new else ""


def backwards(
    session: Session,
    traps: Traps = NO_TRAPS,
    arrived: Callable[[], bool] = lambda: False,
    floor: int = 0,
) -> Work[str]:
    """Go back until `arrived` at one of `traps`, a breakpoint, or step `floor`."""
    debugger = session.require_run()
    armed = session.armed
    yield from armed.count_hits_so_far()
    traps, found = _combined(traps, armed.traps), None
    if traps is not NO_TRAPS:
        found = yield from debugger.find_last(
            traps, lambda: bool(armed.firing()) or arrived(), floor
        )
    if found is None:
        yield from debugger.go_to(floor)
        return "" if floor else AT_START
    yield from debugger.replay_step(found, traps)
    hit = armed.firing()
    return _stop_message(session, hit) if hit else ""


def _stop_message(session: Session, hit: Breakpoint) -> str:
    """A watchpoint tells the new value, if its name still means the same place here."""
    if not hit.watch:
        return str(hit)
    machine = session.require_run().machine
    try:
        place = find_place(machine, machine.frames[-1] if machine.frames else None, hit.label)
    except InputError:
        return str(hit)
    if (place.object.id, place.offset) != hit.watch[:2] or hit.watch[2] > _MAX_TOLD_BYTES:
        return str(hit)
    return f"{hit}: now {show(place.type, peek(machine, *place), session.radix)}"


def _until_depth(session: Session, depth: int) -> Work[str]:
    machine = session.require_run().machine
    thread = machine.thread.label

    def arrived() -> bool:
        return machine.thread.label == thread and len(machine.frames) <= depth

    return forwards(session, Traps(depth=depth), arrived)


def step_over(session: Session) -> Work[str]:
    machine = session.require_run().machine
    if machine.instruction and machine.instruction.callee:
        return _until_depth(session, len(machine.frames))
    return forwards(session, limit=machine.steps + 1)


def step_out(session: Session) -> Work[str]:
    machine = session.require_run().machine
    return _until_depth(session, len(machine.frames) - session.frame_number - 1)


def step_back_over(session: Session) -> Work[str]:
    debugger = session.require_run()
    machine = debugger.machine
    if machine.steps == 0:
        return AT_START
    depth, thread = max(len(machine.frames), 1), machine.thread.label
    yield from debugger.go_to(machine.steps - 1)
    if machine.thread.label != thread or len(machine.frames) <= depth:
        return ""
    return (yield from backwards(session, floor=max(machine.frames[depth].entered_at - 1, 0)))


def step_back_out(session: Session) -> Work[str]:
    session.require_run()
    frame = session.frame
    return backwards(session, floor=max(frame.entered_at - 1, 0) if frame else 0)


def to_instructions(session: Session, targets: list[Instruction], *, back: bool) -> Work[str]:
    if not targets:
        raise InputError("There is no instruction there.")
    machine = session.require_run().machine
    move = backwards if back else forwards
    return move(session, Traps(frozenset(targets)), lambda: machine.instruction in targets)


def moving(session: Session, move: Work[str]) -> Work[str]:
    """Wraps every move, so that the views follow even one that is interrupted."""
    try:
        return (yield from move)
    finally:
        session.moved()
