"""Where each work-item is, and one value across all of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from string import ascii_lowercase

from irdebug.debug.expressions import local
from irdebug.demangle import demangle
from irdebug.features.kernels.state import GpuState
from irdebug.features.values.rows import held_spans, value_spans
from irdebug.gpu.launch import Launch
from irdebug.gpu.shape import show_sizes
from irdebug.interp.frames import Frame
from irdebug.ir.model import Instruction
from irdebug.ir.module import Function
from irdebug.session.session import Session
from irdebug.text import counted
from irdebug.view.rows import Row, Span, plain_text

_MAX_VALUE_WIDTH = 24
Place = tuple[Instruction, bool]  # and whether it is a barrier that is being waited at
_RETURNED: Span = ("✓", "dim")


@dataclass
class Table:
    """Rows, of which some have a cell for each of a run of work-items."""

    rows: list[Row] = field(default_factory=list)
    cells: dict[int, tuple[range, int]] = field(default_factory=dict)  # the items, and each's width

    def item_at(self, index: int, column: int) -> int | None:
        items, width = self.cells.get(index, (range(0), 1))
        position = (column - len(plain_text(self.rows[index].head))) // width
        return items[position] if 0 <= position < len(items) else None

    def add_items(self, launch: Launch, cell: Callable[[int], Span], width: int, room: int) -> None:
        shape, items = launch.shape, launch.group.items
        margin = len(shape.item_name(items[-1])) + 2
        length = shape.block[0] if shape.block[0] < len(items) else len(items)
        fitting = max((room - margin) // width, 1)
        per_row = length if length <= fitting else min(1 << fitting.bit_length() - 1, 64)
        for line in (items[at : at + length] for at in range(0, len(items), length)):
            for part in (line[at : at + per_row] for at in range(0, length, per_row)):
                self.cells[len(self.rows)] = (part, width)
                self.rows.append(_item_row(launch, part, cell, width, margin))


def _item_row(
    launch: Launch, items: range, cell: Callable[[int], Span], width: int, margin: int
) -> Row:
    spans: list[Span] = []
    for item in items:
        text, meaning = cell(item)
        shown = item == launch.shown_item
        spans += [(" " * (width - len(text)), ""), (text, meaning + " reverse bold" * shown)]
    marker = ("▶", "pc") if launch.shown_item in items else (" ", "")
    head = [marker, (f"{launch.shape.item_name(items[0]):>{margin - 2}} ", "dim")]
    return Row(spans, head, enter=f"item {items[0] - launch.group.items.start}")


def describe_launch(launch: Launch) -> str:
    shape, group = launch.shape, launch.group
    which = f"group {shape.group_name(launch.item)} of {show_sizes(shape.grid)}"
    sizes = f"{show_sizes(shape.block)} work-items in waves of {shape.wave_size}"
    return f"{which}, {sizes}, {counted(group.barriers_passed, 'barrier')} passed"


def _place(launch: Launch, item: int) -> Place | None:
    if arrival := launch.group.waiting.get(item):
        return arrival.path[-1], True
    frames = launch.group.thread(item).frames
    return (frames[-1].instruction, False) if frames else None


def add_grid(table: Table, launch: Launch, columns: int) -> None:
    """A letter for each place, in capitals for a barrier, and below the grid what each means."""
    places = {item: _place(launch, item) for item in launch.group.items}
    glyphs: dict[Place | None, Span] = {}
    in_order = sorted(
        set(filter(None, places.values())), key=lambda p: (p[0].line, p[0].index, p[1])
    )
    for index, place in enumerate(in_order):
        letter = ascii_lowercase[index] if index < len(ascii_lowercase) else "+"
        glyphs[place] = (letter.upper() if place[1] else letter, f"series{index % 6}")
    glyphs[None] = _RETURNED
    width = 2 if min(launch.shape.block[0], 32) * 2 + 10 <= columns else 1
    table.add_items(launch, lambda item: glyphs[places[item]], width, columns)
    table.rows += _legend(launch, glyphs, list(places.values()))


def _legend(
    launch: Launch, glyphs: dict[Place | None, Span], places: list[Place | None]
) -> Iterator[Row]:
    for place, glyph in glyphs.items():
        if place not in places:
            continue
        head = [(" ", ""), glyph, (f" {places.count(place):>4} ", "strong")]
        enter = f"item {places.index(place)}"
        if not place:
            yield Row([("returned", "dim")], head, enter=enter)
            continue
        line, text = place[0].line, launch.module.lines[place[0].line - 1].strip()
        where = f"waiting at the barrier on line {line}" if place[1] else f"at line {line}"
        yield Row(
            [(where, ""), (f"  {text}" * (not place[1]), "dim")], head, line=line, enter=enter
        )


def _frame_in(launch: Launch, item: int, function: Function) -> Frame | None:
    thread = launch.group.thread(item)
    frames = reversed(thread.frames or [frame for frame in [thread.last_frame] if frame])
    return next((frame for frame in frames if frame.code.function is function), None)


def chosen_value(session: Session, launch: Launch) -> tuple[Function, str] | None:
    """The user's, or else the nearest result at or above the cursor that some work-item has."""
    chosen, function = session.state(GpuState).value, session.function
    if chosen and chosen[0].module is session.module:
        return chosen
    if not function:
        return None
    frames = [f for item in launch.group.items if (f := _frame_in(launch, item, function))]
    for found in reversed(function.instructions):
        near = found.name and found.line <= session.cursor
        if near and any(frame.registers[found.index] is not None for frame in frames):
            return function, found.name
    return None


def add_values(
    table: Table, session: Session, launch: Launch, subject: tuple[Function, str], columns: int
) -> None:
    function, name = subject
    shown: dict[int, Span] = {}
    for item in launch.group.items:
        frame = _frame_in(launch, item, function)
        if frame and frame.value_of(name) is not None:
            type_, value = local(frame, name)
            held = held_spans(launch, name, value, session.radix)
            shown[item] = (held or value_spans(type_, value, session.radix))[-1]
    distinct = len({text for text, _ in shown.values()})
    have = f"{counted(distinct, 'value')} in {counted(len(shown), 'work-item')}"
    title = [(name, "heading"), (f" in @{demangle(function.name)}: ", "dim"), (have, "")]
    table.rows.append(Row(title, wrap=True))
    width = min(max((len(text) for text, _ in shown.values()), default=1), _MAX_VALUE_WIDTH)

    def cell(item: int) -> Span:
        text, meaning = shown.get(item, ("·", "dim"))
        return (text if len(text) <= width else f"…{text[1 - width :]}"), meaning

    table.add_items(launch, cell, width + 1, columns)
