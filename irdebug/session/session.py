"""The one model: the program, its run, the breakpoints, the selection and the target."""

from collections.abc import Callable, Generator, Hashable, Iterable
from dataclasses import dataclass
from enum import Flag, auto
from typing import Any, TypeVar

from irdebug.backend.target import TargetOptions
from irdebug.debug import runs
from irdebug.debug.breakpoints import Armed, Breakpoint
from irdebug.debug.debugger import Debugger
from irdebug.errors import InputError
from irdebug.interp.frames import Frame
from irdebug.interp.machine import Machine
from irdebug.interp.options import RunOptions
from irdebug.ir.module import Function, Module
from irdebug.session.answers import Answers
from irdebug.session.requests import Request
from irdebug.session.table import Reply, Work, finish, split_command

T = TypeVar("T")


class Change(Flag):
    PROGRAM = auto()  # another module; every other flag is set too
    RUN = auto()  # another step, or another run
    SELECTION = auto()  # the cursor, the marked lines or the frame
    BREAKPOINTS = auto()
    TARGET = auto()
    VIEW = auto()  # the state of some pane, or the radix
    LAYOUT = auto()  # which panes are on show


EVERYTHING = ~Change(0)


@dataclass(frozen=True)
class Source:
    """Where a module came from, if it can be loaded again."""

    path: str
    load: Callable[[], Module]


