"""Whether what a kernel has just written to global memory depends on undef."""

from irdebug.interp.access import Access
from irdebug.interp.contents import is_plain
from irdebug.interp.machine import Machine
from irdebug.interp.peek import byte_origin, byte_state
from irdebug.interp.taint import observe
from irdebug.interp.values import Pointer
from irdebug.interp.wording import cell_name
from irdebug.ir.layout import DataLayout
from irdebug.ir.operands import Local
from irdebug.ir.types import ArrayType, StructType, Type, VectorType


def check_result(machine: Machine, written: Access) -> None:
    target, offset, size, _ = written
    if is_plain(target, offset, size):
        return
    places = range(offset, offset + size)
    # A copy that has only some unwritten bytes is most likely of a struct with padding.
    written_places = [at for at in places if byte_state(target, at) != "unwritten"]
    for at in written_places or places:
        if _is_copied_padding(machine, at - offset):
            continue
        origin = byte_origin(machine, target, at)
        # Poison counts if undef led to it: whether a draw overflows is a matter of luck.
        if origin and not origin.root.poison:
            cell = cell_name(machine.layout, target, at)
            observe(machine, origin, f"the result stored to {cell}")
            return


def _is_copied_padding(machine: Machine, byte: int) -> bool:
    """The optimiser copies a small struct as one integer, along with its padding."""
    frame = machine.frames[-1]
    store, code = frame.instruction, frame.code
    stored = store.operands[0] if store.opcode == "store" else None
    load = code.function.definitions.get(stored.name) if isinstance(stored, Local) else None
    if not load or load.opcode != "load":
        return False
    source = frame.registers[code.operand_slots[load.index][0]]
    return isinstance(source, Pointer) and _is_padding(
        machine.layout, source.object.type, source.offset + byte
    )


def _is_padding(layout: DataLayout, type_: Type | None, offset: int) -> bool:
    if isinstance(type_, ArrayType) and (stride := layout.size(type_.element)):
        return _is_padding(layout, type_.element, offset % stride)
    if isinstance(type_, StructType):
        for field, start in zip(type_.fields, layout.struct(type_).offsets, strict=True):
            if start <= offset < start + layout.size(field):
                return _is_padding(layout, field, offset - start)
        return True
    return isinstance(type_, VectorType) and offset >= layout.store_size(type_)
