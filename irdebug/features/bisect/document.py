"""The JSON of `irdebug bisect`."""

from msgspec import Struct, field

from irdebug.features.bisect.analysis.bisection import Bisection
from irdebug.features.compare.document import CaseDocument, case_document


class PassDocument(Struct):
    number: int
    name: str
    unit: str | None
    diff: tuple[str, ...]
    ir: str


class BisectionDocument(Struct):
    verdict: str
    passes: int
    suspect: PassDocument | None = field(name="pass")
    problem: str | None
    case: CaseDocument | None


def document(found: Bisection) -> BisectionDocument:
    suspect, check = found.suspect, found.check
    blamed = suspect and PassDocument(
        suspect.number, suspect.step.name, suspect.step.unit or None, suspect.diff, suspect.text
    )
    case = check.trial and case_document(check.trial)
    return BisectionDocument(found.verdict, found.passes, blamed, check.problem or None, case)