class Session:
    def __init__(self) -> None:
        self.module = Module("", "", "")
        self.source: Source | None = None
        self.load_problem = ""  # of the last reload; `module` is then the last good one
        self.options = RunOptions()
        self.target = TargetOptions()
        self.debugger: Debugger | None = None
        self.start_problem = ""  # why there is no debugger
        self.breakpoints: dict[int, Breakpoint] = {}
        self._armed: Armed | None = None

        self.cursor = 1  # the selected line of the IR
        self.marked: frozenset[int] = frozenset()  # its partners, as some pane sees them
        self.frame_number = 0  # 0 is the innermost
        self.radix = "signed"
        self.search = ""
        self.pane = "values"
        self.zoomed = ""  # the pane that fills the screen
        self.modes: frozenset[str] = frozenset()  # such as "lesson"; each brings keys of its own
        self.activity = ""  # what a slow command is doing, where "working" would not say it
        self.answer: Reply | None = None  # the last reply that had rows

        self.answers = Answers()
        self.sandboxed = False  # refuse commands that reach the host
        self.screen: Callable[[Request], None] | None = None
        self._states: dict[type, Any] = {}
        self._listeners: list[Callable[[Change], None]] = []

    # Commands and changes

    def begin(self, line: str, *, trusted: bool = True) -> Reply | Work[Reply]:
        """Carry out a quick command, or return the work of a slow one, not yet begun.

        Raises InputError with a message for the user, as the work may too.
        """
        if not line.strip():
            return Reply()
        command, arguments = split_command(line)
        if command.reaches_host and (self.sandboxed or not trusted):
            raise InputError(f"'{command.name}' is not allowed here: it reaches the host.")
        result = command.action(self, arguments)
        return self._reply_later(result) if isinstance(result, Generator) else self._reply(result)

    def _reply_later(self, work: Work[Reply | str | None]) -> Work[Reply]:
        return self._reply((yield from work))

    def _reply(self, answer: Reply | str | None) -> Reply:
        reply = answer if isinstance(answer, Reply) else Reply(answer or "")
        if reply.rows:
            self.answer = reply
            self.announce(Change.LAYOUT)
        return reply

    def perform(self, line: str, *, trusted: bool = True) -> Work[Reply]:
        """For a command that issues other commands."""
        begun = self.begin(line, trusted=trusted)
        return begun if isinstance(begun, Reply) else (yield from begun)

    def execute(self, line: str) -> Reply:
        """Like `perform`, but at once."""
        return finish(self.perform(line))

    def subscribe(self, listener: Callable[[Change], None]) -> None:
        self._listeners.append(listener)

    def announce(self, change: Change) -> None:
        if Change.BREAKPOINTS in change:
            self._armed = None
        for listener in self._listeners:
            listener(change)

    def request(self, request: Request, otherwise: str = "") -> None:
        """Ask the screen for something. With no screen, `otherwise` is the error to raise."""
        if self.screen:
            self.screen(request)
        elif otherwise:
            raise InputError(otherwise)

    def ask(self, analysis: Callable[..., T], *arguments: Hashable) -> Work[T]:
        """An analysis's answer, remembered, and computed off the screen's thread."""
        if not self.answers.has(analysis, *arguments):
            yield lambda: self.answers.get(analysis, *arguments)
        return self.answers.get(analysis, *arguments)

    def state(self, kind: type[T]) -> T:
        """This session's one instance of a class, such as the state of a pane."""
        if kind not in self._states:
            self._states[kind] = kind()
        state: T = self._states[kind]
        return state

    def forget_views(self) -> None:
        """Put the panes back as they start. State with `lasting = True` stays."""
        self._states = {k: s for k, s in self._states.items() if getattr(s, "lasting", False)}
        self.radix, self.search, self.zoomed, self.answer = "signed", "", "", None

    # The program and its run

    def open(
        self,
        module: Module,
        options: RunOptions,
        target: TargetOptions,
        source: Source | None = None,
        breakpoints: Iterable[Breakpoint] = (),
    ) -> None:
        """Show a module. It need not be possible to run it."""
        options = runs.capped(options)
        self.module, self.options, self.target, self.source = module, options, target, source
        self.breakpoints = {breakpoint_.number: breakpoint_ for breakpoint_ in breakpoints}
        self.load_problem = self.start_problem = ""
        self.answer, self.marked, self.frame_number = None, frozenset(), 0
        try:
            self.debugger = Debugger(runs.start(module, options, target=target))
        except InputError as problem:
            self.debugger, self.start_problem = None, str(problem)
        self.cursor = self._starting_line()
        self.announce(EVERYTHING)

    def _starting_line(self) -> int:
        module = self.module
        wanted = module.functions.get(self.target.function.removeprefix("@"))
        if not wanted and self.frame:
            return self.frame.instruction.line
        function = wanted or next(iter(module.defined_functions), None)
        return max(function.line, 1) if function else 1

    def start(self, options: RunOptions) -> None:
        """A new run at step 0. If the options are bad, the old run stays."""
        options = runs.capped(options)
        self.debugger = Debugger(runs.start(self.module, options, target=self.target))
        self.options, self.start_problem, self._armed, self.answer = options, "", None, None
        self.announce(Change.LAYOUT)
        self.moved()

    def require_run(self) -> Debugger:
        if not self.debugger:
            raise InputError("Nothing is running. Choose a function with start.")
        return self.debugger

    @property
    def machine(self) -> Machine | None:
        return self.debugger.machine if self.debugger else None

    @property
    def armed(self) -> Armed:
        if not self._armed:
            self._armed = Armed(self.require_run(), self.breakpoints.values())
        return self._armed

    @property
    def frames(self) -> list[Frame]:
        """Outermost first. After the end of a run, the frame that returned last."""
        machine = self.machine
        if not machine:
            return []
        return machine.frames or [frame for frame in [machine.thread.last_frame] if frame]

    @property
    def frame(self) -> Frame | None:
        frames = self.frames
        return frames[-1 - min(self.frame_number, len(frames) - 1)] if frames else None

    def moved(self) -> None:
        """The run is at another step: follow it with the selection."""
        self.frame_number, self.marked = 0, frozenset()
        if self.frame:
            self.cursor = self.frame.instruction.line
        self.announce(Change.RUN | Change.SELECTION)

    # The selection

    def select(self, line: int, marked: Iterable[int] = ()) -> None:
        line, marked = max(1, min(line, len(self.module.lines))), frozenset(marked)
        if (line, marked) != (self.cursor, self.marked):
            self.cursor, self.marked = line, marked
            self.announce(Change.SELECTION)

    @property
    def function(self) -> Function | None:
        """The one at the cursor, or else the nearest."""
        functions = self.module.defined_functions
        following = (function for function in functions if function.line >= self.cursor)
        return self.module.function_at(self.cursor) or next(
            following, functions[-1] if functions else None
        )

    def show(self, pane: str) -> None:
        """Bring a side pane to the front."""
        self.pane = pane
        self.zoomed = self.zoomed and pane
        self.announce(Change.LAYOUT)

    def set_target(self, target: TargetOptions) -> None:
        self.target = target
        self.announce(Change.TARGET)
