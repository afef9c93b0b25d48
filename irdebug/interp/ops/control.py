"""Branches, and instructions that end a block without one."""

from irdebug.interp.code import Jump
from irdebug.interp.machine import Machine
from irdebug.interp.registry import Handler, Site, instruction, raising
from irdebug.interp.stops import Kind, UndefinedBehavior
from irdebug.interp.taint import defined, defined_pointer
from irdebug.interp.values import Drawn, Value
from irdebug.interp.values.wording import show_pointer
from irdebug.ir.operands import Bits


def edges(site: Site) -> list[Jump]:
    here = site.instruction
    code = site.program.code(site.function)
    return [code.edge(here.block, label) for label in here.labels]


@instruction("br")
def br(site: Site) -> Handler:
    targets = edges(site)

    def run(machine: Machine, condition: Value = 1) -> None:
        if type(condition) is not int:
            condition = defined(machine, condition, "the branch condition", Kind.BRANCH_ON_POISON)
        machine.frames[-1].follow(targets[0] if condition else targets[1])

    return run


@instruction("switch")
def switch(site: Site) -> Handler:
    default, *targets = edges(site)
    values = [case.value for case in site.instruction.operands[1:] if isinstance(case, Bits)]
    cases = dict(zip(values, targets, strict=True))

    def run(machine: Machine, value: Value, *_cases: Value) -> None:
        if type(value) is Drawn and all((value.value ^ case) & ~value.mask for case in cases):
            value = value.value  # no draw could match a case
        value = defined(machine, value, "the switch value", Kind.BRANCH_ON_POISON)
        machine.frames[-1].follow(cases.get(value, default))

    return run


@instruction("indirectbr")
def indirectbr(site: Site) -> Handler:
    here = site.instruction
    targets = {
        (here.function, label): edge for label, edge in zip(here.labels, edges(site), strict=True)
    }

    def run(machine: Machine, value: Value) -> None:
        pointer = defined_pointer(machine, value, "the jump address", Kind.BRANCH_ON_POISON)
        block = site.program.blocks.get(pointer.object)
        if block not in targets or pointer.offset:
            message = f"{show_pointer(pointer)} is not one of the blocks that indirectbr lists"
            if block and not pointer.offset:
                listed = ", ".join(f"%{label}" for label in dict.fromkeys(here.labels)) or "none"
                message = f"indirectbr jumps to a block that it does not list (it lists {listed})"
            raise UndefinedBehavior(Kind.INVALID_BRANCH, message)
        machine.frames[-1].follow(targets[block])

    return run


@instruction("unreachable")
def unreachable(site: Site) -> Handler:
    return raising(UndefinedBehavior, Kind.UNREACHABLE, "execution reached unreachable")
