"""The intrinsic that a landing pad's selector is compared with."""

from irdebug.interp.registry import Handler, Site, intrinsic
from irdebug.interp.unwinding import type_ids


@intrinsic("eh.typeid.for")
def typeid_for(site: Site) -> Handler:
    number = type_ids(site.function)[site.instruction.operands[0]]
    return lambda machine, _type: number
