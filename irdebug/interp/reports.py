"""Errors and findings, as text and as plain data."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any

from irdebug.interp.export import export_buffers, export_result
from irdebug.interp.machine import Machine
from irdebug.interp.origins import Origin
from irdebug.interp.stops import Report
from irdebug.interp.wording import show
from irdebug.ir.model import Instruction
from irdebug.ir.module import Module

STATUS_WORDS = {
    "ub": "undefined behaviour",
    "undef": "stopped on undef",
    "limit": "limit reached",
    "unsupported": "unsupported",
    "aborted": "aborted",
}
_SHOWN_CALLS = 8


def summary(machine: Machine) -> str:
    """How the run ended, in one line."""
    outcome, entry = machine.outcome, machine.entry
    assert outcome
    assert entry
    if outcome.error:
        return f"{STATUS_WORDS[outcome.status]}: {outcome.error.message}"
    if outcome.value is not None:
        return f"@{entry.name} returned {show(entry.signature.type.result, outcome.value)}"
    return (
        f"exited with code {outcome.exit_code}"
        if entry.name == "main"
        else f"@{entry.name} finished"
    )


def report_lines(module: Module, report: Report, heading: str) -> Iterator[str]:
    """The place, the source line, the cause, the object's history and the calls."""
    place = f"{module.name}:{report.line}" if report.line else module.name
    yield f"{place}: {heading}: {report.message} [{report.kind}]"
    if report.instruction:
        yield _source_line(module, report.instruction)
        yield f"  in @{report.function} at step {report.step:,}{_by(report.thread)}"
    for caller, calls in islice(groupby(report.stack), _SHOWN_CALLS):
        repeatedly = ", repeatedly" * (len(list(calls)) > 1)
        yield f"  called from @{caller.function}, line {caller.line}{repeatedly}"
    if report.origin:
        yield "why:"
        for link in report.origin.chain():
            line = link.instruction.line if link.instruction else ""
            other = link.thread if link.thread != report.thread else ""
            yield f"{line:>6} | {link.explanation}{_by(other)}"
    for note, moment in report.notes:
        if moment.instruction:
            yield f"{note}:"
            yield _source_line(module, moment.instruction)


def _by(thread: str) -> str:
    return f", by {thread}" if thread else ""


def _source_line(module: Module, instruction: Instruction) -> str:
    return f"{instruction.line:>6} | {module.lines[instruction.line - 1].strip()[:200]}"


def export_run(machine: Machine) -> dict[str, Any]:
    """The JSON report. What only the end tells is None before it."""
    outcome = machine.outcome
    return {
        "status": outcome and outcome.status,
        "exit_code": outcome and outcome.exit_code,
        "value": export_result(machine),
        "stdout": machine.output.decode(errors="replace"),
        "stderr": machine.error_output.decode(errors="replace"),
        "steps": machine.steps,
        "error": outcome and outcome.error and export_report(outcome.error),
        "findings": [export_report(finding) for finding in machine.findings.values()],
        "buffers": export_buffers(machine),
    }


def export_report(report: Report) -> dict[str, Any]:
    return {
        "kind": report.kind,
        "message": report.message,
        "function": report.function or None,
        "line": report.line or None,
        "origin": [_export_link(link) for link in report.origin.chain()] if report.origin else [],
    }


def _export_link(link: Origin) -> dict[str, Any]:
    return {
        "function": link.instruction and link.instruction.function,
        "line": link.instruction and link.instruction.line,
        "name": link.name.removeprefix("@"),
        "message": link.explanation,
    }
