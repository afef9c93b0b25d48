"""Whether what a kernel has just written to global memory depends on undef."""

from irdebug.interp.access import Access
from irdebug.interp.contents import is_plain
from irdebug.interp.machine import Machine
from irdebug.interp.peek import byte_origin, byte_state
from irdebug.interp.taint import observe
from irdebug.interp.wording import cell_name


def check_result(machine: Machine, written: Access) -> None:
    target, offset, size, _ = written
    if is_plain(target, offset, size):
        return
    places = range(offset, offset + size)
    # A copy that has only some unwritten bytes is most likely of a struct with padding.
    written_places = [at for at in places if byte_state(target, at) != "unwritten"]
    for at in written_places or places:
        origin = byte_origin(machine, target, at)
        # Poison counts if undef led to it: whether a draw overflows is a matter of luck.
        if origin and not origin.root.poison:
            cell = cell_name(machine.layout, target, at)
            observe(machine, origin, f"the result stored to {cell}")
            return
