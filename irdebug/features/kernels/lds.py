"""The live map of LDS, and the bank conflicts of its accesses."""

from collections.abc import Iterator
from itertools import chain, groupby
from typing import NamedTuple

from irdebug.debug.expressions import spelled
from irdebug.features.values.rows import value_spans
from irdebug.gpu import banks
from irdebug.gpu.activity import MAX_LOGGED, Phase
from irdebug.gpu.launch import Launch
from irdebug.gpu.lds import APERTURE, offset_of
from irdebug.gpu.touches import Touch
from irdebug.interp.memory.objects import MemoryObject
from irdebug.interp.memory.peek import byte_state, peek
from irdebug.interp.values.wording import cell_name
from irdebug.ir.types import I8, ArrayType, StructType, Type
from irdebug.text import counted
from irdebug.view.rows import LazyRows, Row, Span, prose

_OFFSET_WIDTH = 7
_BARS = " ▁▂▃▄▅▆▇█"
_GLYPHS: dict[str, Span] = {
    "unwritten": ("·", "dim"),
    "partly written": ("░", "dim"),
    "data": ("▒", "dim"),
    "read": ("r", "read"),
    "written": ("w", "write"),
    "both": ("b", "fusion"),
    "undef": ("?", "undef"),
}


class Strip(NamedTuple):
    """One row of the map: cells of a variable, or with none, its heading."""

    target: MemoryObject
    cells: range  # their offsets in the variable


def _element(target: MemoryObject) -> tuple[Type, int]:
    """The type of one cell of the map, and how many make a row of a matrix, if it is one."""
    type_, counts = target.type, list[int]()
    while isinstance(type_, ArrayType):
        counts.append(type_.count)
        type_ = type_.element
    if not type_ or isinstance(type_, StructType):
        return I8, 0
    return type_, counts[-1] if len(counts) > 1 else 0


class LiveMap:
    """A character for each element, or for each byte of a struct."""

    def __init__(self, launch: Launch, columns: int, chosen: int | None = None) -> None:
        self._launch, self._chosen = launch, chosen
        self.strips = [s for target in launch.lds.objects for s in self._strips(target, columns)]
        self.rows = LazyRows(len(self.strips), lambda index: self._row(self.strips[index]))
        self._read: set[int] = set()
        self._written: set[int] = set()
        for address, size, write in {touch[3:] for touch in launch.activity.recent}:
            (self._written if write else self._read).update(range(address, address + size))

    def _strips(self, target: MemoryObject, columns: int) -> Iterator[Strip]:
        element, per_row = _element(target)
        cells = range(0, target.size, max(self._launch.layout.size(element), 1))
        room = max(columns - _OFFSET_WIDTH, 1)
        if not 8 <= per_row <= room:
            per_row = min(1 << room.bit_length() - 1, 64)
        yield Strip(target, range(0))
        for start in range(0, len(cells), per_row):
            yield Strip(target, cells[start : start + per_row])

    def row_of(self, offset: int) -> int | None:
        for index, (target, cells) in enumerate(self.strips):
            if cells and cells.start <= offset - offset_of(target) < cells.stop:
                return index
        return None

    def offset_at(self, index: int, column: int) -> int | None:
        target, cells = self.strips[index]
        position = column - _OFFSET_WIDTH
        return offset_of(target) + cells[position] if 0 <= position < len(cells) else None

    def _row(self, strip: Strip) -> Row:
        target, cells = strip
        if not cells:
            facts = f"  {target.type}, {counted(target.size, 'byte')} at {offset_of(target)}"
            line = self._launch.module.line_of(target.name[1:]) if target.name[0] == "@" else 0
            return Row([(target.name, "global bold"), (facts, "dim")], line=line)
        glyphs = (self._glyph(target, range(at, min(at + cells.step, target.size))) for at in cells)
        spans = [(text * len(list(same)), meaning) for (text, meaning), same in groupby(glyphs)]
        return Row(spans, [(f"{offset_of(target) + cells.start:>{_OFFSET_WIDTH - 1}} ", "dim")])

    def _glyph(self, target: MemoryObject, cell: range) -> Span:
        addresses = range(target.base + cell.start, target.base + cell.stop)
        states = {byte_state(target, at) for at in cell}
        text, meaning = _GLYPHS[self._state(states, addresses)]
        last = self._launch.activity.last
        if last and last.address < addresses.stop and addresses.start < last.end:
            text, meaning = "W" if last.write else "R", f"{meaning} bold"
        chosen = self._chosen is not None and APERTURE + self._chosen in addresses
        return text, meaning + " reverse" * chosen

    def _state(self, states: set[str], addresses: range) -> str:
        read = not self._read.isdisjoint(addresses)
        if states & {"drawn", "poison"} or (read and states == {"unwritten"}):
            return "undef"
        if not self._written.isdisjoint(addresses):
            return "both" if read else "written"
        if read:
            return "read"
        if "unwritten" in states:
            return "partly written" if len(states) > 1 else "unwritten"
        return "data"


