"""Predictions about divergence and exits."""

from irdebug.features.cfg.lookup import ask_flow, find_value_or_branch, gpu_function
from irdebug.session.kit import Session, Solution, Work, number, probe, yes_or_no


@probe("divergent", "yes or no")
def _divergent(session: Session, name: str) -> Work[Solution]:
    """A value of the function at the cursor, or the branch that ends a block."""
    function = gpu_function(session)
    subject = find_value_or_branch(function, name, session.cursor)
    flow = yield from ask_flow(session, function)
    return yes_or_no(flow.divergence_of(function).has(subject))


@probe("returns", "a number")
def _returns(session: Session, _: str) -> Work[Solution]:
    """The `ret` instructions of the function at the cursor, once its exits are unified."""
    function = gpu_function(session)
    unified = (yield from ask_flow(session, function)).unification_of(function).after
    return number(sum(instruction.opcode == "ret" for instruction in unified.instructions))
