"""Looking at memory without touching it: nothing is drawn, exposed or reported."""

from irdebug.interp.memory.contents import unwritten_origin
from irdebug.interp.memory.marks import TAINTED, UNDRAWN, UNWRITTEN, pointer_marks
from irdebug.interp.memory.objects import DORMANT, MemoryObject
from irdebug.interp.origins import Origin
from irdebug.interp.state import RunState
from irdebug.interp.values import Drawn, Unwritten, Value
from irdebug.interp.values.bits import Raw, from_raw
from irdebug.interp.values.shapes import member_offsets
from irdebug.ir import ArrayType, PointerType, StructType, Type, VectorType


def byte_state(source: MemoryObject, offset: int) -> str:
    """One of "plain", "pointer", "unwritten", "drawn" and "poison"."""
    mark = source._marks[offset] if source._marks else 0
    if source.state == DORMANT:
        return "poison"
    if mark == TAINTED:
        return "poison" if source._taints[offset].poison else "drawn"
    if mark in (UNWRITTEN, UNDRAWN):
        return "unwritten"
    return "pointer" if mark else "plain"


def byte_origin(machine: RunState, source: MemoryObject, offset: int) -> Origin | None:
    """Why a byte is not plain."""
    mark = source._marks[offset] if source._marks else 0
    if source.state == DORMANT:
        note = f"{source.name} is outside its lifetime"
        return Origin(*(source.ended or source.allocated), source.name, note, None, poison=True)
    if mark in (UNWRITTEN, UNDRAWN):
        return unwritten_origin(machine, source, offset)
    return source._taints[offset].origin if mark == TAINTED else None


def peek(machine: RunState, source: MemoryObject, offset: int, type_: Type) -> Value:
    """What a load would give, with unwritten bytes as drawn ones. The range must be in bounds."""
    layout = machine.layout
    whole_bytes = isinstance(type_, VectorType) and not layout.bits(type_.element) % 8
    if whole_bytes or isinstance(type_, ArrayType | StructType):
        members = member_offsets(layout, type_)
        return tuple([peek(machine, source, offset + at, member) for at, member in members])
    size = layout.store_size(type_)
    marks = source._marks[offset : offset + size] if source._marks else bytes(size)
    if isinstance(type_, PointerType) and marks == pointer_marks(size):
        return source._pointers[offset]
    value = from_raw(layout, type_, _peek_raw(machine, source, offset, size))
    if type(value) is Drawn and set(marks) <= {UNWRITTEN, UNDRAWN}:
        return Unwritten(value.value, value.mask, value.origin)
    return value


def _peek_raw(machine: RunState, source: MemoryObject, offset: int, size: int) -> Raw:
    order = machine.layout.byte_order
    bits = int.from_bytes(source._data[offset : offset + size], order)
    if source.state != DORMANT and not (
        source._marks and any(source._marks[offset : offset + size])
    ):
        return Raw(bits)
    places = range(offset, offset + size)
    states = [byte_state(source, at) for at in places]
    drawn = bytes(0xFF if state in ("drawn", "unwritten") else 0 for state in states)
    poison = bytes(0xFF if state == "poison" else 0 for state in states)
    first = poison.find(0xFF) if any(poison) else drawn.find(0xFF)
    origin = byte_origin(machine, source, offset + first) if first >= 0 else None
    return Raw(bits, int.from_bytes(drawn, order), int.from_bytes(poison, order), origin, origin)
