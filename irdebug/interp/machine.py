"""The state of one run, and the stepper that advances it."""

import gc
from collections.abc import Callable, Hashable, Sized
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from irdebug.interp.access import Access
from irdebug.interp.draws import Draw
from irdebug.interp.externals import initialize_external
from irdebug.interp.frames import Frame, Thread
from irdebug.interp.memory import Memory, MemoryMark
from irdebug.interp.objects import MemoryObject, Moment, quickly
from irdebug.interp.options import RunOptions
from irdebug.interp.origins import Origin
from irdebug.interp.program import Program
from irdebug.interp.stops import Exited, LimitReached, Outcome, Report, Stop, Unsupported
from irdebug.interp.values import Value
from irdebug.ir.layout import UnsizedType
from irdebug.ir.model import Global, Instruction
from irdebug.ir.module import Function, Module

if TYPE_CHECKING:
    from irdebug.interp.fast.tier import Tier

FOREVER = 1 << 62
_REPORTED_CALLS = 64
# What a snapshot holds by plain assignment.
_SCALAR_STATE = ("steps", "outcome", "draw_count", "last_draw", "first_poison", "last_write")


# Takes the step, the object and the offset of a read. True if the observers need not hear of it.
ReadLogger = Callable[[int, MemoryObject, int], bool]


@dataclass(frozen=True)
class Traps:
    """Reasons for `Machine.run` to pause. They never change what the program does."""

    before: frozenset[Instruction] = frozenset()  # one of these is next
    events: frozenset[str] = frozenset()  # "draw", "poison", "observed" or "finding" happened
    writes: tuple[tuple[int, range], ...] = ()  # bytes of the object with this id were written
    depth: int = 0  # the stack has at most this many frames


NO_TRAPS = Traps()


@dataclass
class Snapshot:
    steps: int
    memory: MemoryMark
    state: dict[str, Any]


