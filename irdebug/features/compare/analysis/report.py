"""A comparison in words, and as plain data."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from irdebug.features.compare.analysis.trials import Side
from irdebug.features.compare.analysis.verdicts import (
    MISMATCH,
    OK,
    SOURCE_UB,
    UNCERTAIN,
    UNKNOWN,
    Comparison,
    Trial,
)
from irdebug.interp.export import export_buffers, export_result
from irdebug.interp.machine import Machine
from irdebug.interp.options import RunOptions
from irdebug.interp.reports import STATUS_WORDS, export_report, report_lines, summary
from irdebug.text import counted

HEADLINES = {
    MISMATCH: "mismatch: B does something that A may not",
    UNCERTAIN: "uncertain: B differs from A, but LLVM may allow that",
    UNKNOWN: "unknown: a run did not finish",
    SOURCE_UB: "nothing tested: A has undefined behaviour, which permits anything",
    OK: "ok: B behaved as A may",
}
_COUNTED = {
    OK: "agreed",
    SOURCE_UB: "with undefined behaviour in A",
    UNKNOWN: "unfinished",
    UNCERTAIN: "uncertain",
    MISMATCH: "mismatched",
}


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def explanation(trial: Trial) -> list[str]:
    """What differs, and what casts doubt on that."""
    parts = [trial.difference.message] if trial.difference else []
    parts += [f"but {trial.doubt}" if parts else trial.doubt] * bool(trial.doubt)
    return [sentence(part) for part in parts]


def input_of(machine: Machine) -> str:
    """Such as `%len = -1, %pad = 1`; empty if the function was given nothing."""
    assert machine.entry
    pairs = zip(machine.entry.parameters, machine.options.arguments, strict=False)
    return ", ".join(f"{parameter.name} = {text}" for parameter, text in pairs)


def tally(comparison: Comparison) -> list[str]:
    counts = comparison.counts
    parts = ", ".join(f"{counts[v]:,} {words}" for v, words in _COUNTED.items() if v in counts)
    every = ", among them every defined value" * comparison.exhaustive
    lines = [f"Tried {counted(comparison.tried, 'input')}{every}: {parts}."] * comparison.generated
    return lines + ["This is testing, not proof."] * (comparison.verdict != MISMATCH)


def replay_flags(options: RunOptions, drew: bool) -> list[str]:
    """The flags of `irdebug` that give this run again."""
    words = ["--entry", options.entry] * (options.entry != "main")
    words += [word for argument in options.arguments for word in ("--arg", argument)]
    if drew:
        words += ["--seed", str(options.seed), "--undef-behavior", options.undef_behavior]
    for flag, extent in (("--grid", options.grid), ("--block", options.block)):
        words += [flag, ",".join(map(str, extent))] * bool(extent)
    words += ["--dynamic-lds", str(options.dynamic_lds)] * bool(options.dynamic_lds)
    words += ["--poison-uninit"] * options.poison_uninit
    words += ["--vscale", str(options.vscale)] * (options.vscale != RunOptions.vscale)
    return words + ["--", *options.program_arguments] * bool(options.program_arguments)


def trial_lines(trial: Trial) -> Iterator[str]:
    """The input, how each run ended, and where B's fault came from."""
    if given := input_of(trial.a):
        yield f"input: {given}"
    yield f"A: {summary(trial.a)}"
    if trial.b:
        yield f"B: {summary(trial.b)}"
    yield from explanation(trial)
    faulty = trial.b or trial.a
    assert faulty.outcome
    if error := faulty.outcome.error:
        yield ""
        heading = STATUS_WORDS[faulty.outcome.status]
        yield from report_lines(faulty.module, error, heading)
    elif trial.difference and trial.difference.origin:
        yield "why, in B:"
        for link in trial.difference.origin.chain():
            yield f"{link.instruction.line if link.instruction else '':>6} | {link.explanation}"


def comparison_lines(comparison: Comparison, compile_flags: Sequence[str] = ()) -> Iterator[str]:
    trial = comparison.trial
    yield f"A is {comparison.a}"
    yield f"B is {comparison.b}"
    yield HEADLINES[trial.verdict]
    if trial.verdict != OK or not comparison.generated:
        yield from trial_lines(trial)
    yield from tally(comparison)
    if trial.b and trial.difference:
        flags = [*compile_flags, *replay_flags(trial.b.options, bool(trial.b.draw_count))]
        yield f"To step B: {shlex.join(['irdebug', comparison.b.module.name, *flags])}"


def export_run(machine: Machine) -> dict[str, Any]:
    assert machine.outcome
    return {
        "status": machine.outcome.status,
        "exit_code": machine.outcome.exit_code,
        "value": export_result(machine),
        "stdout": machine.output.decode(errors="replace"),
        "error": machine.outcome.error and export_report(machine.outcome.error),
        "buffers": export_buffers(machine),
        "seed": machine.options.seed,
    }


def export_trial(trial: Trial) -> dict[str, Any]:
    difference = trial.difference
    return {
        "arguments": list(trial.a.options.arguments),
        "difference": difference and {"kind": difference.kind, "message": difference.message},
        "doubt": trial.doubt or None,
        "a": export_run(trial.a),
        "b": trial.b and export_run(trial.b),
    }


def export_comparison(comparison: Comparison) -> dict[str, Any]:
    def named(side: Side) -> dict[str, str]:
        return {"file": side.module.name, "function": side.function.name}

    return {
        "verdict": comparison.verdict,
        "a": named(comparison.a),
        "b": named(comparison.b),
        "inputs": {verdict: comparison.counts.get(verdict, 0) for verdict in _COUNTED},
        "case": export_trial(comparison.trial),
    }
