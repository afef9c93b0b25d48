"""Showing the CFG pane, and asking why a value is divergent."""

from irdebug.features.cfg.lookup import ask_flow, find_value_or_branch, gpu_function
from irdebug.features.cfg.rows import chain_rows
from irdebug.features.cfg.state import Counting
from irdebug.session.kit import Command, Reply, Session, Work, views_of


@Command("cfg", "[VIEW]", complete=lambda _: views_of("cfg"))
def cfg(session: Session, view: str) -> Reply:
    """Show the control flow of the function at the cursor, in one of the pane's views.

    The graph has blocks, edges, loops and execution counts. For AMDGPU, divergence lists what
    differs across a wave, exits tells what LLVM's exit unification does, and diff shows the
    IR that it changes.
    """
    return session.show("cfg", view)


@Command("cfg counts", keys=["#"], pane="cfg", hint="counts")
def counts(session: Session, _: str) -> str:
    """Turn execution counts off, or on again. Counting replays the run in the background."""
    counting = session.state(Counting)
    counting.is_on = not counting.is_on
    return f"counts are {'on' if counting.is_on else 'off'}"


@Command("divergence", "[%VALUE]", keys=["V"], pane="cfg", hint="why divergent")
def divergence(session: Session, name: str) -> Work[Reply]:
    """Trace a divergent value, or the instruction at the cursor, back to its source."""
    function = gpu_function(session)
    subject = find_value_or_branch(function, name, session.cursor)
    found = (yield from ask_flow(session, function)).divergence_of(function)
    if not found.has(subject):
        return Reply(f"{subject} is uniform: the same across a wave")
    return Reply(title=f"Why {subject} is divergent", rows=chain_rows(found, subject))
