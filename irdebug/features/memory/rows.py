"""Memory: the list of objects, and one object as typed values or as bytes."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from irdebug.demangle import demangle
from irdebug.features.values.rows import value_spans
from irdebug.interp.machine import Machine
from irdebug.interp.memory.objects import DORMANT, MemoryObject, ObjectKind
from irdebug.interp.memory.peek import byte_state, peek
from irdebug.interp.values import Pointer, plain
from irdebug.interp.values.wording import cell_name, show_pointer
from irdebug.ir.layout import DataLayout
from irdebug.ir.types import I8, ArrayType, OpaqueType, StructType, Type
from irdebug.session.session import Session
from irdebug.text import counted
from irdebug.view.rows import LazyRows, Row, Span

BYTES_PER_ROW = 8
_PREVIEWED = 8
_BYTE_MEANINGS = {"unwritten": "dim", "drawn": "undef", "poison": "poison", "pointer": "global"}


def object_name(found: MemoryObject) -> str:
    readable = demangle(found.name[1:]) if found.name.startswith("@") else ""
    return readable if readable not in ("", found.name[1:]) else found.name


def _was_written(machine: Machine, found: MemoryObject, offset: int, size: int) -> bool:
    last = machine.last_write
    return bool(
        last
        and last.object is found
        and last.offset < offset + size
        and offset < last.offset + last.size
    )


def _marker(written: bool) -> Span:
    return ("•", "changed") if written else (" ", "")


def _actions(found: MemoryObject, offset: int) -> dict[str, str]:
    return dict.fromkeys(["why", "watch"], f"#{found.id}+{offset}")


def object_rows(
    session: Session, objects: Sequence[MemoryObject], *, as_bytes: bool
) -> Sequence[Row]:
    machine = session.require_run().machine
    width = min(max((len(object_name(found)) for found in objects[:200]), default=0), 24)

    def row(index: int) -> Row:
        found = objects[index]
        spans = [
            (
                f"{object_name(found):<{width}} ",
                "global" if found.kind == ObjectKind.GLOBAL else "local",
            ),
            (f"{found.size:>6,} B  ", "dim"),
            *_preview(machine, found, session.radix, as_bytes),
        ]
        allocation, written = (
            found.allocated.instruction,
            _was_written(machine, found, 0, found.size),
        )
        return Row(
            spans,
            [_marker(written)],
            [(f"{found.kind} #{found.id}", "dim")],
            line=allocation.line if allocation else session.module.line_of(found.name[1:]),
            enter=f"memory #{found.id}",
            arguments={"why": f"#{found.id}+0", "watch": f"#{found.id}"},
        )

    return LazyRows(len(objects), row)


def _preview(machine: Machine, found: MemoryObject, radix: str, as_bytes: bool) -> list[Span]:
    if found.state == DORMANT:
        return [("outside its lifetime", "dim")]
    if as_bytes or not has_cells(machine, found):
        return _byte_spans(machine, found, range(min(found.size, _PREVIEWED)))
    assert found.type
    if isinstance(found.type, ArrayType) and found.type.element == I8 and found.is_known_plain:
        text = found.read_bytes(0, 48).removesuffix(b"\0")
        if text and all(32 <= byte < 127 or byte in b"\n\t" for byte in text):
            return [(f'"{text.decode()}{"…" if found.size > 48 else ""}"', "string")]
    total, spans = _cell_count(found.type), []
    for index in range(min(total, _PREVIEWED)):
        offset, type_ = _cell(machine.layout, found.type, index)
        spans += [
            (", " if index else "", "dim"),
            *value_spans(type_, peek(machine, found, offset, type_), radix),
        ]
    return [*spans, (", …", "dim")] if total > _PREVIEWED else spans


def has_cells(machine: Machine, found: MemoryObject) -> bool:
    """Whether the object can be shown as typed values."""
    type_ = found.type
    while isinstance(type_, ArrayType):
        type_ = type_.element
    if not (found.type and found.size) or isinstance(type_, OpaqueType):
        return False
    return machine.layout.size(found.type) <= found.size


@lru_cache(maxsize=1024)
def _cell_count(type_: Type) -> int:
    if isinstance(type_, ArrayType):
        return type_.count * _cell_count(type_.element)
    if isinstance(type_, StructType):
        return sum(map(_cell_count, type_.fields))
    return 0 if isinstance(type_, OpaqueType) else 1


def _cell(layout: DataLayout, type_: Type, index: int) -> tuple[int, Type]:
    """The offset and type of a scalar or vector, counted through nested arrays and structs."""
    offset = 0
    while isinstance(type_, ArrayType | StructType):
        if isinstance(type_, ArrayType):
            element, index = divmod(index, _cell_count(type_.element))
            offset, type_ = offset + element * layout.size(type_.element), type_.element
        else:
            starts = [0, *accumulate(map(_cell_count, type_.fields))]
            member = bisect_right(starts, index) - 1
            index -= starts[member]
            offset, type_ = offset + layout.struct(type_).offsets[member], type_.fields[member]
    return offset, type_


def cell_index(machine: Machine, found: MemoryObject, offset: int) -> int:
    """The row of `cell_rows` that holds the offset."""
    type_ = found.type
    assert type_
    after = bisect_right(
        range(_cell_count(type_)), offset, key=lambda i: _cell(machine.layout, type_, i)[0]
    )
    return max(after - 1, 0)


def _follow(value: object) -> str:
    if isinstance(value, Pointer) and value.object.id >= 0:
        return (
            f"memory #{value.object.id}+{min(max(value.offset, 0), max(value.object.size - 1, 0))}"
        )
    return ""


def cell_rows(session: Session, found: MemoryObject) -> Sequence[Row]:
    machine, whole = session.require_run().machine, found.type
    assert whole
    count, layout = _cell_count(whole), machine.layout
    width = len(cell_name(layout, found, _cell(layout, whole, count - 1)[0])) if count else 0

    def row(index: int) -> Row:
        offset, type_ = _cell(layout, whole, index)
        value, written = (
            peek(machine, found, offset, type_),
            _was_written(machine, found, offset, layout.store_size(type_)),
        )
        spans = [
            (f"{cell_name(layout, found, offset):<{width}}  ", "local"),
            (f"{type_!s:<6}  ", "type"),
        ]
        actions = _actions(found, offset)
        return Row(
            [*spans, *value_spans(type_, value, session.radix)],
            [_marker(written), (f"{offset:>{len(str(found.size))}}  ", "dim")],
            tint="marked-row" if written else "",
            enter=_follow(plain(value)) or f"why {actions['why']}",
            arguments=actions,
        )

    return LazyRows(count, row)


def _byte_spans(machine: Machine, found: MemoryObject, offsets: range) -> list[Span]:
    spans = []
    for at in offsets:
        state = byte_state(found, at)
        text = {"unwritten": " ··", "poison": " !!"}.get(
            state
        ) or f"{'?' if state == 'drawn' else ' '}{found.read_bytes(at, 1).hex()}"
        meaning = _BYTE_MEANINGS.get(state, "value")
        spans.append(
            (text, f"{meaning} underline" if _was_written(machine, found, at, 1) else meaning)
        )
    return spans


def byte_index(offset: int) -> int:
    return offset // BYTES_PER_ROW


def byte_rows(
    session: Session, found: MemoryObject, start: int = 0, end: int | None = None
) -> Sequence[Row]:
    machine, stop = (
        session.require_run().machine,
        min(found.size, found.size if end is None else end),
    )

    def row(index: int) -> Row:
        offsets = range(
            start + index * BYTES_PER_ROW, min(start + (index + 1) * BYTES_PER_ROW, stop)
        )
        pointers = list(found.pointers_overlapping(offsets[0], len(offsets)).values())
        states = [byte_state(found, at) for at in offsets]
        letters = "".join(
            chr(byte) if state == "plain" and 32 <= byte < 127 else "."
            for byte, state in zip(found.read_bytes(offsets[0], len(offsets)), states, strict=True)
        )
        gloss = (" ".join(map(show_pointer, pointers)), "global") if pointers else (letters, "dim")
        odd = next(
            (at for at, s in zip(offsets, states, strict=True) if s not in ("plain", "pointer")),
            offsets[0],
        )
        written, actions = (
            _was_written(machine, found, offsets[0], len(offsets)),
            _actions(found, odd),
        )
        return Row(
            [
                *_byte_spans(machine, found, offsets),
                (" " * (3 * (BYTES_PER_ROW - len(offsets)) + 2), ""),
                gloss,
            ],
            [_marker(written), (f"{offsets[0]:>{len(str(found.size))}} ", "dim")],
            tint="marked-row" if written else "",
            enter=(_follow(pointers[0]) if pointers else "") or f"why {actions['why']}",
            arguments=actions,
        )

    return LazyRows(-(-(stop - start) // BYTES_PER_ROW), row)


def describe(found: MemoryObject) -> str:
    typed = f"{found.type}, " if found.type else ""
    return f"{object_name(found)}: {found.kind} #{found.id}, {typed}{counted(found.size, 'byte')}"
