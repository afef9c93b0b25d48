"""The allocas that a function starts with. One that is only loaded and stored lives in locals,
and becomes an object only if the stepper takes over while its frame is alive."""

from typing import NamedTuple

from irdebug.interp.code import Code
from irdebug.interp.fast.variables import Boxed, Variable, variable_for
from irdebug.interp.machine import Machine
from irdebug.interp.memory.objects import DORMANT, STACK, MemoryObject, Moment, new_tuple
from irdebug.interp.memory.space import least_aligned
from irdebug.interp.ops.memory import with_lifetime_markers
from irdebug.ir import ArrayType, Instruction, Type
from irdebug.ir.operands import Bits, GlobalRef

_MOST_ALIGNED = 128


class Alloca(NamedTuple):
    instruction: Instruction
    type: Type
    size: int
    dormant: bool


class Allocas:
    def __init__(self, code: Code, *, in_locals: bool) -> None:
        self.all = _leading(code)
        self.bytes = sum(alloca.size for alloca in self.all)
        self.in_locals = _only_loaded_and_stored(code, self.all) if in_locals else {}
        self.grows = any(map(moves_the_stack, code.instructions[len(self.all) :]))
        self.saved_tops = _saved_tops(code) if self.grows else set()
        self.in_locals = {k: v for k, v in self.in_locals.items() if k not in self.saved_tops}
        parameters = enumerate(code.function.parameters, code.first_parameter)
        self.by_value = [slot for slot, parameter in parameters if parameter.attributes.byval]
        self.in_memory = [k for k in range(len(self.all)) if k not in self.in_locals]
        # Where each lies depends only on the low bits of the top of the stack.
        self.period = 2 * max((alloca.instruction.align for alloca in self.all), default=1)
        self.distances = [self._distances(top) for top in range(self.period)]

    def _distances(self, start: int) -> list[int]:
        """From the top of the stack to each alloca, and then to the new top."""
        distances, top = [], start
        for alloca in self.all:
            base = least_aligned(top, alloca.instruction.align)
            distances.append(base - start)
            top = base + alloca.size + 1
        return [*distances, top - start]

    def create(
        self, machine: Machine, index: int, top: int, first_id: int, called_at: int
    ) -> MemoryObject:
        """As the stepper would have, had it executed the alloca."""
        instruction, type_, size, dormant = self.all[index]
        base = top + self.distances[top % self.period][index]
        created = MemoryObject(first_id + index, STACK, instruction.name, base, size, False)
        created.epoch, created.type = machine.memory.epoch, type_
        created.allocated = new_tuple(Moment, (called_at + index + 1, instruction))
        if dormant:
            created.state = DORMANT
        return created


def moves_the_stack(instruction: Instruction) -> bool:
    named = instruction.callee.name if isinstance(instruction.callee, GlobalRef) else ""
    return instruction.opcode == "alloca" or named.startswith(("llvm.stacksave", "llvm.stackres"))


def _saved_tops(code: Code) -> set[int]:
    """Results of `stacksave`, the allocas that keep them and loads of those. They point at no
    object, so they are held as the stepper holds them."""
    found = {i.index for i in code.instructions if i.callee and i.name and moves_the_stack(i)}
    pairs = list(zip(code.instructions, code.operand_slots, strict=True))
    keepers = {slots[1] for i, slots in pairs if i.opcode == "store" and slots[0] in found}
    keepers &= {i.index for i in code.instructions if i.opcode == "alloca"}
    loads = {i.index for i, slots in pairs if i.opcode == "load" and slots[0] in keepers}
    return found | keepers | loads


def _leading(code: Code) -> list[Alloca]:
    found, marked = [], with_lifetime_markers(code.function)
    for instruction in code.instructions:
        element = instruction.element_type
        if instruction.opcode != "alloca" or not element or instruction.align > _MOST_ALIGNED:
            break
        if not isinstance(count := instruction.operands[0], Bits):
            break
        type_ = element if count.value == 1 else ArrayType(count.value, element)
        size = count.value * code.program.layout.size(element)
        found.append(Alloca(instruction, type_, size, instruction.name in marked))
    return found


def _only_loaded_and_stored(code: Code, allocas: list[Alloca]) -> dict[int, Variable]:
    layout = code.program.layout
    chosen: dict[int, Variable] = {
        index: variable
        for index, alloca in enumerate(allocas)
        if not isinstance(variable := variable_for(alloca.type, f"_{index}"), Boxed)
        and layout.store_size(alloca.type) == alloca.size
    }
    for user, slots in zip(code.instructions, code.operand_slots, strict=True):
        for position, slot in enumerate(slots):
            if slot in chosen and not _is_whole_access(user, position, allocas[slot]):
                del chosen[slot]
    return chosen


def _is_whole_access(user: Instruction, position: int, alloca: Alloca) -> bool:
    if (user.opcode, position) not in (("load", 0), ("store", 1)):
        return False
    type_ = user.operands[0].type if position else user.type
    return type_ == alloca.type and user.align <= alloca.instruction.align
