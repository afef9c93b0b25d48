"""Errors and findings, as text and as plain data."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any

from irdebug.interp.export import export_buffers, export_result
from irdebug.interp.machine import Machine
from irdebug.interp.origins import Origin
from irdebug.interp.stops import Report, Status
from irdebug.interp.values.wording import show
from irdebug.ir import Instruction, Module
from irdebug.ir.debug_info import Location, debug_info

STATUS_WORDS = {
    Status.UB: "undefined behaviour",
    Status.UNDEF: "stopped on undef",
    Status.LIMIT: "limit reached",
    Status.UNSUPPORTED: "unsupported",
    Status.ABORTED: "aborted",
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
    if entry.name == "main":
        return f"exited with code {outcome.exit_code}"
    return f"@{entry.name} finished"


def report_lines(module: Module, report: Report, heading: str) -> Iterator[str]:
    """The place, the source line, the cause, the object's history and the calls."""
    place = _place(module, report.instruction)
    yield f"{place}: {heading}: {report.message} [{report.kind}]"
    if report.instruction:
        yield from _quoted(module, report.instruction)
        yield f"  in @{report.function} at step {report.step:,}{_by(report.thread)}"
    for caller, calls in islice(groupby(report.stack), _SHOWN_CALLS):
        repeatedly = ", repeatedly" if len(list(calls)) > 1 else ""
        yield f"  called from @{caller.function}, line {_line(module, caller)}{repeatedly}"
    if report.origin:
        yield "why:"
        for link in report.origin.chain():
            line = _line(module, link.instruction) if link.instruction else ""
            other = link.thread if link.thread != report.thread else ""
            yield f"{line:>6} | {link.explanation}{_by(other)}"
    for note, moment in report.notes:
        if moment.instruction:
            yield f"{note}:"
            yield from _quoted(module, moment.instruction)


def _by(thread: str) -> str:
    return f", by {thread}" if thread else ""


def _origin(module: Module, instruction: Instruction) -> Location | None:
    """A user who gave a source file has never seen the IR, so its lines would tell nothing."""
    return debug_info(module).written_at(instruction.line) if module.compiled else None


def _line(module: Module, instruction: Instruction) -> int:
    origin = _origin(module, instruction)
    return origin.line if origin else instruction.line


def line_words(module: Module, instruction: Instruction) -> str:
    """For a message, which may be read beside the IR or with only the user's own file."""
    return str(_origin(module, instruction) or f"line {instruction.line}")


def _place(module: Module, instruction: Instruction | None) -> str:
    origin = _origin(module, instruction) if instruction else None
    if origin:
        name = module.name if origin.file.path in module.sources else origin.file.path
        return f"{name}:{origin.line}"
    return f"{module.name}:{instruction.line}" if instruction else module.name


def _quoted(module: Module, instruction: Instruction) -> Iterator[str]:
    ir, origin = module.lines[instruction.line - 1].strip()[:200], _origin(module, instruction)
    if origin:
        lines = module.sources.get(origin.file.path, "").split("\n")
        text = "".join(lines[origin.line - 1 : origin.line]).strip() or f"in {origin.file.name}"
        yield f"{origin.line:>6} | {text[:200]}"
    yield f"{'IR' if origin else instruction.line:>6} | {ir}"


def export_run(machine: Machine) -> dict[str, Any]:
    """The JSON report. Fields such as the status are None until the run has ended."""
    outcome = machine.outcome
    return {
        "status": outcome and outcome.status.value,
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
        "kind": report.kind.value,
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
