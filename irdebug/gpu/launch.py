"""A kernel launch: a machine with one thread for each work-item.

Work-groups run one after another. Within one, a work-item runs until it reaches a barrier,
returns or has had a long turn, and then the next one does, unless `options.switches` says
otherwise. Between steps, `thread` is always the one that takes the next step.
"""

from bisect import bisect_right
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from irdebug.gpu import faults, lds
from irdebug.gpu.activity import Activity
from irdebug.gpu.group import Arrival, Group
from irdebug.gpu.races import RaceChecker
from irdebug.gpu.results import check_result
from irdebug.gpu.shape import Shape
from irdebug.gpu.touches import Touch, is_atomic
from irdebug.interp import stack
from irdebug.interp.access import Access
from irdebug.interp.frames import SWITCHED, Thread
from irdebug.interp.machine import FOREVER, NO_TRAPS, Machine, ReadLogger, Traps
from irdebug.interp.objects import MemoryObject, quickly
from irdebug.interp.options import RunOptions
from irdebug.interp.program import LDS_ADDRESS_SPACE
from irdebug.interp.stops import Exited, Report, Stop, UndefinedBehavior
from irdebug.interp.values import Value
from irdebug.ir.model import Global, Instruction
from irdebug.ir.module import Module

_TURN_STEPS = 20_000  # so that one which spins on a flag lets another set it
_MAX_UNFILED = 100_000  # reads that the race checker may put off
_STACK_BYTES = 2 << 20  # between the stacks of two work-items
_FIRST_STACK = 16 << 20  # keeps 32-bit private addresses apart from those of LDS


