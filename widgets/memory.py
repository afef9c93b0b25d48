"""The memory pane: all live objects, or one of them opened."""

from irdebug.debug.expressions import live_objects
from irdebug.features.memory import rows as memory
from irdebug.interp.machine import Machine
from irdebug.interp.memory.objects import MemoryObject
from irdebug.session.session import Change
from irdebug.view.rows import Row
from irdebug.widgets.pane import Pane, View, empty
from irdebug.widgets.values import nothing_runs

_LEGEND = Row(
    [
        ("·· unwritten  ", "dim"),
        ("? drawn  ", "undef"),
        ("! poison  ", "poison"),
        ("•", "changed"),
        (" last write", "dim"),
    ]
)


class MemoryPane(Pane):
    NAME = "memory"
    _shown: object = None  # what was open at the last drawing

    def view(self) -> View:
        machine, state = self.session.machine, self.session.state(memory.MemoryView)
        if not machine:
            return nothing_runs(self.session)
        showing = (tuple(state.trail), state.as_bytes)
        arrived, self._shown = showing != self._shown, showing
        if not state.trail:
            return self._list(machine)
        id_, offset = state.trail[-1]
        found = next((found for found in live_objects(machine) if found.id == id_), None)
        if not found:
            return empty(
                f"Object #{id_} does not exist at this step. Backspace goes back.", "Memory"
            )
        last = machine.last_write
        if Change.RUN in self.changes and last and last.object is found and not arrived:
            arrived, offset = True, last.offset
        return self._opened(machine, found, offset if arrived else None, as_bytes=state.as_bytes)

    def _list(self, machine: Machine) -> View:
        objects = list(live_objects(machine))
        if not objects:
            return empty("No memory is allocated at this step.", "Memory")
        return View(memory.object_rows(self.session, objects), "Memory: Enter opens an object")

    def _opened(
        self, machine: Machine, found: MemoryObject, offset: int | None, *, as_bytes: bool
    ) -> View:
        if memory.has_cells(machine, found) and not as_bytes:
            rows, cursor = (
                memory.cell_rows(self.session, found),
                memory.cell_index(machine, found, offset or 0),
            )
        else:
            rows, cursor = (
                memory.byte_rows(self.session, found),
                (offset or 0) // memory.BYTES_PER_ROW,
            )
        return View(
            rows,
            memory.describe(found),
            footer=[_LEGEND],
            cursor=None if offset is None else cursor,
        )


PANE = MemoryPane
