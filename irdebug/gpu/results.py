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
    states = [byte_state(target, at) for at in range(offset, offset + size)]
    bad = {"drawn"}
    if machine.options.poison_uninit:
        bad.add("poison")
    if set(states) == {"unwritten"}:  # a copy with only some such bytes is a struct's padding
        bad.add("unwritten")
    first = next((at for at, state in enumerate(states, offset) if state in bad), None)
    if first is not None:
        cell = cell_name(machine.layout, target, first)
        observe(machine, byte_origin(machine, target, first), f"the result stored to {cell}")
