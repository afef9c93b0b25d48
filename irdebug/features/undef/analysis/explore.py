"""Running a program under many choices of undef, and grouping how the runs end."""

import json
from collections.abc import Callable, Generator
from dataclasses import dataclass, field, replace
from itertools import count, islice
from typing import Any

from irdebug.debug import runs
from irdebug.errors import InputError
from irdebug.interp import Machine, RunOptions, Status
from irdebug.interp.export import export_buffers, export_result
from irdebug.interp.reports import export_report, summary
from irdebug.interp.values.draws import BOUNDARY_KINDS
from irdebug.ir import Module

DEFAULT_RUNS = 64
# A draw can make a loop endless. Unless the user sets a limit, a run may take ten times as
# long as the longest that ended, within these bounds.
_STEP_BOUNDS = (200_000, 10_000_000)
_SLICE = 20_000


@dataclass
class Ending:
    summary: str
    data: dict[str, Any]  # as in the JSON report
    seeds: list[int] = field(default_factory=list)


@dataclass
class Exploration:
    endings: list[Ending]  # the commonest first
    runs: int
    draws: bool  # False if the first run drew nothing, so that no other could differ


def seeds(first: int) -> Generator[int, None, None]:
    """The user's own, then each boundary value throughout, then random and mixed ones in turn."""
    yield first
    yield from (seed for seed in range(-1, -BOUNDARY_KINDS - 1, -1) if seed != first)
    for number in count(1):
        mixed = -BOUNDARY_KINDS - number // 3
        if (seed := max(first, 0) + number if number % 3 else mixed) != first:
            yield seed


def explore(
    module: Module, options: RunOptions, limit: int, read_input: Callable[[], bytes] | None = None
) -> Generator[None, None, Exploration]:
    """Yields often, so that it can be interrupted."""
    if limit < 1:
        raise InputError("Exploring needs at least one run.")
    endings: dict[str, Ending] = {}
    (least, most), longest, done = _STEP_BOUNDS, 0, 0
    for seed in islice(seeds(options.seed), limit):
        allowed = options.max_steps or (min(max(10 * longest, least), most) if done else most)
        machine = runs.start(module, replace(options, seed=seed, max_steps=allowed), read_input)
        while not machine.outcome:
            machine.run(machine.steps + _SLICE)
            yield
        done += 1
        longest = max(longest, 0 if machine.outcome.status == Status.LIMIT else machine.steps)
        ending = Ending(summary(machine), _data(machine))
        endings.setdefault(_identity(ending.data), ending).seeds.append(seed)
        if not machine.draw_count:
            break
    commonest = sorted(endings.values(), key=lambda ending: -len(ending.seeds))
    return Exploration(commonest, done, bool(machine.draw_count))


def _data(machine: Machine) -> dict[str, Any]:
    assert machine.outcome
    return {
        "status": machine.outcome.status,
        "value": export_result(machine),
        "exit_code": machine.outcome.exit_code,
        "stdout": machine.output.decode(errors="backslashreplace"),
        "error": machine.outcome.error and export_report(machine.outcome.error),
        "buffers": export_buffers(machine),
    }


def _identity(data: dict[str, Any]) -> str:
    """The same fault with other numbers is the same ending, and so is any that ran too long."""
    if data["status"] == "limit":
        return str(data["error"]["kind"])
    fault = data["error"] and (data["error"]["kind"], data["error"]["line"])
    return json.dumps(data | {"error": fault})


def document(found: Exploration) -> dict[str, Any]:
    outcomes = [ending.data | {"seeds": ending.seeds} for ending in found.endings]
    return {"runs": found.runs, "outcomes": outcomes}
