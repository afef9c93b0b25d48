"""`memset` and `memcpy` of a fixed size, which is how compilers clear and copy structs."""

from irdebug.interp.fast import fields, handlers
from irdebug.interp.fast.accesses import ask_to_write
from irdebug.interp.fast.exits import Declined, Write
from irdebug.interp.fast.variables import Boxed, Int, Ptr
from irdebug.interp.fast.writer import Writer, emits

_LARGEST = 4096


def _size(w: Writer) -> int:
    size = w.take(Int, 2)
    if size.low != size.high or not 0 < size.low <= _LARGEST or w.unit.mode.observed:
        raise Declined
    return size.low


def _span(w: Writer, at: Ptr, size: int) -> str:
    end = f"{at.offset} + {size}"
    w.bail_if(
        not at.inside and f"{at.offset} < 0", f"{end} > {at.object}.size", f"{at.object}.state"
    )
    return f"[{at.offset}:{end}]"


def _write(w: Writer, to: Ptr, span: str, data: str, size: int) -> None:
    ask_to_write(w, to)
    w.emit(f"{to.object}.data{span} = {data}")
    w.emit(f"if {to.object}.marks is not None: {to.object}.marks{span} = {_filled(w, 0, size)}")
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
    marks = f"{source.object}.marks"
    plain = f"({marks} is None or {marks}{read} == {_filled(w, 0, size)})"
    apart = f"({to.object} is not {source.object} or abs({to.offset} - {source.offset}) >= {size})"
    with w.block(f"if {plain} and {apart}"):
        _write(w, to, written, f"{source.object}.data{read}", size)
        w.record_write()
    with w.block("else"):
        handlers.call_model(w, Boxed("vx"))
