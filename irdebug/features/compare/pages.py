"""The Compare pane's state, and its two columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from irdebug.features.compare.analysis import report
from irdebug.features.compare.analysis.trials import Runner, Side, finish
from irdebug.features.compare.analysis.verdicts import MISMATCH, OK, Comparison
from irdebug.interp.machine import Machine
from irdebug.interp.reports import summary
from irdebug.interp.values import Drawn, Poison, Value, worst_taint
from irdebug.interp.values.wording import show
from irdebug.ir.diffs import tidy
from irdebug.ir.model import Instruction
from irdebug.view.rows import Row, Span, prose

_GAP = " │ "
_MOST_LINES = 2000
_WATCHED_STEPS = 100_000


@dataclass(frozen=True)
class Cell:
    """One line of one side, with what the run last did there."""

    text: str = ""
    value: Span = ("", "")
    ran: bool = False
    faulted: bool = False


@dataclass(frozen=True)
class Compared:
    comparison: Comparison
    pairs: Sequence[tuple[Cell, Cell]]  # of A and B, with equal lines level


@dataclass
class CompareState:
    shown: Compared | None = None


def side_by_side(comparison: Comparison) -> Compared:
    trial, runner = comparison.trial, Runner(comparison.a.module.name)
    first = _column(runner, comparison.a, trial.a)
    second = _column(runner, comparison.b, trial.b or trial.a)
    pairs: list[tuple[Cell, Cell]] = []
    matcher = SequenceMatcher(None, [*map(_key, first)], [*map(_key, second)])
    for _, start, end, other_start, other_end in matcher.get_opcodes():
        pairs += zip_longest(first[start:end], second[other_start:other_end], fillvalue=Cell())
    return Compared(comparison, pairs)


def _key(cell: Cell) -> str:
    """The names of the two functions are no difference."""
    return "define" if cell.text.startswith("define ") else cell.text.strip()


def _column(runner: Runner, side: Side, like: Machine) -> list[Cell]:
    """Replay the run, and note the last value on each line of the functions that it enters."""
    machine = runner.start(side, like.options)
    values: dict[Instruction, Value] = {}
    machine.hooks.result.append(values.__setitem__)
    ran = set()
    while machine.instruction and not machine.outcome and machine.steps < _WATCHED_STEPS:
        ran.add(machine.instruction)
        machine.step()
    outcome = finish(machine).outcome
    fault = outcome.error.instruction if outcome and outcome.error else None
    ran |= {*values, *filter(None, [fault])}
    names = [side.function.name, *([fault.function] if fault else [])]
    names += sorted({found.function for found in ran}, key=side.module.line_of)
    cells = []
    for function in (side.module.functions[name] for name in dict.fromkeys(names)):
        for line in range(function.line, function.end_line + 1):
            here = function.on_line.get(line, ())
            text = "".join(tidy([side.module.lines[line - 1].expandtabs(4)]))
            if not text:
                continue
            value = next((_shown(i, values[i]) for i in here if i in values), ("", ""))
            reached = not here or any(found in ran for found in here)
            cells.append(Cell(text, value, reached, fault in here))
    return cells[:_MOST_LINES]


def _shown(instruction: Instruction, value: Value) -> Span:
    meanings: dict[type, str] = {Poison: "poison", Drawn: "undef"}
    text = show(instruction.type, value).replace(" (freed)", "")  # that came later
    return text, meanings.get(type(worst_taint(value)), "value")


def _fitted(text: str, width: int) -> str:
    return text.ljust(width) if len(text) <= width else text[: max(width - 1, 0)] + "…"


def _spans(cell: Cell, differs: bool, width: int) -> list[Span]:
    value, meaning = cell.value
    value = f" {_fitted(value, min(len(value), width // 2))}" if value else ""
    mark = ("✗", "error") if cell.faulted else ("≠", "changed") if differs else (" ", "")
    text = _fitted(cell.text, width - len(value) - 1)
    return [mark, (text, "strong" * differs if cell.ran else "dim"), (value, meaning)]


def column_width(width: int) -> int:
    return max((width - len(_GAP)) // 2, 8)


def rows(compared: Compared, width: int) -> list[Row]:
    """Lines that only one side has are marked. Lines that did not run are dim."""
    half = column_width(width)
    made = []
    for pair in compared.pairs:
        differs = _key(pair[0]) != _key(pair[1])
        left, right = (_spans(cell, differs and bool(cell.text), half) for cell in pair)
        made.append(Row([*left, (_GAP, "rule"), *right], enter="compare-open b"))
    return made


def header(compared: Compared, width: int) -> list[Row]:
    comparison, half = compared.comparison, column_width(width)
    trial = comparison.trial
    meaning = {MISMATCH: "error", OK: "ok"}.get(trial.verdict, "warning")
    made = prose(report.HEADLINES[trial.verdict], meaning)
    if given := report.input_of(trial.a):
        made.append(Row([("on ", "dim"), (given, "value")]))
    one_file = comparison.a.module is comparison.b.module
    names = [
        _fitted(f"{letter}  @{side.name}" if one_file else f"{letter}  {side}", half)
        for letter, side in (("A", comparison.a), ("B", comparison.b))
    ]
    return [*made, Row([(names[0], "heading"), (_GAP, "rule"), (names[1], "heading")])]


def footer(compared: Compared) -> list[Row]:
    trial = compared.comparison.trial
    made = [
        Row([(summary(machine), "")], head=[(f"{letter}  ", "heading")], wrap=True)
        for letter, machine in (("A", trial.a), ("B", trial.b))
        if machine
    ]
    made += [row for line in report.explanation(trial) for row in prose(line, "strong")]
    return made + prose(" ".join(report.tally(compared.comparison)), "dim")
