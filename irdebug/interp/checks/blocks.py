"""Copying and filling blocks of memory, for the intrinsics and for string.h alike."""

from irdebug.interp.checks.access import checked, history
from irdebug.interp.machine import Machine
from irdebug.interp.memory.contents import copy_bytes, fill_tainted
from irdebug.interp.stops import Kind, UndefinedBehavior
from irdebug.interp.values import Tainted, Value
from irdebug.interp.values.bits import to_raw
from irdebug.ir.types import I8
from irdebug.text import counted


def copy(machine: Machine, to: Value, from_: Value, size: int, *, may_overlap: bool) -> None:
    if not size:
        return
    source = checked(machine, from_, size, write=False)
    target = checked(machine, to, size, write=True)
    distance = abs(target.offset - source.offset)
    if target.object is source.object and 0 < distance < size and not may_overlap:
        message = f"a copy of {counted(size, 'byte')} overlaps itself in {target.object.name}"
        raise UndefinedBehavior(Kind.OVERLAPPING_COPY, message, notes=history(target.object))
    copy_bytes(machine, target, source, size)


def fill(machine: Machine, to: Value, byte: Value, size: int) -> None:
    if not size:
        return
    pointer = checked(machine, to, size, write=True)
    if isinstance(byte, Tainted):
        fill_tainted(machine, pointer, size, to_raw(machine.layout, I8, byte))
    else:
        pointer.object.write_bytes(pointer.offset, bytes([byte]) * size)
