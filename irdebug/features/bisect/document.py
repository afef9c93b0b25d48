"""The JSON of `irdebug bisect`."""

from msgspec import Struct, convert, field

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
    suspect = convert(found.suspect, PassDocument | None, from_attributes=True)
    case = case_document(found.check.trial) if found.check.trial else None
    return BisectionDocument(
        found.verdict, found.passes, suspect, found.check.problem or None, case
    )
