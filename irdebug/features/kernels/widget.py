"""The lanes pane: the work-items of a launch, its LDS as it changes, and bank conflicts."""

from dataclasses import replace

from textual import events

from irdebug.debug.runs import launch_target
from irdebug.features.kernels import items as gpu_items
from irdebug.features.kernels import lds as gpu_lds
from irdebug.features.kernels.commands import VIEWS
from irdebug.features.kernels.state import GpuState, launch_of, status
from irdebug.gpu.launch import Launch, as_launch
from irdebug.gpu.lds import APERTURE, offset_of
from irdebug.session.session import Session
from irdebug.session.state import Change
from irdebug.view.rows import Row, Span, prose
from irdebug.widgets.pane import Pane, View, empty

_OLD_TARGET = (
    "This launch keeps the waves and LDS offsets of the old target. Press x for a new one."
)


class GpuPane(Pane):
    NAME = "gpu"
    WIDE = True
    REDRAW_ON = Change.RUN | Change.VIEW | Change.SELECTION | Change.TARGET

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._table = gpu_items.Table()
        self._map: gpu_lds.LiveMap | None = None
        self._drawn = ""  # the view

    @property
    def _state(self) -> GpuState:
        return self.session.state(GpuState)  # a lesson replaces it

    def view(self) -> View:
        if not as_launch(self.session.machine):
            return self._without_launch()
        launch = launch_of(self.session)
        self._table, self._map = gpu_items.Table(), None
        makers = {
            "items": self._items,
            "value": self._value,
            "lds": self._lds,
            "banks": self._banks,
        }
        view = makers[self._state.view](launch)
        if self._drawn != self._state.view:
            self._drawn, view = self._state.view, replace(view, cursor=view.cursor or 0)
        tabs = Row([span for _, tab in self._tabs() for span in (tab, ("  ", ""))])
        notes = [row for note in launch.notes for row in prose(note, "warning")]
        if launch.lds.placement.target != launch_target(self.session.target):
            notes += prose(_OLD_TARGET, "warning")
        header = [tabs, *notes, *view.header]
        return replace(view, title=gpu_items.describe_launch(launch), header=header)

    def _without_launch(self) -> View:
        if any(function.is_kernel for function in self.session.module.defined_functions):
            return empty("No kernel is running. Press x to choose one and launch it.")
        return empty("This module has no GPU kernel. Press D for demos that have one.")

    def _items(self, launch: Launch) -> View:
        gpu_items.add_grid(self._table, launch, self.columns)
        subject = gpu_items.chosen_value(self.session, launch)
        if subject and len(self._table.rows) < self.size.height * 2 // 3:
            self._table.rows += [Row()]
            gpu_items.add_values(self._table, self.session, launch, subject, self.columns)
        return self._table_view(launch)

    def _value(self, launch: Launch) -> View:
        subject = gpu_items.chosen_value(self.session, launch)
        if not subject:
            return empty("Nothing above the cursor has a value yet. Press a to step the wave.")
        gpu_items.add_values(self._table, self.session, launch, subject, self.columns)
        return self._table_view(launch)

    def _table_view(self, launch: Launch) -> View:
        shape, item = launch.shape, launch.shown_item
        lane = f" (wave {shape.wave(item)}, lane {shape.lane(item)}) "
        who = [(f"work-item {shape.item_name(item)}", "strong"), (lane, "dim")]
        header = [Row([*who, (status(launch, item), "")], wrap=True)]
        row = next(index for index, (items, _) in self._table.cells.items() if item in items)
        cursor = row if self.changes & (Change.RUN | Change.VIEW) else None
        return View(self._table.rows, header=header, cursor=cursor)

    def _lds(self, launch: Launch) -> View:
        if not launch.lds.objects:
            return empty("This kernel has no LDS.")
        chosen, last = self._state.cell, launch.activity.last
        latest = last.address - APERTURE if last else None
        self._map = gpu_lds.LiveMap(launch, self.columns, chosen)
        footer = gpu_lds.last_access_rows(launch)
        if (described := latest if chosen is None else chosen) is not None:
            footer.append(gpu_lds.cell_row(launch, described, self.session.radix))
        followed = latest if Change.RUN in self.changes else None
        followed = described if Change.VIEW in self.changes else followed
        cursor = None if followed is None else self._map.row_of(followed)
        return View(self._map.rows, header=[gpu_lds.legend(launch)], footer=footer, cursor=cursor)

    def _banks(self, launch: Launch) -> View:
        header = prose("The worst case of each LDS access so far in this work-group:", "dim")
        return View(self.session.state(gpu_lds.BankSummary).rows(launch), header=header)

    def _tabs(self) -> list[tuple[str, Span]]:
        return [
            (view, (f"[{title}]", "heading") if view == self._state.view else (title, "dim"))
            for view, title in VIEWS.items()
        ]

    def on_click(self, event: events.Click) -> None:
        at, left = event.get_content_offset(self), 0
        for view, (text, _) in self._tabs():
            if at and at.y == 0 and left <= at.x < left + len(text):
                self.issue(f"gpu {view}")
            left += len(text) + 2

    def clicked(self, column: int, times: int) -> None:
        if self._map and times == 1:
            self._choose_cell(self._map.offset_at(self.cursor, column))
        elif self._table.rows and (item := self._table.item_at(self.cursor, column)) is not None:
            self.issue(f"item {item % launch_of(self.session).shape.group_size}")
        else:
            super().clicked(column, times)

    # In the map the arrows move from cell to cell, and in the grid from work-item to work-item.

    def _choose_cell(self, offset: int | None) -> None:
        if offset is not None:
            self.issue(f"cell {offset}")

    def _position(self) -> int:
        """Of the chosen cell within its row."""
        chosen = self._state.cell
        index = self._map.row_of(chosen) if self._map and chosen is not None else None
        if not self._map or chosen is None or index is None:
            return 0
        target, cells = self._map.strips[index]
        return (chosen - offset_of(target) - cells.start) // cells.step

    def _choose_position(self, position: int) -> None:
        assert self._map
        target, cells = self._map.strips[self.cursor]
        if cells:
            self._choose_cell(offset_of(target) + cells[max(min(position, len(cells) - 1), 0)])

    def move_by(self, by: int) -> None:
        super().move_by(by)
        if self._map:
            self._choose_position(self._position())

    def pan(self, by: int) -> None:
        if self._map:
            self._choose_position(self._position() + (1 if by > 0 else -1))
        elif self._table.rows:
            self.issue("item next" if by > 0 else "item previous")
        else:
            super().pan(by)

    def enter(self) -> None:
        chosen = self._state.cell if self._map else None
        if chosen is not None and (
            cell := gpu_lds.cell_expression(launch_of(self.session), chosen)
        ):
            self.issue(f"why {cell}")
        else:
            super().enter()


PANE = GpuPane
