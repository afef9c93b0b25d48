"""Finding the first pass after which a program no longer behaves as it may."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from irdebug.errors import InputError
from irdebug.features.bisect.analysis.optimisers import Series
from irdebug.features.compare.analysis.harness import Harness, Side
from irdebug.features.compare.analysis.verdicts import (
    MISMATCH,
    OK,
    SOURCE_UB,
    UNCERTAIN,
    UNKNOWN,
    Comparison,
    Reference,
    Trial,
    compare,
)
from irdebug.interp import RunOptions
from irdebug.interp.arguments import needs_arguments
from irdebug.ir import diffs
from irdebug.ir.load import load_text
from irdebug.ir.names import quote

STAGE_NAME = "<optimised>"
_ALLOWED = (OK, SOURCE_UB)


@dataclass(frozen=True)
class Check:
    """How the module behaves after some steps."""

    verdict: str
    trial: Trial | None = None
    problem: str = ""  # why there was nothing to run


@dataclass(frozen=True)
class Suspect:
    number: int  # from 1; 0 if the module is already different with every pass skipped
    name: str
    unit: str | None
    flags: Sequence[str]  # with which opt stops after it
    diff: tuple[str, ...]
    ir: str  # the module that it left
    before_unsure: bool  # the stage before it was not shown to be right


@dataclass(frozen=True)
class Bisection:
    check: Check  # of the suspect's stage, or else of the whole pipeline
    passes: int
    suspect: Suspect | None = None
    comparison: Comparison | None = None  # of the input with the end of the pipeline

    @property
    def verdict(self) -> str:
        return self.check.verdict


def bisect(
    original: Side,
    series: Series,
    options: RunOptions,
    count: int,
    read_input: Callable[[], bytes] | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Bisection:
    """Compare the input with the end of the pipeline, and search only if they differ."""
    total = len(series.steps)
    last = _stage(series, total, original)
    if isinstance(last, Check) and series.after(0).failed:
        raise InputError(
            f"The optimiser fails on the input with no pass run: {_complaint(series, 0)}"
        )
    progress("running the input and the optimised program")
    optimised = last if isinstance(last, Side) else original
    comparison = compare(original, optimised, options, count, read_input)
    trial = comparison.trial
    if isinstance(last, Side) and (trial.verdict in _ALLOWED or not trial.b):
        return Bisection(Check(trial.verdict, trial), total, None, comparison)
    generated = needs_arguments(original.function) and not options.arguments
    failing = replace(trial.a.options, seed=options.seed) if generated else options
    reference = Reference(Harness(original.module.name, read_input), original, failing)
    found = _Search(reference, progress).first_fault(series)
    return replace(found, comparison=comparison if isinstance(last, Side) else None)


def _complaint(series: Series, count: int) -> str:
    answer = series.after(count)
    lines = [line for line in answer.log.splitlines() if not line.startswith("BISECT: ")]
    return replace(answer, log="\n".join(lines)).complaint


def _stage(series: Series, count: int, original: Side) -> Side | Check:
    answer = series.after(count)
    if answer.failed:
        return Check(MISMATCH, problem=f"the optimiser failed: {_complaint(series, count)}")
    try:
        side = Side(load_text(answer.text, STAGE_NAME), original.name)
        if str(side.function.signature.type) != str(original.function.signature.type):
            raise InputError(f"@{side.name} has another type")
    except InputError as problem:
        # A newer opt may print what the bundled LLVM cannot read, which is no fault of a pass.
        reason = str(problem).partition("\n")[0].rstrip(".")
        return Check(UNKNOWN, problem=f"the optimised module cannot be run: {reason}")
    return side


class _Search:
    def __init__(self, reference: Reference, progress: Callable[[str], None]) -> None:
        self._reference, self._progress = reference, progress
        self._checks: dict[tuple[bool, str], Check] = {}  # most passes change nothing

    def _check(self, series: Series, count: int) -> Check:
        self._progress(f"trying {count:,} of {len(series.steps):,} passes")
        answer = series.after(count)
        key = (answer.failed, answer.text)
        if key not in self._checks:
            stage = _stage(series, count, self._reference.side)
            if isinstance(stage, Side):
                trial = self._reference.judge(stage)
                # If A does not finish, only a failure of the optimiser itself can be judged.
                stage = Check(trial.verdict if trial.b else OK, trial)
            self._checks[key] = stage
        return self._checks[key]

    def first_fault(self, series: Series) -> Bisection:
        total = len(series.steps)
        final = self._check(series, total)
        if final.verdict in _ALLOWED:
            return Bisection(final, total)
        # Stages that are merely doubtful must not hide a later one that is certainly wrong.
        wanted = (MISMATCH,) if final.verdict == MISMATCH else (MISMATCH, UNCERTAIN, UNKNOWN)
        number = bisect_left(
            range(total), True, key=lambda count: self._check(series, count).verdict in wanted
        )
        if number and (finer := series.within(number)):
            inner = self.first_fault(finer)
            if inner.suspect and inner.suspect.number:
                return inner
        return Bisection(self._check(series, number), total, self._suspect(series, number))

    def _suspect(self, series: Series, number: int) -> Suspect:
        answer = series.after(number)
        before = series.after(number - 1).text if number else self._reference.side.module.printed
        old, new = (diffs.tidy(text.split("\n")) for text in (before, answer.text))
        whole = () if answer.failed else diffs.diff(old, new)
        entry = f"@{quote(self._reference.side.name)}"
        shown = diffs.near_changes(diffs.reachable_from(entry, whole))
        diff = tuple(f"{sign} {text}" for sign, text in shown)
        name, unit = series.steps[number - 1] if number else ("a pass that cannot be skipped", None)
        unsure = bool(number) and self._check(series, number - 1).verdict not in _ALLOWED
        return Suspect(number, name, unit, series.flags(number), diff, answer.text, unsure)
