"""What a launch makes of undefined behaviour in one work-item."""

from collections.abc import Iterable

from irdebug.interp import Kind, MemoryObject, UndefinedBehavior


def by_its_cause(fault: UndefinedBehavior) -> UndefinedBehavior:
    """Report a pointer that `inbounds` made poison as what it is: an index out of bounds."""
    links = fault.origin.chain() if fault.origin and fault.kind == Kind.POISON_POINTER else ()
    cause = next((link for link in reversed(list(links)) if link.poison), None)
    if not (cause and cause.instruction and cause.instruction.opcode == "getelementptr"):
        return fault
    if "inbounds" not in cause.note:
        return fault  # it only passed poison on
    message = f"{fault.message}, because {cause.note.partition(': inbounds')[0]}"
    return UndefinedBehavior(Kind.OUT_OF_BOUNDS, message, fault.origin, fault.notes)


def comes_from_unwritten(fault: UndefinedBehavior, variables: Iterable[MemoryObject]) -> bool:
    root = fault.origin and fault.origin.root
    return bool(root and not root.instruction and any(v.name == root.name for v in variables))
