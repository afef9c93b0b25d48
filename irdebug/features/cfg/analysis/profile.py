"""Counts blocks and edges on a second copy of a run, so that the first pays nothing for it."""

from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from time import perf_counter

from irdebug.features.cfg.drawing import Counts
from irdebug.interp.frames import Frame
from irdebug.interp.machine import Machine
from irdebug.interp.options import RunOptions
from irdebug.ir.model import Instruction
from irdebug.ir.module import Function

MAX_STEPS = 20_000_000  # bounds the memory and the time that counting takes
_BATCH = 500  # steps between looks at the clock
_CALLED = ""  # stands for the source of the edge into a function's first block


class Profile:
    """Keeps the step of each arrival, so the counts at any earlier step need no replay."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._arrivals: dict[str, dict[tuple[str, str], array[int]]]
        self._arrivals = defaultdict(lambda: defaultdict(partial(array, "I")))
        self._leaving: dict[Frame, Instruction] = {}  # an invoke's edge is taken steps later

    @property
    def steps(self) -> int:
        return self._machine.steps

    def adopt(self, options: RunOptions) -> bool:
        """Go on as a run with these options, unless what is counted would have been different."""
        machine = self._machine
        mine = machine.options
        if options is mine or options == mine:
            return True
        if replace(options, switches=mine.switches) != mine:
            return False
        if _up_to(options.switches, self.steps - 1) != _up_to(mine.switches, self.steps - 1):
            return False
        if self.steps in mine.switches and self.steps not in options.switches:
            return False
        machine.set_switches(options.switches)
        return True

    def advance(self, step: int, seconds: float) -> bool:
        """Count towards a step for about so long. True once there is no more to do."""
        machine, step, deadline = self._machine, min(step, MAX_STEPS), perf_counter() + seconds
        while machine.steps < step and not machine.outcome:
            if perf_counter() > deadline:
                return False
            self._run(min(step, machine.steps + _BATCH))
        return True

    def _run(self, until: int) -> None:
        machine, leaving = self._machine, self._leaving
        while machine.steps < until and not machine.outcome:
            frame = machine.frames[-1]
            at = frame.instruction
            machine.step()
            if not at.index:
                self._arrive(_CALLED, at)
            if at.labels and at.opcode != "phi":
                if at.callee:
                    leaving[frame] = at
                elif frame.pc != at.index or not machine.outcome:
                    self._arrive(at.block, frame.instruction)
            if leaving and machine.frames:
                frame = machine.frames[-1]
                if frame in leaving and frame.pc != leaving[frame].index:
                    self._arrive(leaving.pop(frame).block, frame.instruction)

    def _arrive(self, source: str, at: Instruction) -> None:
        self._arrivals[at.function][source, at.block].append(self._machine.steps)

    def counts(self, function: Function, step: int, following: Instruction | None) -> Counts:
        """After `step` steps. A block counts from the moment that its first instruction is next."""
        arrivals = self._arrivals[function.name].items()
        edges = {edge: bisect_right(steps, step) for edge, steps in arrivals if steps[0] <= step}
        blocks: Counter[str] = Counter()
        for (_, target), times in edges.items():
            blocks[target] += times
        if following is function.instructions[0]:
            blocks[function.blocks[0].name] += 1
        return Counts(blocks, {edge: n for edge, n in edges.items() if edge[0] != _CALLED})


def _up_to(switches: Mapping[int, int], last: int) -> dict[int, int]:
    return {step: item for step, item in switches.items() if step <= last}
