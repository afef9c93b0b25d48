"""Predictions about the IR as it stands."""

from irdebug.ir.instructions import OPCODES
from irdebug.session.kit import InputError, Session, Solution, number, probe
from irdebug.text import suggestion


@probe("count", "a number")
def _count(session: Session, opcodes: str) -> Solution:
    """`count load store`: such instructions in the function at the cursor; with none, all."""
    if not session.function:
        raise InputError("This module defines no function.")
    wanted = opcodes.split()
    for opcode in wanted:
        if opcode not in OPCODES:
            raise InputError(f"There is no instruction '{opcode}'.{suggestion(opcode, OPCODES)}")
    return number(sum(not wanted or i.opcode in wanted for i in session.function.instructions))
