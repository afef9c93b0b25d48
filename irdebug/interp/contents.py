"""Reading, writing and copying the bytes of an object, each with its mark.

Bounds are the caller's business (see `access.checked`), and so is `Memory.touch` for writes.
"""

import re
from typing import TYPE_CHECKING

from irdebug.interp.bits import Raw, scalar_from_bits
from irdebug.interp.objects import (
    DORMANT,
    POINTER_HEAD,
    POINTER_TAIL,
    TAINTED,
    UNDRAWN,
    UNWRITTEN,
    ByteTaint,
    MemoryObject,
)
from irdebug.interp.origins import Origin
from irdebug.interp.taint import draw_bits, link, new_poison
from irdebug.interp.values import Pointer, ones
from irdebug.interp.wording import cell_name, show_scalar
from irdebug.ir.types import IntType, Type, VectorType

if TYPE_CHECKING:
    from irdebug.interp.machine import Machine

_REMEMBERED_COPIES = 16
_HEADS = re.compile(bytes([POINTER_HEAD]))
_TAINTS = re.compile(bytes([TAINTED]))
_AS_UNWRITTEN = bytes.maketrans(bytes([UNDRAWN]), bytes([UNWRITTEN]))


def pointer_marks(size: int) -> bytes:
    return bytes([POINTER_HEAD] + [POINTER_TAIL] * (size - 1))


def is_plain(source: MemoryObject, offset: int, size: int) -> bool:
    return source.marks is None or source.marks.count(0, offset, offset + size) == size


def write_bytes(target: MemoryObject, offset: int, data: bytes) -> None:
    target.data[offset : offset + len(data)] = data
    if target.marks is not None:
        target.marks[offset : offset + len(data)] = bytes(len(data))


def write_marks(target: MemoryObject, offset: int, size: int, mark: int) -> None:
    target.ensure_marks()[offset : offset + size] = bytes([mark]) * size


def _shifts(machine: "Machine", offset: int, size: int) -> list[tuple[int, int]]:
    """Each byte's offset, and its place in the integer that the bytes spell."""
    shifts = range(0, 8 * size, 8)
    ordered = shifts if machine.layout.byte_order == "little" else reversed(shifts)
    return list(enumerate(ordered, offset))


def write_raw(machine: "Machine", target: MemoryObject, offset: int, size: int, raw: Raw) -> None:
    write_bytes(target, offset, raw.bits.to_bytes(size, machine.layout.byte_order))
    if not (raw.drawn or raw.poison):
        return
    cell, marks = cell_name(machine.layout, target, offset), target.ensure_marks()
    parent = raw.poison_origin if raw.poison else raw.drawn_origin
    note = f"{parent.name if parent else 'poison'} was stored to {cell}"
    origin = link(machine, parent, note, poison=bool(raw.poison), name=cell)
    for at, shift in _shifts(machine, offset, size):
        drawn, poison = raw.drawn >> shift & 0xFF, raw.poison >> shift & 0xFF
        if drawn or poison:
            marks[at] = TAINTED
            target.taints[at] = ByteTaint(drawn, poison, origin, raw.loose)


def fill_tainted(
    machine: "Machine", target: MemoryObject, offset: int, size: int, byte: Raw
) -> None:
    write_raw(machine, target, offset, 1, byte)
    target.data[offset : offset + size] = target.data[offset : offset + 1] * size
    write_marks(target, offset, size, TAINTED)
    target.taints.update(dict.fromkeys(range(offset, offset + size), target.taints[offset]))


def read_raw(machine: "Machine", source: MemoryObject, offset: int, type_: Type) -> Raw:
    """The bits of a scalar or a packed vector, drawing those that were never written."""
    size, cell = machine.layout.store_size(type_), cell_name(machine.layout, source, offset)
    if source.state == DORMANT:
        dead = new_poison(machine, f"{source.name} was read outside its lifetime")
        return Raw(0, poison=ones(8 * size), poison_origin=dead.origin)
    marks = source.ensure_marks()
    if UNDRAWN in marks[offset : offset + size]:
        _draw_initializer(machine, source, offset, type_)
    _expose_pointers(machine, source, offset, size)
    raw = _stored_bits(machine, source, offset, size, cell)
    places = [(at, shift) for at, shift in _shifts(machine, offset, size) if marks[at] == UNWRITTEN]
    if not places:
        return raw
    mask = sum(0xFF << shift for _, shift in places)
    parent = unwritten_origin(machine, source, places[0][0])
    if machine.options.poison_uninit:
        made = new_poison(machine, f"reading unwritten {cell} gives poison", parent)
        return raw._replace(poison=raw.poison | mask, poison_origin=made.origin)
    drawn_type = _as_scalar(machine, type_)
    bits = raw.bits & ~mask | draw_bits(machine, drawn_type, f"unwritten {cell}") & mask
    shown = show_scalar(
        drawn_type, scalar_from_bits(drawn_type, bits % 2 ** machine.layout.bits(type_))
    )
    origin = link(machine, parent, f"reading unwritten {cell} drew {shown}", poison=False)
    return raw._replace(bits=bits, drawn=raw.drawn | mask, drawn_origin=origin)


def _as_scalar(machine: "Machine", type_: Type) -> Type:
    return IntType(machine.layout.bits(type_)) if isinstance(type_, VectorType) else type_


