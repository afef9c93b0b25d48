"""Moving the lanes of vectors."""

from irdebug.interp.machine import Machine
from irdebug.interp.registry import Handler, Site, instruction
from irdebug.interp.taint import link, new_poison, passed_on
from irdebug.interp.values import Drawn, Poison, Value, ones, plain
from irdebug.interp.values.wording import show_number
from irdebug.ir import Type


def _poison_for(machine: Machine, index: Value, lanes: int) -> Value:
    """What a bad index gives, or None for a good one."""
    if type(index) is Poison:
        return passed_on(machine, index)
    if plain(index) < lanes:
        return None
    reason = f"a vector of {lanes} has no lane {show_number(plain(index))}: that gives poison"
    return new_poison(machine, reason, index.origin if type(index) is Drawn else None)


def _at_index(machine: Machine, type_: Type, lane: Value, index: Value) -> Value:
    """Under another draw of the index, the lane could hold anything."""
    if type(index) is not Drawn or type(lane) is Poison:
        return lane
    origin = link(machine, index.origin, poison=False)
    return Drawn(plain(lane), ones(machine.layout.bits(type_)), origin)


@instruction("extractelement")
def extractelement(site: Site) -> Handler:
    def run(machine: Machine, vector: tuple[Value, ...], index: Value) -> Value:
        return _poison_for(machine, index, len(vector)) or _at_index(
            machine, site.type, passed_on(machine, vector[plain(index)]), index
        )

    return run


@instruction("insertelement")
def insertelement(site: Site) -> Handler:
    def run(machine: Machine, vector: tuple[Value, ...], lane: Value, index: Value) -> Value:
        if poison := _poison_for(machine, index, len(vector)):
            return (poison,) * len(vector)
        lanes = (*vector[: plain(index)], passed_on(machine, lane), *vector[plain(index) + 1 :])
        if type(index) is Drawn:
            return tuple([_at_index(machine, site.type.scalar, each, index) for each in lanes])
        return lanes

    return run


@instruction("shufflevector")
def shufflevector(site: Site) -> Handler:
    def run(machine: Machine, left: Value, right: Value, mask: tuple[Value, ...]) -> Value:
        both = left + right
        return passed_on(machine, tuple([both[i] if type(i) is int else i for i in mask]))

    return run
