"""The state of one run, and the stepper that advances it."""

import gc
from collections.abc import Callable, Mapping, Sized
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, Protocol

from irdebug.interp.frames import Frame, Thread
from irdebug.interp.hooks import Hooks
from irdebug.interp.memory.objects import Access, MemoryObject, ObjectKind, new_tuple
from irdebug.interp.memory.space import MemoryMark
from irdebug.interp.options import RunOptions
from irdebug.interp.program import LoadedProgram
from irdebug.interp.state import RunState
from irdebug.interp.stops import Exited, Kind, LimitReached, Outcome, Status, Stop, Unsupported
from irdebug.interp.traps import NO_TRAPS, Event, Traps
from irdebug.interp.values import Value
from irdebug.ir import Function, Global, Instruction, Module, PointerType
from irdebug.ir.layout import DataLayout, UnsizedType

FOREVER = 1 << 62
# What a snapshot holds by plain assignment.
_SCALAR_STATE = ("steps", "outcome", "draw_count", "last_draw", "first_poison", "last_write")


class FastTier(Protocol):
    """What the stepper asks of `fast.tier.Tier`."""

    def run(self, until: int) -> int: ...
    def settle(self) -> None: ...
    def running_calls(self) -> list[Instruction]: ...


@dataclass
class Snapshot:
    steps: int
    memory: MemoryMark
    state: dict[str, Any]