def _stored_bits(
    machine: "Machine", source: MemoryObject, offset: int, size: int, cell: str
) -> Raw:
    bits = int.from_bytes(source.data[offset : offset + size], machine.layout.byte_order)
    drawn, poison, loose = 0, 0, True
    parents: dict[bool, Origin | None] = {}
    for at, shift in _shifts(machine, offset, size):
        if source.marks and source.marks[at] == TAINTED:
            taint = source.taints[at]
            drawn, poison = drawn | taint.drawn << shift, poison | taint.poison << shift
            loose = loose and taint.loose
            parents.setdefault(bool(taint.poison), taint.origin)
    name = (machine.instruction and machine.instruction.name) or "a value"
    note = f"{name} was loaded from {cell}"
    origins = {kind: link(machine, parent, note, poison=kind) for kind, parent in parents.items()}
    return Raw(
        bits, drawn, poison, origins.get(False) or origins.get(True), origins.get(True), loose
    )


def _draw_initializer(machine: "Machine", source: MemoryObject, offset: int, type_: Type) -> None:
    cell, marks = cell_name(machine.layout, source, offset), source.ensure_marks()
    bits = draw_bits(machine, _as_scalar(machine, type_), f"the undef initializer of {cell}")
    note = f"{cell} is initialised with undef, which was drawn here once and for all"
    origin = link(machine, None, note, poison=False, name=cell)
    machine.memory.touch(source)
    for at, shift in _shifts(machine, offset, machine.layout.store_size(type_)):
        if marks[at] == UNDRAWN:
            source.data[at], marks[at] = bits >> shift & 0xFF, TAINTED
            source.taints[at] = ByteTaint(0xFF, 0, origin, loose=False)


def pointers_overlapping(source: MemoryObject, offset: int, size: int) -> list[tuple[int, Pointer]]:
    """The stored pointers that have a byte in the range, with their offsets."""
    if source.marks is None or not source.pointers:
        return []
    start = offset
    while start and source.marks[start] == POINTER_TAIL:
        start -= 1
    heads = (found.start() for found in _HEADS.finditer(source.marks, start, offset + size))
    return [(head, source.pointers[head]) for head in heads]


def _expose_pointers(machine: "Machine", source: MemoryObject, offset: int, size: int) -> None:
    """Optimised code copies pointers as integers, and they must still work afterwards."""
    for _, pointer in pointers_overlapping(source, offset, size):
        machine.memory.expose(pointer.object)


def unwritten_origin(machine: "Machine", source: MemoryObject, offset: int) -> Origin:
    for covered, origin in reversed(source.unwritten_by):
        if offset in covered:
            return origin
    cell = cell_name(machine.layout, source, offset)
    part = "it" if cell == source.name else cell
    note = f"{source.name} was allocated, and {part} was never written"
    return Origin(*source.allocated, source.name, note, None, poison=False)


def note_unwritten(target: MemoryObject, covered: range, origin: Origin) -> None:
    kept = [entry for entry in target.unwritten_by[-_REMEMBERED_COPIES:] if entry[0] != covered]
    target.unwritten_by = (*kept, (covered, origin))


def copy_bytes(machine: "Machine", to: Pointer, from_: Pointer, size: int) -> None:
    """As memmove: marks, pointers and taints go along, and nothing is drawn."""
    source, start, target = from_.object, from_.offset, to.object
    if source.state == DORMANT and size:
        dead = read_raw(machine, source, start, IntType(8))
        return fill_tainted(machine, target, to.offset, size, dead)
    if source.marks is None or is_plain(source, start, size):
        return write_bytes(target, to.offset, bytes(source.data[start : start + size]))
    while (undrawn := source.marks.find(UNDRAWN, start, start + size)) >= 0 and not source.constant:
        _draw_initializer(machine, source, undrawn, IntType(8 * min(8, start + size - undrawn)))
    marks = source.marks[start : start + size].translate(_AS_UNWRITTEN)
    pointers = _copied_pointers(machine, source, start, size, to.offset - start)
    taints = _copied_taints(machine, to, from_, marks)
    target.data[to.offset : to.offset + size] = source.data[start : start + size]
    target.ensure_marks()[to.offset : to.offset + size] = marks
    target.pointers.update(pointers)
    target.taints.update(taints)
    return _drop_split_pointers(target, to.offset, size)


def _copied_pointers(
    machine: "Machine", source: MemoryObject, start: int, size: int, distance: int
) -> dict[int, Pointer]:
    copied = {}
    for head, pointer in pointers_overlapping(source, start, size):
        if head >= start:
            copied[head + distance] = pointer
        if head < start or head + machine.program.narrowest_pointer_bits // 8 > start + size:
            machine.memory.expose(pointer.object)  # copied in pieces, which may be joined again
    return copied


def _drop_split_pointers(target: MemoryObject, offset: int, size: int) -> None:
    """The tail of one pointer must never join the head of another to look whole."""
    marks = target.ensure_marks()
    for at in (offset, offset + size):
        while at < target.size and marks[at] == POINTER_TAIL:
            marks[at] = 0
            at += 1


def _copied_taints(
    machine: "Machine", to: Pointer, from_: Pointer, marks: bytearray
) -> dict[int, ByteTaint]:
    def copied(parent: Origin | None, at: int, poison: bool) -> Origin:
        old = cell_name(machine.layout, from_.object, from_.offset + at)
        new = cell_name(machine.layout, to.object, to.offset + at)
        return link(machine, parent, f"{old} was copied to {new}", poison=poison, name=new)

    if (first := marks.find(UNWRITTEN)) >= 0:
        origin = copied(unwritten_origin(machine, from_.object, from_.offset + first), first, False)
        note_unwritten(to.object, range(to.offset, to.offset + len(marks)), origin)
    taints, links = {}, dict[Origin | None, Origin]()
    for found in _TAINTS.finditer(marks):
        taint = from_.object.taints[from_.offset + found.start()]
        if taint.origin not in links:
            links[taint.origin] = copied(taint.origin, found.start(), bool(taint.poison))
        taints[to.offset + found.start()] = taint._replace(origin=links[taint.origin])
    return taints
