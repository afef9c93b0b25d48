"""The session seen from the source: its listing, the selected place, and moves by statement."""

import re
from dataclasses import dataclass

from irdebug.debug.breakpoints import Breakpoint
from irdebug.debug.source.files import SourceText
from irdebug.debug.source.listing import Listing, indexed, listing
from irdebug.debug.source.outline import Statement
from irdebug.debug.source.variables import Scope
from irdebug.errors import InputError
from irdebug.interp.traps import Traps
from irdebug.ir.debug_info import Location, SourceFile, debug_info
from irdebug.ir.module import Module
from irdebug.session import moves
from irdebug.session.session import Session
from irdebug.session.table import Work
from irdebug.text import suggestion

NO_DEBUG_INFO = (
    "This IR has no debug information. Open a C file with irdebug prog.c, or give clang -g. "
    "The demo 'statements' has it."
)
SOURCE_LINE = re.compile(r"([^@%\s:][^:]*[.][\w+]+|):(\d{1,9})")


@dataclass(frozen=True)
class Place:
    file: SourceFile
    line: int
    statement: Statement | None


class SourceView:
    """What the user chose in the Source pane. It holds until the selection moves elsewhere."""

    place: Place | None = None
    selection: tuple[Module, int, frozenset[int]] | None = None
    # Whether the foot of the pane shows the lowering, or else the variables.
    lowering_when_chosen = True
    lowering_otherwise = False


def listing_of(session: Session) -> Listing:
    found = listing(session.module, not session.sandboxed)
    if not found.info:
        raise InputError(NO_DEBUG_INFO)
    return found


def indexed_listing(session: Session) -> Work[Listing]:
    listing_of(session)
    return session.ask(indexed, session.module, not session.sandboxed)


def text_of(session: Session, file: SourceFile) -> SourceText:
    if text := listing_of(session).text(file):
        return text
    if session.sandboxed or not session.module.folder:
        raise InputError(f"{file.name} did not come with this program, and no file is read here.")
    raise InputError(f"Cannot find {file.path}. Put a copy beside {session.module.name}.")


def texts_to_save(session: Session) -> dict[str, str]:
    """A file that merely has the name that the IR gives might be anything, so it stays here."""
    found = listing(session.module, not session.sandboxed)
    texts = map(found.text, found.by_line) if found.info else ()
    verified = {text.file.path: text.text for text in texts if text and text.verified}
    return {**session.module.sources, **verified}


def line_to_edit(session: Session) -> int:
    """The cursor's line in the user's own file."""
    if not session.module.compiled:
        return session.cursor
    place = selected_place(session)
    return place.line if place.file.path in session.module.sources else 1


def cursor_location(session: Session) -> Location | None:
    """The source of the instruction under the IR's cursor, or of the nearest one."""
    function = session.function
    if not function:
        return None
    later = (found for found in function.instructions if found.end_line >= session.cursor)
    return listing_of(session).info.nearest(next(later, function.instructions[-1]))


def chosen_place(session: Session) -> Place | None:
    view = session.state(SourceView)
    return (
        view.place if view.selection == (session.module, session.cursor, session.marked) else None
    )


def shows_lowering(session: Session) -> bool:
    view = session.state(SourceView)
    wanted = view.lowering_when_chosen if chosen_place(session) else view.lowering_otherwise
    return wanted or not session.frame


def mark_statement(session: Session) -> None:
    """Mark the instructions of the statement that the run has come to."""
    session.state(SourceView).selection = None
    place, found = selected_place(session), listing_of(session)
    if place.statement and session.frame:
        inside = found.instructions_of(place.file, place.statement)
        own = (i for i in inside if found.statement_of(i) is place.statement)
        function = session.frame.code.function.name
        session.select(session.cursor, [i.line for i in own if i.function == function])


def selected_place(session: Session) -> Place:
    if place := chosen_place(session):
        return place
    found = listing_of(session)
    if location := cursor_location(session):
        return Place(location.file, location.line, found.statement(location))
    assert found.info.main_file
    return Place(found.info.main_file, 1, None)


def names_source_line(session: Session, text: str) -> bool:
    """`f.1:3` may also be a function and a block, and without debug information `:3` is a block."""
    found = SOURCE_LINE.fullmatch(text)
    if not found or found[1] in session.module.functions:
        return False
    return bool(found[1] or debug_info(session.module))


def named_line(session: Session, text: str) -> tuple[SourceFile, int]:
    """`prog.c:12`; or `:12`, in the file on show."""
    found = SOURCE_LINE.fullmatch(text)
    if not found:
        raise InputError(f"'{text}' is not a source line, such as 12 or prog.c:12.")
    current, name = selected_place(session).file, found[1].removeprefix("./")
    files = [current, *listing_of(session).by_line]
    matching = (f for f in files if not name or f"/{f.path}".endswith(f"/{name.lstrip('/')}"))
    if file := next(matching, None):
        return file, int(found[2])
    raise InputError(f"No code here comes from {name}.{suggestion(name, {f.name for f in files})}")


def source_breakpoint(session: Session, text: str) -> Breakpoint:
    return breakpoint_on(listing_of(session), *named_line(session, text))


def breakpoint_on(found: Listing, file: SourceFile, wanted: int) -> Breakpoint:
    """A line with no code stands for the next that has some."""
    for line in sorted({wanted, *found.by_line.get(file, {})}):
        if line >= wanted and (stops := found.stops_on(file, line)):
            lines = tuple(dict.fromkeys(instruction.line for instruction in stops))
            return Breakpoint(0, lines, label=f"{file.name}:{line}")
    raise InputError(f"No code comes from line {wanted} of {file.name}, or from a later one.")


def scope_of(session: Session) -> Scope:
    machine, frame = session.require_run().machine, session.frame
    location = listing_of(session).info.nearest(frame.instruction) if frame else None
    if not (frame and location):
        raise InputError("This function has no debug information.")
    return Scope(machine, frame, location)


def to_statement(session: Session, *, over: bool, back: bool) -> Work[str]:
    """To the start of the next or the last statement. With `over`, not to one inside a call."""
    machine = session.require_run().machine
    found = yield from indexed_listing(session)
    frames = session.frames[: len(session.frames) - session.frame_number]
    if not frames:
        return moves.AT_START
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
    return (yield from (moves.backwards if back else moves.forwards)(session, traps, arrived))
