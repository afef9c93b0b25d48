"""Finds the function, value or branch that the user means, and asks LLVM about it."""

from irdebug.features.cfg.analysis.gpu_flow import GpuFlow, gpu_flow, is_for_gpu
from irdebug.features.cfg.analysis.graph import is_branch
from irdebug.features.cfg.analysis.uniformity import ValueOrBranch
from irdebug.ir import Function, local_name
from irdebug.session.kit import InputError, Session, Work
from irdebug.text import suggestion
from irdebug.view import NothingToShow

_NOT_FOR_GPU = (
    "Divergence and exit unification belong to AMDGPU, and this module is for another target. "
    "If it names no triple, try `set cpu gfx90a`. `demo divergence` opens a kernel."
)


def shown_function(session: Session) -> Function:
    if not session.function:
        raise InputError("This module defines no function.")
    return session.function


def gpu_function(session: Session) -> Function:
    """The same, for what only AMDGPU has."""
    function = shown_function(session)
    if not is_for_gpu(session.module, session.target):
        raise NothingToShow(_NOT_FOR_GPU, f"CFG  @{function.name}")
    return function


def ask_flow(session: Session, function: Function) -> Work[GpuFlow]:
    return session.ask(gpu_flow, session.module, session.target, function.name)


def find_value_or_branch(function: Function, written: str, line: int) -> ValueOrBranch:
    """A value, or a block for its branch; with nothing written, whichever is on the line."""
    if not written:
        at = next(iter(function.on_line.get(line, ())), None)
        if at and at.name:
            return ValueOrBranch(at.name)
        found = function.module.block_at(line)
        if not found or not is_branch(found[1]):
            raise InputError(f"Line {line} has no value, and its block does not end in a choice.")
        return ValueOrBranch(found[1].name, is_branch=True)
    name = local_name("%" + written.removeprefix("%"))
    values = [*function.definitions, *(parameter.name for parameter in function.parameters)]
    if name in values:
        return ValueOrBranch(name)
    block = function.block_named.get(name[1:])
    if not block:
        raise InputError(f"@{function.name} has no value {name}.{suggestion(name, values)}")
    if not is_branch(block):
        raise InputError(f"The block {name} does not end in a choice.")
    return ValueOrBranch(block.name, is_branch=True)
