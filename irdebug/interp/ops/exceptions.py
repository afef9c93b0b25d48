"""`landingpad` and `resume`. The unwinding between them is in unwinding.py."""

from irdebug.interp import unwinding
from irdebug.interp.machine import Machine
from irdebug.interp.ops.calls import go_on
from irdebug.interp.registry import Handler, Site, instruction
from irdebug.interp.stops import Unsupported
from irdebug.interp.taint import defined_pointer
from irdebug.interp.values import Value
from irdebug.ir import PointerType, StructType


@instruction("landingpad")
def landingpad(site: Site) -> Handler:
    # The unwinder leaves the value after those for the block's phis.
    return lambda machine, *_clauses: machine.frames[-1].incoming[-1]


@instruction("resume")
def resume(site: Site) -> Handler:
    def run(machine: Machine, value: Value) -> None:
        # The selector is not used, so it may be poison.
        handle = defined_pointer(machine, value[0], "the resumed exception")
        go_on(machine, unwinding.resume(machine, handle))

    match site.operand_type():
        case StructType(fields=(PointerType(), *_)):
            return run
    raise Unsupported(f"a resume of type {site.operand_type()}")
