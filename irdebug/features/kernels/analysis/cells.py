"""LDS as cells: the elements of an array, or the bytes of a struct."""

from enum import Enum

from irdebug.debug.expressions import spelled
from irdebug.gpu.launch import Launch
from irdebug.gpu.lds import offset_of
from irdebug.interp import MemoryObject
from irdebug.interp.memory.peek import byte_state
from irdebug.interp.values.wording import cell_name
from irdebug.ir.types import I8, ArrayType, StructType, Type


class CellState(Enum):
    UNWRITTEN = "unwritten"
    PARTLY_WRITTEN = "partly written"
    DATA = "data"
    READ = "read"
    WRITTEN = "written"
    BOTH = "both"
    UNDEF = "undef"


class RecentAccesses:
    """The addresses that were read and written in the latest phase between barriers."""

    def __init__(self, launch: Launch) -> None:
        self._read, self._written = set[int](), set[int]()
        for address, size, write in {(t.address, t.size, t.write) for t in launch.activity.recent}:
            (self._written if write else self._read).update(range(address, address + size))

    def state_of(self, target: MemoryObject, addresses: range) -> CellState:
        states = {byte_state(target, address - target.base) for address in addresses}
        read = not self._read.isdisjoint(addresses)
        if states & {"drawn", "poison"} or (read and states == {"unwritten"}):
            return CellState.UNDEF
        if not self._written.isdisjoint(addresses):
            return CellState.BOTH if read else CellState.WRITTEN
        if read:
            return CellState.READ
        if "unwritten" in states:
            return CellState.PARTLY_WRITTEN if len(states) > 1 else CellState.UNWRITTEN
        return CellState.DATA


def cell_type(target: MemoryObject) -> tuple[Type, int]:
    """And how many cells make a row, if the variable is a matrix; otherwise 0."""
    type_, counts = target.type, list[int]()
    while isinstance(type_, ArrayType):
        counts.append(type_.count)
        type_ = type_.element
    if not type_ or isinstance(type_, StructType):
        return I8, 0
    return type_, counts[-1] if len(counts) > 1 else 0


def cell_size(launch: Launch, target: MemoryObject) -> int:
    return max(launch.layout.size(cell_type(target)[0]), 1)


def cell_at(launch: Launch, offset: int) -> tuple[MemoryObject, int] | None:
    """The variable, and where in it the cell that holds this offset of LDS starts."""
    target = launch.lds.object_at(offset)
    if not target:
        return None
    at = offset - offset_of(target)
    return target, at - at % cell_size(launch, target)


def cell_expression(launch: Launch, target: MemoryObject, at: int) -> str:
    """How the console names a cell."""
    path = cell_name(launch.layout, target, at).removeprefix(target.name)
    return (spelled(target.name) if target.name[0] == "@" else f"#{target.id}") + path
