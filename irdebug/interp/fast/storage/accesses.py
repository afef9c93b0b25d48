"""`load` and `store`."""

import struct

from irdebug.interp.checks.promises import stated_in_metadata
from irdebug.interp.fast import handlers
from irdebug.interp.fast.exits import Bail, Declined, Write
from irdebug.interp.fast.promises import breaches
from irdebug.interp.fast.storage import fields
from irdebug.interp.fast.variables import Boxed, Int, Ptr, Real, Variable
from irdebug.interp.fast.writer import Writer, emits
from irdebug.interp.machine import Machine
from irdebug.interp.memory.marks import POINTER_HEAD, pointer_marks
from irdebug.interp.memory.objects import NOWHERE, MemoryObject
from irdebug.interp.values import NULL, Pointer, Value, ones
from irdebug.ir import PointerType, Type

_INTEGERS = {1: "b", 2: "h", 4: "i", 8: "q"}
_REALS = {4: "f", 8: "d"}


def _codec(w: Writer, letter: str, method: str) -> str:
    order = "<" if w.layout.byte_order == "little" else ">"
    return w.unit.shared_name((letter, method), getattr(struct.Struct(order + letter), method))


def _size(w: Writer, type_: Type, value: Variable) -> int:
    size = w.layout.store_size(type_)
    odd = isinstance(value, Int) and value.bits not in (1, 8 * size)
    if isinstance(value, Boxed) or size not in _INTEGERS or odd:
        raise Declined
    return size


def _unusable(w: Writer, at: Ptr) -> list[str | bool]:
    """No test for the end of the object: Python raises if an access goes past it."""
    align = w.here.align
    return [
        not at.inside and f"{at.offset} < 0",
        align > at.alignment and f"{at.address} & {align - 1}",
        not at.always_live and f"{at.object}.state",
    ]


def _whole_pointer(w: Writer, size: int) -> int:
    return int.from_bytes(pointer_marks(size), w.layout.byte_order)


@emits("load")
def load(w: Writer) -> None:
    result, stated = w.fresh(), stated_in_metadata(w.site)
    if local := w.allocas.in_locals.get(w.code.operand_slots[w.place.pc][0]):
        w.bail_if(*breaches(local, *stated))
        return w.assign(local)
    at, size = w.take(Ptr), _size(w, w.here.type, result)
    scratch = w.fresh("x")
    checks = breaches(scratch, *stated)
    checks += [f"{scratch.parts} != {scratch.parts}"] if isinstance(result, Real) else []
    # If the stepper finds a fault here, the register must still hold what it did before.
    direct = not (checks or w.unit.mode.hooked)
    into = result if direct else scratch
    with fields.unless_remembered(w, at, size, into):
        if isinstance(into, Ptr):
            _read_pointer(w, at, size, into)
        else:
            _read_number(w, at, size, into)
    if direct:
        return w.define(result)
    w.bail_if(*checks)
    if hooks := w.unit.machine.hooks.read:
        w.emit(f"if {handlers.tell_hooks(w, hooks, at, size)}: raise Finish({scratch.boxed})")
    return w.assign(scratch)


def _read_number(w: Writer, at: Ptr, size: int, into: Variable) -> None:
    target, offset = at.object, at.offset
    marks = f"{_codec(w, _INTEGERS[size], 'unpack_from')}({target}._marks, {offset})[0]"
    marked = f"{target}._marks[{offset}]" if size == 1 else marks
    w.bail_if(*_unusable(w, at), f"{target}._marks is not None and {marked}")
    if isinstance(into, Int) and size == 1:
        byte = f"{target}._data[{offset}]"
        w.emit(f"{into.code} = " + (f"{byte} & 1" if into.bits == 1 else f"SIGNED[{byte}]"))
    else:
        letter = (_REALS if isinstance(into, Real) else _INTEGERS)[size]
        w.emit(f"{into.parts}, = {_codec(w, letter, 'unpack_from')}({target}._data, {offset})")


