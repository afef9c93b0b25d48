"""The outcome of a bisection in words, and as JSON."""

import shlex
from collections.abc import Iterator

from irdebug.features.bisect.analysis.bisection import Bisection, Suspect
from irdebug.features.compare import report
from irdebug.features.compare.analysis.verdicts import MISMATCH, OK, SOURCE_UB, UNCERTAIN
from irdebug.interp.reports import STATUS_WORDS, report_lines
from irdebug.view.documents import Json, fields

_SHOWN_DIFF_LINES = 200


def bisection_lines(found: Bisection, pipeline: str) -> Iterator[str]:
    trial = found.check.trial
    if found.suspect:
        yield from _suspect_lines(found, found.suspect)
    elif found.verdict == OK:
        yield f"ok: no pass is to blame. After {pipeline}, the program behaved as it may."
        yield from report.tally(found.comparison) if found.comparison else ()
    elif trial and trial.a.outcome and trial.a.outcome.error:
        has_ub = found.verdict == SOURCE_UB
        yield (
            "no pass is to blame: the input already has undefined behaviour"
            if has_ub
            else "unknown: the input does not run to its end, so no pass can be judged"
        )
        if trial.a.options.arguments:
            yield f"input: {report.input_of(trial.a)}"
        heading = STATUS_WORDS[trial.a.outcome.status]
        yield from report_lines(trial.a.module, trial.a.outcome.error, heading)


def _suspect_lines(found: Bisection, suspect: Suspect) -> Iterator[str]:
    named = f"{suspect.name} on {suspect.unit}" if suspect.unit else suspect.name
    if suspect.number:
        named = f"pass {suspect.number} of {found.passes}, {named}"
    if found.verdict == MISMATCH:
        yield f"guilty: {named}"
    elif found.verdict == UNCERTAIN:
        yield f"uncertain: behaviour changes, perhaps as LLVM allows, after {named}"
    else:
        yield f"unknown: the program can no longer be judged after {named}"
    if suspect.before_unsure:
        yield "The stage before it could not be judged, so the fault may be an earlier pass's."
    if suspect.diff:
        yield ""
        yield from (line.rstrip() for line in suspect.diff[:_SHOWN_DIFF_LINES])
    if (left := len(suspect.diff) - _SHOWN_DIFF_LINES) > 0:
        yield f"… and {left:,} more lines, which --json gives"
    yield ""
    if trial := found.check.trial:
        yield "A is the input, and B is the module after that pass."
        yield from report.trial_lines(trial)
    else:
        yield report.sentence(found.check.problem.rstrip("."))
    yield f"opt stops there with: {shlex.join(suspect.flags)}"


def document(found: Bisection) -> Json:
    return {
        **fields(found, "verdict passes"),
        "pass": found.suspect and fields(found.suspect, "number name unit diff ir"),
        "problem": found.check.problem or None,
        "case": found.check.trial and report.case_document(found.check.trial),
    }