def legend(launch: Launch) -> Row:
    spans: list[Span] = []
    for word, glyph in _GLYPHS.items():
        spans += [glyph, (f"\xa0{word.replace(' ', chr(0xA0))}  ", "dim")] * (glyph[0] != "░")
    activity = launch.activity
    when = "before" if activity.closed and not activity.phase else "since"
    return Row([*spans, (f"{when} the barrier" * bool(activity.closed), "dim")], wrap=True)


def _cell(launch: Launch, offset: int) -> str:
    target = launch.lds.object_at(offset)
    return cell_name(launch.layout, target, offset - offset_of(target)) if target else "LDS"


def cell_expression(launch: Launch, offset: int) -> str:
    """How the console names the cell that holds this offset of LDS; empty in a gap."""
    found = _cell_start(launch, offset)
    if not found:
        return ""
    target, at = found
    path = cell_name(launch.layout, target, at).removeprefix(target.name)
    return (spelled(target.name) if target.name[0] == "@" else f"#{target.id}") + path


def _cell_start(launch: Launch, offset: int) -> tuple[MemoryObject, int] | None:
    """The variable, and where in it the cell that holds this offset of LDS starts."""
    target = launch.lds.object_at(offset)
    if not target:
        return None
    size, at = max(launch.layout.size(_element(target)[0]), 1), offset - offset_of(target)
    return target, at - at % size


def cell_row(launch: Launch, offset: int, radix: str) -> Row:
    """What a cell holds, and who wrote it last."""
    found = _cell_start(launch, offset)
    if not found:
        return Row([(f"No variable is at offset {offset}.", "dim")], wrap=True)
    target, at = found
    element, writer = _element(target)[0], launch.activity.last_writer(APERTURE + offset)
    if at + launch.layout.store_size(element) > target.size:
        element = I8
    spans = [(cell_name(launch.layout, target, at), "global"), (" = ", "")]
    spans += value_spans(element, peek(launch, target, at, element), radix)
    spans.append((f", in bank {offset // banks.BANK_BYTES % banks.BANKS}", "dim"))
    if writer:
        by = f"{launch.shape.label(writer.item)} at line {writer.instruction.line}"
        spans.append((f", last written by {by}, step {writer.step:,}", ""))
    return Row(spans, wrap=True, line=writer.instruction.line if writer else 0)


def last_access_rows(launch: Launch) -> list[Row]:
    last = launch.activity.last
    if not last:
        return prose("This work-group has not touched LDS yet.", "dim")
    glyph = ("W ", "write bold") if last.write else ("R ", "read bold")
    words = f"{launch.shape.label(last.item)} {last.verb} {_cell(launch, last.address - APERTURE)}"
    spans = [glyph, (f"{words} at line {last.instruction.line}", "")]
    if access := banks.wave_access_of(launch.shape, launch.activity.recent, last):
        spans += [(": ", ""), *_verdict(launch, access)]
    return [Row(spans, wrap=True)]


def _verdict(launch: Launch, access: banks.WaveAccess) -> list[Span]:
    first: Touch = access.touches[0]
    lanes, wave = len(access.touches), launch.shape.wave_mates(first.item)
    among = f" in wave {launch.shape.wave(first.item)}"
    among += f", from {lanes} of its {len(wave)} lanes" * (lanes < len(wave))
    if access.ways > 1:
        return [(f"{access.ways}-way bank conflict", "warning bold"), (among, "dim")]
    return [("no bank conflict", "ok"), (among, "dim")]


class BankSummary:
    """Remembers the phases that are over, which are most of the work."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Phase, list[banks.WaveAccess]]] = {}

    def worst(self, launch: Launch) -> list[banks.WaveAccess]:
        def summed(phase: Phase) -> list[banks.WaveAccess]:
            return banks.worst_by_instruction(banks.wave_accesses(launch.shape, phase))

        self._known = {
            id(phase): self._known.get(id(phase)) or (phase, summed(phase))
            for phase in launch.activity.closed
        }
        earlier = chain.from_iterable(accesses for _, accesses in self._known.values())
        return banks.worst_by_instruction([*earlier, *summed(launch.activity.phase)])

    def rows(self, launch: Launch) -> list[Row]:
        rows = [row for access in self.worst(launch) for row in _bank_rows(launch, access)]
        rows = rows or prose("This work-group has not touched LDS yet.", "dim")
        if len(launch.activity.recent) == MAX_LOGGED:
            rows += prose(f"Only the first {MAX_LOGGED:,} accesses after a barrier count.", "dim")
        return [*rows, Row(), *prose(banks.MODEL, "dim")]


def _bank_rows(launch: Launch, access: banks.WaveAccess) -> Iterator[Row]:
    first, line = access.touches[0], access.instruction.line
    target = launch.lds.object_at(first.address - APERTURE)
    what = [(f"{first.verb} ", ""), (target.name if target else "LDS", "global"), (": ", "")]
    yield Row([*what, *_verdict(launch, access)], [(f"{line:>5}  ", "dim")], wrap=True, line=line)
    top = max(access.ways, len(_BARS) - 1)
    bars = "".join(_BARS[-(-load * (len(_BARS) - 1) // top)] for load in access.loads)
    meaning = "warning" if access.ways > 1 else "ok"
    yield Row([("│", "rule"), (bars, meaning), ("│", "rule")], [("banks ", "dim")], line=line)
