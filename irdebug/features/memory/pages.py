"""The Memory pane: all live objects, or one of them opened."""

from collections.abc import Callable
from functools import partial

from irdebug.debug.expressions import live_objects
from irdebug.features.memory import rows
from irdebug.features.memory.state import OpenObjects
from irdebug.features.values.pages import nothing_runs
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


def _page(session: Session, *, as_bytes: bool) -> Page:
    machine, trail = session.machine, session.state(OpenObjects).trail
    if not machine:
        raise nothing_runs(session)
    objects = list(live_objects(machine))
    if not objects:
        return Page(title="Memory", header=prose("No memory is allocated at this step.", "dim"))
    if not trail:
        listed = rows.object_rows(session, objects, as_bytes=as_bytes)
        return Page(listed, "Memory: Enter opens an object")
    id_, offset = trail[-1]
    found = next((found for found in objects if found.id == id_), None)
    if not found:
        gone = f"Object #{id_} does not exist at this step. Backspace goes back."
        raise NothingToShow(gone, "Memory")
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
