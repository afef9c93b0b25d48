"""Moving by statement."""

from irdebug.debug import moves
from irdebug.debug.moves import Reason, Stopped
from irdebug.interp import Traps
from irdebug.session.kit import Session, Work
from irdebug.session.source_lines import indexed_listing, listing_of, selected_line


def mark_statement(session: Session) -> None:
    """Mark the instructions of the statement that the run has come to."""
    place, found = selected_line(session), listing_of(session)
    if place.statement and session.frame:
        inside = found.instructions_of(place.file, place.statement)
        own = (i for i in inside if found.statement_of(i) is place.statement)
        function = session.frame.code.function.name
        session.select(session.cursor, [i.line for i in own if i.function == function])


def to_statement(session: Session, *, over: bool, back: bool) -> Work[Stopped]:
    """To the start of the next or the last statement. With `over`, not to one inside a call."""
    debugger = session.require_run()
    machine = debugger.machine
    found = yield from indexed_listing(session)
    frames = session.frames[: len(session.frames) - session.selection.frame_number]
    if not frames:
        return Stopped(Reason.START)
    thread, calls = machine.thread.label, {frame.entered_at for frame in frames}
    top, here = frames[-1].entered_at, found.info.nearest(frames[-1].instruction)
    inlined = [place.inlined_at for place in here.outwards()] if here else [None]

    def arrived() -> bool:
        frame = machine.frames[-1] if machine.frames else None
        if not frame or frame.instruction not in found.starts(frame.code.function):
            return False
        place = found.info.location(frame.instruction)
        deeper = frame.entered_at == top and place and place.inlined_at not in inlined
        same_thread = machine.thread.label == thread
        return not over or (same_thread and frame.entered_at in calls and not deeper)

    functions = {f.code.function for f in frames} if over else session.module.defined_functions
    traps = Traps(frozenset().union(*map(found.starts, functions)))
    stopped = yield from (moves.backwards if back else moves.forwards)(debugger, traps, arrived)
    session.moved()  # the next of a series starts from the innermost frame
    return stopped
