"""Find the first pass after which a program no longer behaves as it may.

The program runs before and after the pipeline, judged as by `irdebug compare`.
The exit status is 1 if a pass is to blame.
"""

import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from irdebug.backend.target import Target
from irdebug.cli.inputs import add_compile_flags, load_input
from irdebug.cli.output import add_json_flag, print_json, print_lines
from irdebug.cli.run_flags import add_run_flags, run_options
from irdebug.errors import InputError
from irdebug.features.bisect.analysis import optimisers
from irdebug.features.bisect.analysis.bisection import Bisection, Suspect, bisect
from irdebug.features.compare.analysis import report
from irdebug.features.compare.analysis.sides import common_function, side
from irdebug.features.compare.analysis.trials import Side
from irdebug.features.compare.analysis.verdicts import MISMATCH, OK, SOURCE_UB, UNCERTAIN
from irdebug.features.compare.cli import add_runs_flag, read_standard_input
from irdebug.features.passes.analysis import subject
from irdebug.interp.reports import STATUS_WORDS, report_lines
from irdebug.toolchain.opt import find_opt

EXAMPLES = """\
  irdebug bisect prog.c -O3
  irdebug bisect lib.ll --entry f --arg 7
  irdebug bisect prog.ll --opt build/bin/opt --passes sroa,instcombine,gvn
"""
_SHOWN_DIFF_LINES = 200


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="IR, a source file, or - for standard input")
    add_json_flag(parser)
    group = parser.add_argument_group("the optimiser")
    group.add_argument("--opt", default="", metavar="PATH", help="your own build of opt")
    pipeline = group.add_mutually_exclusive_group()
    pipeline.add_argument(
        "-O", dest="level", type=int, choices=subject.LEVELS, help="a default pipeline (2)"
    )
    pipeline.add_argument("--passes", metavar="PIPELINE", help="as for opt's -passes")
    add_runs_flag(parser)
    add_compile_flags(parser, level=False)
    add_run_flags(parser)


def main(options: Namespace) -> int:
    if options.passes is not None and not options.passes.strip():
        raise InputError("--passes is empty.")
    path = find_opt(options.opt) if options.opt or options.passes else ""
    module, level = load_input(options), options.level or 2
    entry = side(module, options.entry or common_function(module, module)).name
    if path:
        given = subject.for_own_opt(module, entry)
        series = optimisers.own_series(given, path, options.passes or f"default<O{level}>")
    else:
        given = subject.for_our_llvm(module, Target(), entry)
        series = optimisers.default_series(given, level)
    original, flags = Side(given.module, entry), run_options(options)
    try:
        found = bisect(original, series, flags, options.runs, read_standard_input, _progress)
    finally:
        _progress("")
    if options.json:
        print_json(_document(found))
    else:
        print_lines(_lines(found, options.passes or f"-O{level}"))
        print_lines([subject.OPTNONE_NOTE] * (given.dropped_optnone and bool(found.suspect)))
    return int(found.verdict == MISMATCH)


def _progress(words: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{words:<60}\r", end="", file=sys.stderr, flush=True)


def _lines(found: Bisection, pipeline: str) -> Iterator[str]:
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
        yield from [f"input: {report.input_of(trial.a)}"] * bool(trial.a.options.arguments)
        heading = STATUS_WORDS[trial.a.outcome.status]
        yield from report_lines(trial.a.module, trial.a.outcome.error, heading)


def _suspect_lines(found: Bisection, suspect: Suspect) -> Iterator[str]:
    named = f"pass {suspect.number} of {found.passes}, " * bool(suspect.number) + str(suspect.step)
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
        yield from (
            f"{line.sign} {line.text}".rstrip() for line in suspect.diff[:_SHOWN_DIFF_LINES]
        )
        left = len(suspect.diff) - _SHOWN_DIFF_LINES
        yield from [f"… and {left:,} more lines, which --json gives"] * (left > 0)
    yield ""
    if trial := found.check.trial:
        yield "A is the input, and B is the module after that pass."
        yield from report.trial_lines(trial)
    else:
        yield report.sentence(found.check.problem.rstrip("."))
    yield f"opt stops there with: {shlex.join(suspect.flags)}"


def _document(found: Bisection) -> dict[str, Any]:
    suspect, trial = found.suspect, found.check.trial
    return {
        "verdict": found.verdict,
        "passes": found.passes,
        "pass": suspect
        and {
            "number": suspect.number,
            "name": suspect.step.name,
            "unit": suspect.step.unit or None,
            "diff": [f"{line.sign} {line.text}" for line in suspect.diff],
            "ir": suspect.text,
        },
        "problem": found.check.problem or None,
        "case": trial and report.export_trial(trial),
    }
