"""A kernel launch: a machine with one thread for each work-item.

Work-groups run one after another. Within one, a work-item runs until it reaches a barrier,
returns or has had a long turn, and then the next one does, unless `options.switches` says
otherwise. Between steps, `thread` is always the one that takes the next step.
"""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from irdebug.gpu import faults, lds, spaces
from irdebug.gpu.activity import Activity
from irdebug.gpu.group import Arrival, Group
from irdebug.gpu.shape import Shape
from irdebug.interp import FOREVER, Event, Machine, MemoryObject, RunOptions, Value, stack
from irdebug.interp.frames import SWITCHED, Thread
from irdebug.interp.program import LDS_ADDRESS_SPACE
from irdebug.interp.startup import fast_tier
from irdebug.interp.stops import Exited, UndefinedBehavior
from irdebug.ir import Global, Module, PointerType

_TURN_STEPS = 20_000  # so that a work-item that spins on a flag lets another set it
_STACK_BYTES = 2 << 20  # between the stacks of two work-items
_FIRST_STACK = 16 << 20  # keeps 32-bit private addresses apart from those of LDS


class Launch(Machine):
    """Create one with `gpu.startup.start`."""

    def __init__(
        self, module: Module, options: RunOptions, shape: Shape, placement: lds.Placement
    ) -> None:
        super().__init__(module, options, fast_tier)
        self.shape = shape
        self.lds = lds.LocalMemory(self, placement)
        self.arguments: Sequence[Value] = ()
        self.segments: dict[str, MemoryObject | None] = {}  # by the intrinsic that gives each
        self.notes: list[str] = []  # where this launch differs from one on a GPU

        self.group = Group(0, [self.thread], 0)
        self.activity = Activity(self.hooks)
        self._switch_steps = sorted(options.switches)
        self._turn_ends = _TURN_STEPS
        self.due = 0

    def allocate_global(self, variable: Global) -> MemoryObject:
        if variable.address_space == LDS_ADDRESS_SPACE:
            return self.lds.allocate(variable)
        return super().allocate_global(variable)

    def pointer_cast(self, source: PointerType, result: PointerType) -> Callable[[Value], Value]:
        return spaces.segment_cast(self, source, result) or super().pointer_cast(source, result)

    # Running

    def step(self) -> None:
        if self.shown_item != self.item:
            self.look_at(self.item)
        Machine.step(self)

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

    def after_step(self) -> None:
        super().after_step()
        if not self.outcome and (self.item in self.group.waiting or self.steps >= self._turn_ends):
            self._pass_turn()
        self._obey_switch()

    # Turns

    def start_group(self, number: int) -> None:
        assert self.entry
        size, threads = self.shape.group_size, []
        for index in range(size):
            base = self.memory.stack_base + _FIRST_STACK + index * _STACK_BYTES
            threads.append(Thread(base, self.shape.label(number * size + index)))
            self.switch_to(threads[-1])
            frame = stack.new_frame(self, self.entry)
            frame.then = self._returned
            stack.enter(self, frame, self.arguments)
        self.group = Group(number * size, threads, self.steps)
        self.lds.refresh()
        self.lds.date_from(self.steps)
        for hook in self.hooks.group:
            hook()
        self.signal(Event.GROUP)
        self._give_turn(self.group.leader)
        self._obey_switch()

    def wait_at_barrier(self, fences: int) -> None:
        self.group.waiting[self.item] = Arrival(self.call_path(), self.steps, fences)
        self.due = 0

    def _returned(self, _machine: Machine, _value: Value) -> object:
        self._pass_turn()
        return SWITCHED

    def _pass_turn(self) -> None:
        group = self.group
        following = group.next_to_run(self.item + 1)
        if following is None and group.waiting:
            self._open_barrier()
            following = group.next_to_run(group.leader)
        if following is not None:
            return self._give_turn(following)
        number = group.items.stop // self.shape.group_size
        if number == self.shape.groups:
            raise Exited(0)
        return self.start_group(number)

    def _open_barrier(self) -> None:
        if report := self.group.divergence(self.shape, self.module):
            self.add_report(report, report.instruction)
        fences = self.group.open_barrier(self.steps)
        for hook in self.hooks.barrier:
            hook(fences)
        self.signal(Event.BARRIER)

    def _give_turn(self, item: int) -> None:
        self.item = self.shown_item = item
        self.switch_to(self.group.thread_to_run(item))
        self._turn_ends = self.steps + _TURN_STEPS
        self.outcome = self.group.faults.get(item)
        self.due = 0

    def _obey_switch(self) -> None:
        """Ignore the choice of a work-item that cannot run: it was made in a different run."""
        chosen = self.options.switches.get(self.steps)
        if chosen is not None and not self.outcome and self.group.can_run(chosen):
            self.group.leader = chosen
            self._give_turn(chosen)
        self.due = self._next_change()

    def set_switches(self, switches: Mapping[int, int]) -> None:
        super().set_switches(switches)
        self._switch_steps = sorted(switches)
        self._obey_switch()

    def look_at(self, item: int) -> None:
        self.shown_item = item
        self.switch_to(self.group.thread(item))

    # History

    def save_state(self) -> dict[str, Any]:
        shown = self.shown_item
        self.look_at(self.item)
        state, group = super().save_state(), self.group.copy()
        group.put(self.item, state["thread"])
        self.group.put(self.item, self.thread)
        self.look_at(shown)
        return state | {"launch": (group, self.item, self._turn_ends)}

    def load_state(self, state: dict[str, Any]) -> None:
        super().load_state(state)
        group, self.item, self._turn_ends = state["launch"]
        self.group, self.shown_item = group.copy(), self.item
        self.group.put(self.item, self.thread)
        self.lds.date_from(self.group.started)
        self._obey_switch()


def as_launch(machine: Machine | None) -> Launch | None:
    return machine if isinstance(machine, Launch) else None
