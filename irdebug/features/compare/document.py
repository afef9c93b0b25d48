"""The JSON of `irdebug compare`."""

from typing import Any

from msgspec import Struct, convert

from irdebug.features.compare.analysis.verdicts import Comparison, Trial
from irdebug.features.compare.report import COUNTED_AS
from irdebug.interp.machine import Machine
from irdebug.interp.reports import export_run


class SideDocument(Struct):
    file: str
    function: str


class DifferenceDocument(Struct):
    kind: str
    message: str


class SideRunDocument(Struct):
    status: str
    exit_code: int | None
    value: Any
    stdout: str
    error: Any
    buffers: Any
    seed: int


class CaseDocument(Struct):
    arguments: tuple[str, ...]
    difference: DifferenceDocument | None
    doubt: str | None
    a: SideRunDocument
    b: SideRunDocument | None


class ComparisonDocument(Struct):
    verdict: str
    a: SideDocument
    b: SideDocument
    inputs: dict[str, int]
    case: CaseDocument


def document(found: Comparison) -> ComparisonDocument:
    a, b = (SideDocument(side.module.name, side.function.name) for side in (found.a, found.b))
    inputs = {verdict: found.counts.get(verdict, 0) for verdict in COUNTED_AS}
    return ComparisonDocument(found.verdict, a, b, inputs, case_document(found.trial))


def case_document(trial: Trial) -> CaseDocument:
    difference = convert(trial.difference, DifferenceDocument | None, from_attributes=True)
    a, b = _run(trial.a), _run(trial.b) if trial.b else None
    return CaseDocument(trial.a.options.arguments, difference, trial.doubt or None, a, b)


def _run(machine: Machine) -> SideRunDocument:
    return convert({**export_run(machine), "seed": machine.options.seed}, SideRunDocument)
