"""Intrinsics on memory: `memset` and `memcpy` of a fixed size, and lifetime markers."""

from irdebug.interp.fast import handlers
from irdebug.interp.fast.exits import Declined, Write
from irdebug.interp.fast.storage import fields
from irdebug.interp.fast.storage.accesses import ask_to_write
from irdebug.interp.fast.variables import Boxed, Int, Ptr
from irdebug.interp.fast.writer import Writer, emits
from irdebug.interp.memory.marks import UNDRAWN
from irdebug.interp.memory.objects import DORMANT, FREED, LIVE, Moment, new_tuple

_LARGEST = 4096


def _size(w: Writer) -> int:
    size = w.take(Int, 2)
    if size.low != size.high or not 0 < size.low <= _LARGEST or w.unit.mode.hooked:
        raise Declined
    return size.low


def _span(w: Writer, at: Ptr, size: int) -> str:
    end = f"{at.offset} + {size}"
    below = not at.inside and f"{at.offset} < 0"
    w.bail_if(below, f"{end} > {at.object}.size", f"{at.object}.state")
    return f"[{at.offset}:{end}]"


def require_copyable(w: Writer, source: Ptr, size: int) -> None:
    """Bail unless copying these bytes can neither fail nor draw."""
    span = _span(w, source, size)
    w.bail_if(f"{UNDRAWN} in ({source.object}._marks or ()){span}")


def _write(w: Writer, to: Ptr, span: str, data: str, size: int) -> None:
    ask_to_write(w, to)
    w.emit(f"{to.object}._data{span} = {data}")
    w.emit(f"if {to.object}._marks is not None: {to.object}._marks{span} = {_filled(w, 0, size)}")
    fields.forget(w, to)
    w.wrote(Write(to.object, to.offset, size))


def _filled(w: Writer, byte: int, size: int) -> str:
    return w.unit.shared_name((byte, size), bytearray([byte]) * size)


@emits("llvm.memset")
def fill(w: Writer) -> None:
    to, byte, size = w.take(Ptr), w.take(Int, 1), _size(w)
    if byte.low != byte.high:
        raise Declined
    _write(w, to, _span(w, to, size), _filled(w, byte.low & 255, size), size)


@emits("llvm.memcpy llvm.memmove")
def copy(w: Writer) -> None:
    to, source, size = w.take(Ptr), w.take(Ptr, 1), _size(w)
    written, read = _span(w, to, size), _span(w, source, size)
    w.record_write()
    marks = f"{source.object}._marks"
    plain = f"({marks} is None or {marks}{read} == {_filled(w, 0, size)})"
    apart = f"({to.object} is not {source.object} or abs({to.offset} - {source.offset}) >= {size})"
    with w.block(f"if {plain} and {apart}"):
        _write(w, to, written, f"{source.object}._data{read}", size)
        w.record_write()
    with w.block("else"):
        handlers.call_model(w, Boxed("vx"))


@emits("llvm.lifetime.start llvm.lifetime.end")
def lifetime(w: Writer) -> None:
    if w.code.operand_slots[w.place.pc][0] not in w.allocas.in_memory:
        raise Declined
    at = w.take(Ptr)
    target = at.object
    w.bail_if(f"{target}.state == {FREED}")
    ask_to_write(w, at)
    if w.unit.emitter_name(w.here).endswith("start"):
        w.emit(f"{target}.state = {LIVE}; {target}.ended = None; {target}.forget_contents()")
    else:
        now = f"{w.step}, {w.name_for(w.here)}"
        ended = f"{w.name_for(new_tuple)}({w.name_for(Moment)}, ({now}))"
        w.emit(f"if {target}.state == {LIVE}: {target}.state = {DORMANT}; {target}.ended = {ended}")
