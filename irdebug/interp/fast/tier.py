"""Decides when generated code is worth making, and when it is worth running."""

import sys
from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from irdebug.interp.code import Code
from irdebug.interp.fast import handover
from irdebug.interp.fast.exits import BAILS, Finish
from irdebug.interp.fast.functions import Compiler, Resumable
from irdebug.interp.fast.unit import Mode, Unit
from irdebug.interp.frames import Frame
from irdebug.interp.machine import Machine
from irdebug.interp.stops import Exited, Stop
from irdebug.interp.traps import Traps
from irdebug.interp.values import Pointer
from irdebug.ir import Instruction
from irdebug.ir.layout import UnsizedType

# Costs, in steps of the stepper.
COMPILING_AN_INSTRUCTION = 30
ENTERING = 12
_HANDING_OVER_A_FRAME = 8

_SAMPLE_EVERY = 47  # steps; a prime, so that samples seldom fall in step with a loop
_MOST_CREDIT = 2_000
_LONGEST_WAIT = 5_000
_TIDY_EVERY = 200_000
_LARGEST_TIDIED = 8 << 20
_MOST_STEPS = 1 << 29  # Python counts faster below 2**30
_DEEPEST = 4_000  # calls. They take none of the C stack, but count towards Python's limit.
_ROOM_FOR_THE_REST = 1_000


class Tier:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _DEEPEST + _ROOM_FOR_THE_REST))
        self._heat: Counter[Code] = Counter()  # an estimate of the steps in each function
        self._unit = lru_cache(4)(lambda mode: Compiler(machine, mode, self._is_worth_calling))
        self._suspended = machine.suspended
        self._latest: tuple[Traps, Compiler] | None = None
        self._running: Unit | None = None
        self._credit = _MOST_CREDIT  # recent fast steps, less the cost of entering and leaving
        self._wait = self._tidy_at = 0
        self.steps = 0  # all that generated code has executed

    def running_calls(self) -> list[Instruction]:
        """The calls that generated code is in the middle of. They have no frames."""
        return handover.running_calls(self._running) if self._running else []

    def _is_hot(self, code: Code, more: int) -> bool:
        self._heat[code] += more
        return self._heat[code] >= COMPILING_AN_INSTRUCTION * len(code.instructions)

    def _is_worth_calling(self, code: Code) -> bool:
        return self._is_hot(code, 4 * _SAMPLE_EVERY)

    def run(self, until: int) -> int:
        """Go as far as generated code can, which may be nowhere.

        Returns how many steps the stepper should take before asking again.
        """
        machine = self._machine
        frame, traps = machine.frames[-1], machine.traps
        budget = min(min(until, machine.due) - machine.steps, _MOST_STEPS)
        if frame in self._suspended:
            return self._wake(frame, budget)
        if not self._is_hot(frame.code, _SAMPLE_EVERY) or len(machine.frames) <= traps.depth:
            return _SAMPLE_EVERY
        if budget < len(frame.code.instructions):
            return max(1, min(budget, _SAMPLE_EVERY))
        unit = self._unit_for(traps)
        resumable = unit.resumable(frame.code)
        if not resumable:
            return _SAMPLE_EVERY
        if frame.pc not in resumable.entries:
            return resumable.distances[frame.pc]
        before = machine.steps
        frames = self._resume(unit, resumable, frame, budget)
        return self._pause_after(machine.steps - before - ENTERING - frames * _HANDING_OVER_A_FRAME)

    def _unit_for(self, traps: Traps) -> Compiler:
        if not self._latest or self._latest[0] is not traps:
            watched = frozenset(id_ for id_, _ in traps.writes)
            hooks = self._machine.hooks
            mode = Mode(traps.before, watched, bool(hooks.read or hooks.write))
            self._latest = (traps, self._unit(mode))
        return self._latest[1]

    def _pause_after(self, gain: int) -> int:
        self._credit = min(self._credit + gain, _MOST_CREDIT)
        if self._credit >= 0 or not ENTERING:
            self._wait = self._wait // 2 if gain > 0 else self._wait
            return 1
        self._credit, self._wait = 0, min(2 * self._wait + 7, _LONGEST_WAIT)
        return self._wait

    def _tidy(self, frame: Frame) -> None:
        """An array is quicker to use once it is known to be written throughout."""
        self._tidy_at = self._machine.steps + _TIDY_EVERY
        for target in {value.object for value in frame.registers if type(value) is Pointer}:
            if target.size <= _LARGEST_TIDIED:
                target.compact()

    def _resume(self, unit: Unit, resumable: Resumable, frame: Frame, budget: int) -> int:
        machine = self._machine
        given = resumable.arguments(machine, frame)
        if given is None:
            return 0
        limit = machine.options.max_stack_depth
        # One less than the room left: a call makes its frame before it finds the depth used up.
        depth = min(_DEEPEST, limit - len(machine.frames) - 1) if limit else _DEEPEST
        if depth < 0:
            return 0
        first_id = frame.registers[0].object.id if resumable.in_locals else 0
        if machine.steps >= self._tidy_at:
            self._tidy(frame)
        head = resumable.entries[frame.pc]
        start = partial(resumable.run, budget, depth, frame.stack_top, first_id, head, given)
        return self._enter(unit, frame, budget, start, None)

    def _wake(self, frame: Frame, budget: int) -> int:
        machine, (unit, generator) = self._machine, self._suspended.pop(frame)
        if budget < len(frame.code.instructions) or len(machine.frames) <= machine.traps.depth:
            handover.settle(unit, frame, generator)
        else:
            self._enter(unit, frame, budget, lambda: generator, budget)
        return 1

    def _enter(
        self, unit: Unit, frame: Frame, budget: int, start: Callable[[], Any], sent: int | None
    ) -> int:
        """Code that resumes a frame never returns, unless it is a generator that can wait."""
        unit.begin(budget)
        self._running, before = unit, self._machine.steps
        try:
            generator = start()
            handover.pause(unit, frame, generator.send(sent))
        except (*BAILS, Finish, Stop, Exited, UnsizedType, MemoryError) as reason:
            self._running = None
            return handover.hand_over(unit, frame, reason)
        finally:
            self.steps += self._machine.steps - before
        self._running, self._suspended[frame] = None, (unit, generator)
        return 0

    def settle(self) -> None:
        """Bring the frames that are waiting up to date, for anyone to look at."""
        while self._suspended:
            frame, (unit, generator) = self._suspended.popitem()
            handover.settle(unit, frame, generator)
