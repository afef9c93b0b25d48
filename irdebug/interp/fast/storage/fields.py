"""Small heap objects also keep what generated code loaded or stored as ready values.

Following a pointer through an object's bytes, marks and pointers misses the processor's cache a
dozen times. `MemoryObject._fields` is one list with an entry for each byte. A field at offset f has
its kind at f and its parts after that. One of eight bytes also has a tag at f + 4, so that a store
to either half spoils it. `Memory.touch` empties the list.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from irdebug.interp.fast.variables import Ptr, Real, Variable
from irdebug.interp.fast.writer import Writer
from irdebug.interp.memory.space import FIELDS_ALIGNMENT

_SIZES = (4, 8)


def _tag(w: Writer, *kind: object) -> str:
    return w.unit.shared_name(("field", *kind), object())


def _parts(at: Ptr, value: Variable) -> str:
    return ", ".join(f"x[{at.offset} + {k}]" for k in ((1, 2) if isinstance(value, Ptr) else (1,)))


@contextmanager
def unless_remembered(w: Writer, at: Ptr, size: int, into: Variable) -> Iterator[None]:
    """Try the cache first. What is emitted inside the `with` runs only on a miss."""
    align = w.here.align
    if at.size is not None or size not in _SIZES or align > FIELDS_ALIGNMENT:
        yield
        return
    found = ["x is not None", f"x[{at.offset}] is {_tag(w, type(into), size)}"]
    found += [f"x[{at.offset} + 4] is {_tag(w)}"] if size == 8 else []
    found += [f"{at.offset} >= 0"] if not at.inside else []
    found += [f"not {at.offset} & {align - 1}"] if align > size else []
    w.emit(f"x = {at.object}._fields")
    w.emit(f"if {' and '.join(found)}: {into.parts} = {_parts(at, into)}")
    with w.block("else"):
        yield
        if align >= size and not isinstance(into, Real):  # a Real is not yet checked for NaN
            remember(w, at, size, into)


def remember(w: Writer, at: Ptr, size: int, value: Variable) -> None:
    """Cache the value that was just loaded or stored, or else drop what it makes stale."""
    if at.size is not None or w.here.align < size:
        return forget(w, at)
    w.emit(f"x = {at.object}._fields")
    with w.block("if x is not None"):
        if size not in _SIZES:
            return w.emit(f"x[{at.offset} & -4] = None")
        w.emit(
            f"x[{at.offset}] = {_tag(w, type(value), size)}; {_parts(at, value)} = {value.parts}"
        )
        if size == 8:
            w.emit(f"x[{at.offset} + 4] = {_tag(w)}")
    return None


def forget(w: Writer, at: Ptr) -> None:
    if at.size is None:
        target = at.object
        w.emit(f"if {target}._fields is not None: {target}._fields = [None] * {target}.size")