class Launch(Machine):
    """Create one with `gpu.startup.start`."""

    group: Group

    def __init__(
        self, module: Module, options: RunOptions, shape: Shape, placement: lds.Placement
    ) -> None:
        super().__init__(module, options)
        self.shape = shape
        self.lds = lds.LocalMemory(self, placement)
        self.arguments: Sequence[Value] = ()
        self.segments: dict[str, MemoryObject | None] = {}  # by the intrinsic that gives each
        self.notes: list[str] = []  # where this launch differs from one on a GPU
        self.group = Group(0, [self.thread], 0)
        self.item = 0  # takes the next step
        self.shown_item = 0  # whose `thread` is; see `look_at`
        self.races = RaceChecker(self)
        self.activity = Activity()
        self.observers.append(self._observe)
        self._switch_steps = sorted(options.switches)
        self._turn_ends = _TURN_STEPS
        self.due = 0
        self._result: tuple[Access, int, int] | None = None  # a write, its step and its pc

    def allocate_global(self, variable: Global) -> MemoryObject:
        if variable.address_space == LDS_ADDRESS_SPACE:
            return self.lds.allocate(variable)
        return super().allocate_global(variable)

    def initialize_external(self, variable: Global, target: MemoryObject) -> None:
        if target.kind == lds.KIND:
            return target.forget_contents()
        return super().initialize_external(variable, target)

    # Running

    def step(self) -> None:
        if self.shown_item != self.item:
            self.look_at(self.item)
        Machine.step(self)

    def run(self, until: int = FOREVER, traps: Traps = NO_TRAPS) -> bool:
        self.look_at(self.item)
        return super().run(until, traps)

    def end(self, reason: Exception) -> None:
        if not isinstance(reason, UndefinedBehavior):
            return super().end(reason)
        super().end(faults.by_its_cause(reason))
        # The real mistake may be a race with a write that is yet to come. To find it, the others
        # each get a turn before the fault ends the run.
        if self.outcome and faults.comes_from_unwritten(reason, self.lds.objects):
            self.group.faults[self.item], self.outcome = self.outcome, None
            self._turn_ends = self.due = 0
        return None

    def _next_change(self) -> int:
        """The next step after which another work-item may get a turn without a barrier."""
        steps = self._switch_steps
        index = bisect_right(steps, self.steps)
        return min(self._turn_ends, steps[index] if index < len(steps) else FOREVER)

    def attend(self) -> None:
        self.races.judge_overwrites()
        try:
            self._check_result()
            if not self.outcome and (
                self.item in self.group.waiting or self.steps >= self._turn_ends
            ):
                self._pass_turn()
        except Stop as reason:
            self.end(reason)
        self._obey_switch()

    def _check_result(self) -> None:
        result, self._result = self._result, None
        if result and result[1] == self.steps and not self.outcome and self.frames:
            frame = self.frames[-1]
            following, frame.pc = frame.pc, result[2]  # a report must name the store
            check_result(self, result[0])
            frame.pc = following

    # Turns

    def start_group(self, number: int) -> None:
        assert self.entry
        size, threads = self.shape.group_size, []
        for index in range(size):
            base = self.memory.stack_base + _FIRST_STACK + index * _STACK_BYTES
            threads.append(Thread(base, self.shape.label(number * size + index)))
            self.switch_to(threads[-1])
            frame = stack.new_frame(self, self.entry)
            frame.then = _returned
            stack.enter(self, frame, self.arguments)
        self.group, self.activity = Group(number * size, threads, self.steps), Activity()
        self.lds.refresh()
        self.lds.date_from(self.steps)
        self.signal("group")
        self._give_turn(self.group.leader)
        self._obey_switch()

    def wait_at_barrier(self, fences: int) -> None:
        self.group.waiting[self.item] = Arrival(self.call_path(), self.steps, fences)
        self.due = 0

    def _pass_turn(self) -> None:
        group = self.group
        self.races.file_reads(at_least=_MAX_UNFILED)
        following = group.next_to_run(self.item + 1)
        if following is None and group.waiting:
            self._open_barrier()
            following = group.next_to_run(group.leader)
        if following is not None:
            return self._give_turn(following)
        number = group.items.stop // self.shape.group_size
        if number == self.shape.groups:
            raise Exited(0)
        self.races.end_group()
        return self.start_group(number)

    def _open_barrier(self) -> None:
        if report := self.group.divergence(self.shape, self.module):
            self.add_report(report, report.instruction)
        self.races.barrier(self.group.open_barrier(self.steps))
        self.activity.barrier()
        self.signal("barrier")

    def _give_turn(self, item: int) -> None:
        self.item = self.shown_item = item
        self.switch_to(self.group.thread_to_run(item))
        self._turn_ends = self.steps + _TURN_STEPS
        self.outcome = self.group.faults.get(item)
        self.due = 0

    def _obey_switch(self) -> None:
        """A choice of one that cannot run is ignored: it comes from a run that went otherwise."""
        chosen = self.options.switches.get(self.steps)
        if chosen is not None and not self.outcome and self.group.can_run(chosen):
            self.group.leader = chosen
            self._give_turn(chosen)
        self.due = self._next_change()

    def set_switches(self, switches: Mapping[int, int]) -> None:
        """Change the choices from this step on. Those before it must stay as they are."""
        self.options = replace(self.options, switches=switches)
        self._switch_steps = sorted(switches)
        self._obey_switch()

    def look_at(self, item: int) -> None:
        """Show the frames of any work-item of this group, until the run next moves."""
        self.shown_item = item
        self.switch_to(self.group.thread(item))

    # Checking

    def _observe(self, access: Access) -> None:
        target, offset, size, write = access
        kind = target.kind
        if kind == "stack" or target.constant or not size:
            return
        races, frame, local = self.races, self.frames[-1], kind == lds.KIND
        instruction = frame.code.instructions[frame.pc]
        touch = quickly(
            Touch, (self.item, self.steps, instruction, target.base + offset, size, write)
        )
        atomic = (instruction.flags or instruction.callee) and is_atomic(instruction)
        if local:
            self.activity.record(touch)
            if not (write or atomic or races.local.writes):
                races.unfiled.append(touch)
                return
        if atomic:
            races.handoffs.atomic(touch, self.group)
        races.check(touch, target, local)
        if write and (races.overwrites or not local):
            self.due = 0
            self._result = None if local else (access, self.steps, frame.pc)

    def read_logger(self, instruction: Instruction, size: int) -> ReadLogger | None:
        """Most of a kernel's accesses are reads of LDS that no write has come before."""
        races = self.races

        def log(step: int, target: MemoryObject, offset: int) -> bool:
            if target.kind != lds.KIND or races.local.writes or target.constant:
                return target.kind == "stack"
            touch = quickly(
                Touch, (self.item, step, instruction, target.base + offset, size, False)
            )
            self.activity.record(touch)
            races.unfiled.append(touch)
            return True

        return None if is_atomic(instruction) else log

    def fence(self, orderings: frozenset[str]) -> None:
        self.races.handoffs.fence(orderings, self.item, self.steps, self.group)

    def add_report(self, report: Report, key: Hashable) -> None:
        """As `add_finding`, for one that is not about the current instruction alone."""
        if (report.kind, key) not in self.findings:
            self.findings[report.kind, key] = report
            self.signal("finding")

    # History

    def save_state(self) -> dict[str, Any]:
        shown = self.shown_item
        self.look_at(self.item)
        state, group = super().save_state(), self.group.copy()
        group.put(self.item, state["thread"])
        self.group.put(self.item, self.thread)
        self.look_at(shown)
        checkers = (self.races.save(), self.activity.save())
        return state | {"launch": (group, self.item, self._turn_ends, *checkers)}

    def load_state(self, state: dict[str, Any]) -> None:
        super().load_state(state)
        group, self.item, self._turn_ends, races, activity = state["launch"]
        self.group, self.shown_item, self._result = group.copy(), self.item, None
        self.group.put(self.item, self.thread)
        self.races.load(races)
        self.activity.load(activity)
        self.lds.date_from(self.group.started)
        self._obey_switch()


def _returned(machine: Machine, _value: Value) -> object:
    assert isinstance(machine, Launch)
    machine._pass_turn()
    return SWITCHED
