"""Errors and findings, as text and as plain data."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any

from irdebug.interp.export import export_buffers, export_result
from irdebug.interp.filesystem import written_files
from irdebug.interp.machine import Machine
from irdebug.interp.origins import Origin
from irdebug.interp.stops import Report, Status
from irdebug.interp.threads.status import export_threads, has_several_threads
from irdebug.interp.values.wording import show
from irdebug.ir.model import Instruction
from irdebug.ir.module import Module
from irdebug.ir.places import line_name, place_of, place_or_ir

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
    place = place_or_ir(module, report.line) if report.instruction else module.name
    yield f"{place}: {heading}: {report.message} [{report.kind}]"
    if report.instruction:
        yield from _quoted(module, report.instruction)
        yield f"  in @{report.function} at step {report.step:,}{_by(report.thread)}"
    for caller, calls in islice(groupby(report.stack), _SHOWN_CALLS):
        repeatedly = ", repeatedly" if len(list(calls)) > 1 else ""
        line = _line(module, caller)
        where = f"line {line}" if line.isdigit() else line
        yield f"  called from @{caller.function}, {where}{repeatedly}"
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


def _line(module: Module, instruction: Instruction) -> str:
    """With its file, where there are several."""
    place = place_or_ir(module, instruction.line)
    return str(place if module.parts or instruction.in_library else place.line)


def line_words(module: Module, instruction: Instruction) -> str:
    """For a message, which may be read beside the IR or with only the user's own file."""
    place = place_of(module, instruction.line)
    return str(place.origin) if place and place.origin else line_name(module, instruction.line)


def _quoted(module: Module, instruction: Instruction) -> Iterator[str]:
    """A user who gave a source file has never seen the IR, so its lines would tell nothing."""
    place = place_or_ir(module, instruction.line)
    text = place.text.strip() or (f"in {place.origin.file.name}" if place.origin else "")
    yield f"{_line(module, instruction):>6} | {text[:200]}"
    if place.origin:
        width = max(len(_line(module, instruction)), 6)
        yield f"{'IR':>{width}} | {module.line_text(instruction.line).strip()[:200]}"


def export_run(machine: Machine) -> dict[str, Any]:
    """The JSON report. Fields such as the status are None until the run has ended."""
    outcome = machine.outcome
    return {
        "status": outcome and outcome.status.value,
        "exit_code": outcome and outcome.exit_code,
        "value": export_result(machine),
        "stdout": machine.output.decode(errors="replace"),
        "stderr": machine.error_output.decode(errors="replace"),
        "files": {
            name: data.decode(errors="replace") for name, data in written_files(machine).items()
        },
        "steps": machine.steps,
        "error": outcome and outcome.error and export_report(outcome.error),
        "findings": [export_report(finding) for finding in machine.findings.values()],
        "buffers": export_buffers(machine),
        **({"threads": export_threads(machine)} if has_several_threads(machine) else {}),
    }


def export_report(report: Report) -> dict[str, Any]:
    exported = {
        "kind": report.kind.value,
        "message": report.message,
        "function": report.function or None,
        "line": report.line or None,
        "origin": [_export_link(link) for link in report.origin.chain()] if report.origin else [],
    }
    return exported | {"exception": _export_thrown(report)} if report.thrown else exported


def _export_thrown(report: Report) -> dict[str, Any]:
    assert report.thrown
    places = filter(None, (report.instruction, *report.stack))
    stack = [{"function": found.function, "line": found.line} for found in places]
    return {"type": report.thrown.type or None, "what": report.thrown.what, "stack": stack}


def _export_link(link: Origin) -> dict[str, Any]:
    return {
        "function": link.instruction and link.instruction.function,
        "line": link.instruction and link.instruction.line,
        "name": link.name.removeprefix("@"),
        "message": link.explanation,
    }
