"""The JSON of `irdebug bisect`."""

from irdebug.features.bisect.analysis.bisection import Bisection
from irdebug.features.compare.document import case_document
from irdebug.view.documents import Json, fields


def document(found: Bisection) -> Json:
    return {
        **fields(found, "verdict passes"),
        "pass": found.suspect and fields(found.suspect, "number name unit diff ir"),
        "problem": found.check.problem or None,
        "case": found.check.trial and case_document(found.check.trial),
    }