class Machine:
    """Create one with `startup.start`. Equal modules, options and input give equal runs."""

    fast_after = 3_000  # steps. A shorter run is over before the fast tier could be imported.

    def __init__(
        self, module: Module, options: RunOptions, read_input: Callable[[], bytes] | None = None
    ) -> None:
        self.module = module
        self.options = options
        self._read_input = read_input or options.stdin.encode
        self.program = Program(self)
        self.layout = self.program.layout
        self.memory = Memory(self.layout.pointer_bits(), options.max_mem)
        self.entry: Function | None = None
        self.buffers: dict[int, MemoryObject] = {}  # given as arguments, by parameter

        self.thread = Thread(self.memory.stack_base)
        self.frames = self.thread.frames
        self.steps = 0  # while an instruction executes, its own number
        self.outcome: Outcome | None = None
        self.output = bytearray()  # both only ever grow
        self.error_output = bytearray()
        self.library: dict[str, Any] = {}  # libc's state; each entry is replaced, never changed
        self.findings: dict[Hashable, Report] = {}
        self.draws: list[Draw] = []
        self.draw_count = 0
        self.last_draw: Draw | None = None
        self.first_poison: Origin | None = None
        self.last_write: Access | None = None

        self.due = FOREVER  # after this step, `attend` has something to do
        self.waiting: dict[Frame, Any] = {}  # frames whose values the fast tier holds, during `run`
        # They may miss accesses to allocas.
        self.observers: list[Callable[[Access], None]] = []
        self.tracer: Callable[[Instruction, Value], None] | None = None
        self.traps = NO_TRAPS
        self.trapped: set[str] = set()  # the events of `traps` in the last step, and "write"

    @cached_property
    def input(self) -> bytes:
        """Standard input, fetched only if the program reads it."""
        return self._read_input()

    @cached_property
    def tier(self) -> "Tier":
        from irdebug.interp.fast.tier import Tier

        return Tier(self)

    @property
    def instruction(self) -> Instruction | None:
        """The one executing, or between steps the next. After a fault, the faulting one."""
        return self.frames[-1].instruction if self.frames else None

    @property
    def now(self) -> Moment:
        return quickly(Moment, (self.steps, self.instruction))

    # Running

    def step(self) -> None:
        """Execute one instruction. The run must not have ended."""
        self.steps += 1
        frame = self.frames[-1]
        pc = frame.pc
        try:
            if self.steps == self.options.max_steps + 1 > 1:
                self.steps -= 1
                raise LimitReached("max-steps", f"the limit of {self.steps:,} steps (--max-steps)")
            fetch, prepare, run, transfers = frame.code.ops[pc] or frame.code.build(pc)
            operands = fetch(frame.registers)
            result = run(self, *(prepare(self, operands) if prepare else operands))
            if not transfers:
                self.define(frame, result)
                frame.pc = pc + 1
        except (Stop, Exited, UnsizedType, MemoryError) as reason:
            self.end(reason)
        if self.steps >= self.due:
            self.attend()

    def define(self, frame: Frame, result: Value) -> None:
        """Give the frame's current instruction its result."""
        frame.registers[frame.pc] = result
        if self.tracer and frame.instruction.name:
            self.tracer(frame.instruction, result)

    def run(self, until: int = FOREVER, traps: Traps = NO_TRAPS) -> bool:
        """Step to step number `until`, the end, or a trap. True if a trap holds on return."""
        self.traps, self.trapped = traps, set()
        # Little garbage is in cycles, but Python would scan every object of the run over and over.
        collecting = gc.isenabled()
        gc.disable()
        waiting = self.waiting
        ask_at = FOREVER if self.tracer else max(self.steps, self.fast_after)
        try:
            while self.steps < until and not self.outcome:
                before = self.steps
                if before >= ask_at or (waiting and self.frames[-1] in waiting):
                    wait = self._run_fast(until)
                    ask_at = self.steps + wait
                if self.steps == before:
                    self.step()
                if traps is not NO_TRAPS and self._is_trapped():
                    return True
            return False
        finally:
            self.traps = NO_TRAPS
            if waiting:
                self.tier.settle()
            if collecting:
                gc.enable()

    def _run_fast(self, until: int) -> int:
        before = self.steps
        wait = self.tier.run(min(until, self.options.max_steps or FOREVER))
        if self.steps > before and self.steps >= self.due:
            self.attend()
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
            self.outcome = Outcome("ok", reason.exit_code, reason.value)
            return
        if isinstance(reason, MemoryError):
            reason = LimitReached("max-mem", "the host has no more memory")
        stop = reason if isinstance(reason, Stop) else Unsupported("a value of a type with no size")
        report = self.report(stop.kind, stop.message, stop.origin, stop.notes)
        self.outcome = Outcome(stop.status, error=report)

    # What instructions tell the machine

    def signal(self, event: str) -> None:
        if event in self.traps.events:
            self.trapped = self.trapped | {event}

    def accessed(self, access: Access) -> None:
        if access.write:
            self.last_write = access
            end = access.offset + access.size
            for id_, watched in self.traps.writes:
                if id_ == access.object.id and watched.start < end and access.offset < watched.stop:
                    self.trapped = self.trapped | {"write"}
        for observer in self.observers:
            observer(access)

    def call_path(self, most: int = FOREVER) -> tuple[Instruction, ...]:
        """The innermost calls that led to the current instruction, and then itself."""
        path = [frame.instruction for frame in self.frames[-most:]]
        if self.steps > self.fast_after and (generated := self.tier.call_path()):
            path[-1:] = generated
        return tuple(path[-most:])

    def report(
        self,
        kind: str,
        message: str,
        origin: Origin | None = None,
        notes: tuple[tuple[str, Moment], ...] = (),
    ) -> Report:
        stack = self.call_path(_REPORTED_CALLS)[-2::-1]
        return Report(kind, message, *self.now, origin, notes, stack, self.thread.label)

    def add_finding(
        self,
        kind: str,
        message: str,
        origin: Origin | None = None,
        notes: tuple[tuple[str, Moment], ...] = (),
        key: Hashable = None,
    ) -> None:
        """Report once for each kind and key. The key defaults to the current instruction."""
        identity = (kind, key or self.instruction)
        if identity not in self.findings:
            self.findings[identity] = self.report(kind, message, origin, notes)
            self.signal("finding")

    # What a kernel launch does differently

    def attend(self) -> None:
        """What must wait until an instruction is complete."""

    def read_logger(self, instruction: Instruction, size: int) -> ReadLogger | None:
        """A short cut past the observers, for the fast tier."""
        return None

    def allocate_global(self, variable: Global) -> MemoryObject:
        size, alignment = self.program.size_and_alignment(variable)
        created = self.memory.allocate("global", f"@{variable.name}", size, alignment)
        created.type = variable.type
        return created

    def initialize_external(self, variable: Global, target: MemoryObject) -> None:
        initialize_external(self, variable, target)

    def switch_to(self, thread: Thread) -> None:
        self.thread, self.frames = thread, thread.frames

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
            "lengths": tuple(map(len, grown)),
        }

    def load_state(self, state: dict[str, Any]) -> None:
        for name in _SCALAR_STATE:
            setattr(self, name, state[name])
        self.switch_to(state["thread"].copy())
        self.library = state["library"].copy()
        output, error_output, draws, findings = state["lengths"]
        del self.output[output:], self.error_output[error_output:], self.draws[draws:]
        self.findings = dict(islice(self.findings.items(), findings))
