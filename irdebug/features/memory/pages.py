"""The Memory pane: all live objects, or one of them opened."""

from collections.abc import Callable
from functools import partial

from irdebug.debug.expressions import freed_objects, live_objects, reachable_objects
from irdebug.features.memory import rows
from irdebug.features.memory.state import OpenObjects
from irdebug.features.values.pages import nothing_runs
from irdebug.interp.memory.objects import FREED, MemoryObject, Moment, ObjectKind
from irdebug.ir.model import LIBRARY_LINES
from irdebug.ir.places import line_name
from irdebug.session.kit import Session, Viewport, page
from irdebug.view import NothingToShow, Page, Row, prose

_LEGEND = Row(
    [
        ("·· unwritten  ", "dim"),
        ("? drawn  ", "undef"),
        ("! poison  ", "poison"),
        ("•", "changed"),
        (" last write", "dim"),
    ]
)


@page("memory", "typed")
def typed(session: Session, _: Viewport) -> Page:
    return _page(session, as_bytes=False)


@page("memory", "bytes")
def as_bytes(session: Session, _: Viewport) -> Page:
    return _page(session, as_bytes=True)


def _users_objects(session: Session, objects: list[MemoryObject]) -> list[MemoryObject]:
    """What the user's code defined or caused to be allocated, and the selected frame's own."""
    code, program = session.library_code, session.require_run().machine.program
    selected = set(session.frame.allocas if session.frame else ())

    def is_users(found: MemoryObject) -> bool:
        if variable := program.variables.get(found):
            return variable.line < LIBRARY_LINES and variable.name in code.users_globals
        if found.kind == ObjectKind.GLOBAL:  # the C library's own state
            return False
        made_by = found.allocated.instruction
        return found in selected or not (made_by and code.hides(made_by))

    return list(filter(is_users, objects))


def _freed_page(session: Session, found: MemoryObject) -> Page:
    def event(words: str, moment: Moment, step: int) -> Row:
        line = moment.instruction.line if moment.instruction else 0
        where = f" at {line_name(session.module, line)}" if line else ""
        spans = [(words + where, ""), (f"  step {moment.step:,}", "dim")]
        return Row(spans, wrap=True, line=line, enter=f"goto {step}")

    events = [event("allocated", found.allocated, found.allocated.step)]
    if found.ended:
        events.insert(0, event("freed", found.ended, found.ended.step - 1))
    note = prose("Its contents are gone. Enter goes back to when it had them.", "error")
    return Page(events, f"Freed {rows.describe(found)}", header=note, listing=found)


def _page(session: Session, *, as_bytes: bool) -> Page:
    machine, trail = session.machine, session.state(OpenObjects).trail
    if not machine:
        raise nothing_runs(session)
    objects = list(live_objects(machine))
    allocas = session.frame.allocas if session.frame else ()
    objects += dict.fromkeys(freed_objects(machine, allocas))
    if not (objects or trail):
        return Page(title="Memory", header=prose("No memory is allocated at this step.", "dim"))
    if not trail:
        shown_objects = _users_objects(session, objects) if session.hides_library else objects
        listed = rows.object_rows(session, shown_objects, as_bytes=as_bytes)
        left_out = len(objects) - len(shown_objects)
        hint = f"I shows {left_out:,} more, of library code."
        return Page(
            listed, "Memory: Enter opens an object", hints=prose(hint, "dim") if left_out else ()
        )
    id_, offset = trail[-1]
    found = next((found for found in reachable_objects(machine) if found.id == id_), None)
    if not found:
        gone = f"Object #{id_} does not exist at this step. Backspace goes back."
        raise NothingToShow(gone, "Memory")
    if found.state == FREED:
        return _freed_page(session, found)
    last = machine.last_write
    followed = last.offset if last and last.object is found else None
    row_of: Callable[[int], int]
    if rows.has_cells(machine, found) and not as_bytes:
        shown, row_of = rows.cell_rows(session, found), partial(rows.cell_index, machine, found)
    else:
        shown, row_of = rows.byte_rows(session, found), rows.byte_index
    return Page(
        shown,
        rows.describe(found),
        hints=[_LEGEND],
        listing=trail,
        start=row_of(offset),
        cursor=None if followed is None else row_of(followed),
    )
