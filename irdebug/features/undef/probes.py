"""Predictions about draws of undef."""

from irdebug.features.undef.analysis import explore
from irdebug.session.kit import Session, Solution, Work, number, probe


@probe("draws", "a number")
def _draws(session: Session, _: str) -> Solution:
    return number(session.require_run().machine.draw_count)


@probe("outcomes", "a number")
def _outcomes(session: Session, _: str) -> Work[Solution]:
    """The different endings that `explore` finds."""
    options = session.require_run().machine.options
    found = yield from explore.explore(session.module, options, explore.DEFAULT_RUNS)
    return number(len(found.endings))
