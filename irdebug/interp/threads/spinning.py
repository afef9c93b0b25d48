"""Noticing a thread that spins, so that it gives way long before its turn is over.

It spins if it keeps finding the same value in an atomic, a volatile or a lock, and meanwhile
writes only to its own stack. A wrong guess merely changes the schedule.
"""

from irdebug.interp.machine import Machine
from irdebug.interp.memory.objects import STACK, MemoryObject
from irdebug.interp.threads.process import as_process
from irdebug.ir import Instruction
from irdebug.ir.instructions import ORDERINGS

_POLLS = 32
_POLLING = ORDERINGS | {"volatile"}


def poll(machine: Machine, target: MemoryObject, offset: int, value: object = None) -> None:
    if not (process := as_process(machine)) or process.running == 1:
        return
    before, count = process.polls.get((target, offset), (value, 0))
    if before != value:
        process.polls, count = {}, 0
    process.polls[target, offset] = (value, count + 1)
    if count == _POLLS:
        process.give_way(machine)


def hear(
    machine: Machine, instruction: Instruction, target: MemoryObject, offset: int, size: int
) -> None:
    """Of an access that other threads could see, before it is made."""
    if instruction.opcode != "store":
        if not _POLLING.isdisjoint(instruction.flags):
            poll(machine, target, offset, target.read_bytes(offset, size))
    elif (process := as_process(machine)) and process.polls:
        base = machine.thread.stack_base
        if target.kind is not STACK or not 0 <= target.base - base < stack_room(machine):
            process.polls = {}


def stack_room(machine: Machine) -> int:
    """Between the stacks of two threads."""
    return 1 << 28 if machine.memory.stack_base >> 32 else 1 << 20