class Machine(RunState):
    """Create one with `startup.start`. Equal modules, options and input give equal runs."""

    fast_after = 3_000  # steps. A shorter run is over before the fast tier could be imported.
    restart: Callable[[RunOptions], "Machine"]  # calls again whatever started this run
    read_input: Callable[[], bytes] | None = None  # in place of `options.stdin`

    def __init__(
        self, module: Module, options: RunOptions, make_tier: Callable[["Machine"], FastTier]
    ) -> None:
        super().__init__(DataLayout(module.layout.text, options.vscale), options)
        self.module, self._make_tier = module, make_tier
        self.program = LoadedProgram(self)
        self.hooks = Hooks()
        self.entry: Function | None = None
        self.buffers: dict[int, MemoryObject] = {}  # given as arguments, by parameter

        self.switch_to(Thread(self.memory.stack_base))
        self.item = 0  # the number of the thread that takes the next step
        self.shown_item = 0  # the number of `thread`; see `look_at`
        self.outcome: Outcome | None = None
        self.output = bytearray()  # it only grows, so a snapshot keeps just its length
        self.error_output = bytearray()
        self.library: dict[str, Any] = {}  # libc's state; each entry is replaced, never changed
        self.last_write: Access | None = None
        self.due = FOREVER  # `after_step` is called once this step is complete
        self.suspended: dict[Frame, Any] = {}  # in `run`: frames that wait in generated code

    @cached_property
    def input(self) -> bytes:
        """Standard input, fetched only if the program reads it."""
        return (self.read_input or self.options.stdin.encode)()

    @cached_property
    def tier(self) -> FastTier:
        return self._make_tier(self)

    @property
    def instruction(self) -> Instruction | None:
        return self.frames[-1].instruction if self.frames else None

    def call_path(self, most: int = FOREVER) -> tuple[Instruction, ...]:
        path = [frame.instruction for frame in self.frames[-most:]]
        if self.steps > self.fast_after:
            path[-1:-1] = self.tier.running_calls()
        return tuple(path[-most:])

    # Running

    def step(self) -> None:
        """Execute one instruction. The run must not have ended."""
        self.steps += 1
        frame = self.frames[-1]
        pc = frame.pc
        try:
            if self.steps == self.options.max_steps + 1 > 1:
                self.steps -= 1
                limit = f"the limit of {self.steps:,} steps (--max-steps)"
                raise LimitReached(Kind.MAX_STEPS, limit)
            fetch, prepare, run, transfers = frame.code.ops[pc] or frame.code.build(pc)
            operands = fetch(frame.registers)
            result = run(self, *(prepare(self, operands) if prepare else operands))
            if not transfers:
                frame.registers[pc] = result
                if self.hooks.result:
                    self.define(frame, result)
                frame.pc = pc + 1
        except (Stop, Exited, UnsizedType, MemoryError) as reason:
            self.end(reason)
        if self.steps >= self.due:
            self.after_step()

    def define(self, frame: Frame, result: Value) -> None:
        """Give the frame's current instruction its result."""
        frame.registers[frame.pc] = result
        if self.hooks.result and frame.instruction.name:
            for hook in self.hooks.result:
                hook(frame.instruction, result)

    def run(self, until: int = FOREVER, traps: Traps = NO_TRAPS) -> bool:
        """Step to step number `until`, the end, or a trap. True if a trap holds on return."""
        self.look_at(self.item)
        self.traps, self.trapped = traps, set()
        # Little garbage is in cycles, but Python would scan every object of the run over and over.
        collecting = gc.isenabled()
        gc.disable()
        suspended = self.suspended
        ask_at = FOREVER if self.hooks.result else max(self.steps, self.fast_after)
        try:
            while self.steps < until and not self.outcome:
                before = self.steps
                if before >= ask_at or (suspended and self.frames[-1] in suspended):
                    wait = self._run_fast(until)
                    ask_at = self.steps + wait
                if self.steps == before:
                    self.step()
                if traps is not NO_TRAPS and self._is_trapped():
                    return True
            return False
        finally:
            self.traps = NO_TRAPS
            if suspended:
                self.tier.settle()
            if collecting:
                gc.enable()

    def _run_fast(self, until: int) -> int:
        before = self.steps
        wait = self.tier.run(min(until, self.options.max_steps or FOREVER))
        if self.steps > before and self.steps >= self.due:
            self.after_step()
            return 0
        return wait

    def _is_trapped(self) -> bool:
        if self.trapped:
            return True
        if self.outcome:
            return False
        return len(self.frames) <= self.traps.depth or self.instruction in self.traps.before

    def end(self, reason: Exception) -> None:
        if isinstance(reason, Exited):
            self.outcome = Outcome(Status.OK, reason.exit_code, reason.value)
            return
        if isinstance(reason, MemoryError):
            reason = LimitReached(Kind.MAX_MEM, "the host has no more memory")
        stop = reason if isinstance(reason, Stop) else Unsupported("a value of a type with no size")
        report = self.report(stop.kind, stop.message, stop.origin, stop.notes)
        self.outcome = Outcome(stop.status, error=report)

    def wrote(self, target: MemoryObject, offset: int, size: int) -> None:
        self.last_write = new_tuple(Access, (target, offset, size))
        for id_, watched in self.traps.writes:
            if id_ == target.id and watched.start < offset + size and offset < watched.stop:
                self.trapped = self.trapped | {Event.WRITE}

    def fence(self, orderings: frozenset[str]) -> None:
        for hook in self.hooks.fence:
            hook(orderings)

    def switch_to(self, thread: Thread) -> None:
        self.thread, self.frames, self.thread_label = thread, thread.frames, thread.label

    # What a kernel launch does differently

    def after_step(self) -> None:
        self.due = FOREVER
        try:
            for hook in self.hooks.after_step:
                hook()
        except Stop as reason:
            self.end(reason)

    def allocate_global(self, variable: Global) -> MemoryObject:
        size, alignment = self.program.size_and_alignment(variable)
        created = self.memory.allocate(ObjectKind.GLOBAL, f"@{variable.name}", size, alignment)
        created.type = variable.type
        return created

    def pointer_cast(self, source: PointerType, result: PointerType) -> Callable[[Value], Value]:
        """For `addrspacecast`. A narrower address space shows the low bits of the same address."""
        return lambda pointer: pointer

    def look_at(self, item: int) -> None:
        """Show the frames of any thread, until the run next moves."""

    def set_switches(self, switches: Mapping[int, int]) -> None:
        """Change the choices of thread from this step on. Those before it must stay as they are."""
        self.options = replace(self.options, switches=switches)

    # History

    def snapshot(self) -> Snapshot:
        return Snapshot(self.steps, self.memory.mark(), self.save_state())

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a snapshot. Memory must first be rewound through all later ones."""
        self.memory.rewind(snapshot.memory)
        self.load_state(snapshot.state)

    def save_state(self) -> dict[str, Any]:
        """Everything but memory."""
        grown: list[Sized] = [self.output, self.error_output, self.draws, self.findings]
        return {name: getattr(self, name) for name in _SCALAR_STATE} | {
            "thread": self.thread.copy(),
            "library": self.library.copy(),
            "checkers": [(checker, checker.save()) for checker in self.hooks.rewound],
            "lengths": tuple(map(len, grown)),
        }

    def load_state(self, state: dict[str, Any]) -> None:
        for name in _SCALAR_STATE:
            setattr(self, name, state[name])
        self.switch_to(state["thread"].copy())
        self.library = state["library"].copy()
        for checker, saved in state["checkers"]:
            checker.load(saved)
        output, error_output, draws, findings = state["lengths"]
        del self.output[output:], self.error_output[error_output:], self.draws[draws:]
        self.findings = dict(islice(self.findings.items(), findings))
