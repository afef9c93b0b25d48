"""The JSON of `irdebug compare`."""

from irdebug.features.compare.analysis.verdicts import Comparison, Trial
from irdebug.features.compare.report import COUNTED_AS
from irdebug.interp.machine import Machine
from irdebug.interp.reports import export_run
from irdebug.view.documents import Json, fields


def document(found: Comparison) -> Json:
    a, b = ({"file": s.module.name, "function": s.function.name} for s in (found.a, found.b))
    inputs = {verdict: found.counts.get(verdict, 0) for verdict in COUNTED_AS}
    case = case_document(found.trial)
    return {"verdict": found.verdict, "a": a, "b": b, "inputs": inputs, "case": case}


def case_document(trial: Trial) -> Json:
    return {
        "arguments": trial.a.options.arguments,
        "difference": trial.difference and fields(trial.difference, "kind message"),
        "doubt": trial.doubt or None,
        "a": _run(trial.a),
        "b": _run(trial.b) if trial.b else None,
    }


def _run(machine: Machine) -> Json:
    run, names = export_run(machine), ("status", "exit_code", "value", "stdout", "error", "buffers")
    return {name: run[name] for name in names} | {"seed": machine.options.seed}