def _read_pointer(w: Writer, at: Ptr, size: int, into: Ptr) -> None:
    target, offset, unpack = at.object, at.offset, _codec(w, _INTEGERS[size], "unpack_from")
    w.bail_if(*_unusable(w, at))
    w.emit(f"x = 0 if {target}._marks is None else {unpack}({target}._marks, {offset})[0]")
    with w.block(f"if x == {_whole_pointer(w, size)}"):
        w.emit(f"x = {target}._pointers[{offset}]")
        w.emit(f"{into.parts} = x.object, x.offset")
    with w.block("else"):
        w.bail_if("x", f"{unpack}({target}._data, {offset})[0]")
        w.emit(f"{into.parts} = NOWHERE, 0")


@emits("store")
def store(w: Writer) -> None:
    value, slot = w.operand(0), w.code.operand_slots[w.place.pc][1]
    if slot in w.allocas.in_locals:
        w.emit(f"{w.allocas.in_locals[slot].parts} = {w.copyable(value).parts}")
        return w.wrote(Write("", "", 0, slot))
    at, size = w.take(Ptr, 1), _size(w, w.here.operands[0].type, value)
    if w.unit.mode.hooked:
        return _hooked_store(w, value, at, size)
    w.bail_if(*_unusable(w, at))
    return _write(w, value, at, size)


def _hooked_store(w: Writer, value: Variable, at: Ptr, size: int) -> None:
    """Hooks see a store before it is made, so nothing may stop it after they have."""
    w.emit(f"x = {value.parts}")
    w.bail_if(*_unusable(w, at), f"{at.offset} + {size} > {at.object}.size")
    ask_to_write(w, at)
    must_stop = handlers.tell_hooks(w, w.unit.machine.hooks.write, at, size)
    _write(w, value, at, size)
    w.emit(f"if {must_stop}: raise Finish(None)")


def ask_to_write(w: Writer, at: Ptr) -> None:
    """Once for each object and entry into generated code, see that history can undo the write."""
    unit, memory = w.unit, w.unit.machine.memory

    def permit(target: MemoryObject) -> None:
        if target.constant or target.id < 0 or target.id in unit.mode.watched:
            raise Bail
        if target.epoch != memory.epoch:
            cached = target._fields
            memory.touch(target)
            target._fields = cached
        target._writable = unit.namespace["PERMIT"]

    name = unit.shared_name("permit", permit)
    w.emit(f"if {at.object}._writable is not PERMIT: {name}({at.object})")


def _write(w: Writer, value: Variable, at: Ptr, size: int) -> None:
    target, offset, pack = at.object, at.offset, _codec(w, _INTEGERS[size], "pack_into")
    ask_to_write(w, at)
    if isinstance(value, Ptr):
        w.emit(f"{_pointer_storer(w, size)}({at.parts}, {value.parts})")
    elif size == 1:
        w.emit(f"{target}._data[{offset}] = {value.parts} & 255")
        w.emit(f"if {target}._marks is not None: {target}._marks[{offset}] = 0")
    else:
        put = _codec(w, _REALS[size], "pack_into") if isinstance(value, Real) else pack
        w.emit(f"{put}({target}._data, {offset}, {value.parts})")
        w.emit(f"if {target}._marks is not None: {pack}({target}._marks, {offset}, 0)")
    fields.remember(w, at, size, value)
    w.wrote(Write(target, offset, size))


def _pointer_storer(w: Writer, size: int) -> str:
    pack = w.unit.namespace[_codec(w, _INTEGERS[size].upper(), "pack_into")]
    whole, mask = _whole_pointer(w, size), ones(8 * size)

    def store_pointer(target: MemoryObject, at: int, pointee: MemoryObject, offset: int) -> None:
        pack(target._data, at, pointee.base + offset & mask)
        if pointee is not NOWHERE:
            pack(target._marks or target._ensure_marks(), at, whole)
            target._pointers[at] = Pointer(pointee, offset)
        elif target._marks is not None:
            pack(target._marks, at, 0)

    return w.unit.shared_name(("store pointer", size), store_pointer)


def clean_content(machine: Machine, source: MemoryObject) -> Value:
    """What a load of the whole alloca gives, or None if that would have any effect."""
    assert source.type
    if isinstance(source.type, PointerType):
        if source._marks and source._marks[0] == POINTER_HEAD:
            return source._pointers[0]
        return NULL if source.is_plain(0, source.size) and not any(source._data) else None
    if not source.is_plain(0, source.size):
        return None
    return machine.program.codec(source.type).read(machine, source, 0)
