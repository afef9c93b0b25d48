"""Both sides of a comparison line by line, with what its run last did on each line."""

from collections.abc import Sequence
from dataclasses import dataclass

from irdebug.features.compare.analysis.harness import Harness, Side, finish
from irdebug.features.compare.analysis.verdicts import Comparison
from irdebug.interp import Machine
from irdebug.interp.values import Value, worst_taint
from irdebug.interp.values.wording import show
from irdebug.ir import Instruction, diffs

_MOST_LINES = 2000
_WATCHED_STEPS = 100_000


@dataclass(frozen=True)
class SideLine:
    text: str = ""
    value: str = ""
    taint: Value = None  # the worst poison or undef in the value
    ran: bool = False
    faulted: bool = False

    @property
    def key(self) -> str:
        """What must match for two lines to count as equal. The functions' names need not."""
        return "define" if self.text.startswith("define ") else self.text.strip()


@dataclass(frozen=True, eq=False)
class SideBySide:
    comparison: Comparison
    pairs: Sequence[tuple[SideLine, SideLine]]  # of A and B, with equal lines level


def side_by_side(comparison: Comparison) -> SideBySide:
    trial, harness = comparison.trial, comparison.harness
    left = _column(harness, comparison.a, trial.a)
    right = _column(harness, comparison.b, trial.b or trial.a)
    pairs = diffs.aligned(left, right, lambda line: line.key, SideLine())
    return SideBySide(comparison, tuple(pairs))


def _column(harness: Harness, side: Side, run: Machine) -> list[SideLine]:
    """Replay the run, and note the last value on each line of the functions that it enters."""
    machine = harness.start(side, run.options)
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
    lines = []
    for function in (side.module.functions[name] for name in dict.fromkeys(names)):
        for number in range(function.line, function.end_line + 1):
            here = function.on_line.get(number, ())
            if text := "".join(diffs.tidy([side.module.lines[number - 1].expandtabs(4)])):
                value, taint = next((_shown(i, values[i]) for i in here if i in values), ("", None))
                reached = not here or any(found in ran for found in here)
                lines.append(SideLine(text, value, taint, reached, fault in here))
    return lines[:_MOST_LINES]


def _shown(instruction: Instruction, value: Value) -> tuple[str, Value]:
    # The run is over, but an object was still alive when a line computed a pointer to it.
    return show(instruction.type, value).replace(" (freed)", ""), worst_taint(value)
