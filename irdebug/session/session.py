"""The one model: it holds the owners of all state, opens programs and carries out commands."""

from collections.abc import Callable, Generator, Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from irdebug.backend.target import LdsOptions, Target
from irdebug.debug import runs
from irdebug.debug.breakpoints import Breakpoint
from irdebug.debug.debugger import Debugger
from irdebug.errors import InputError
from irdebug.interp import Frame, Machine, RunOptions
from irdebug.ir import Function, Module
from irdebug.options import one_of
from irdebug.session import parts
from irdebug.session.answers import Answers
from irdebug.session.commands import Result, split_command
from irdebug.session.features import panes
from irdebug.session.pages import Viewport, views_of
from irdebug.session.replies import Reply
from irdebug.session.requests import Choose, Focus, Request
from irdebug.session.settings import Settings, Subject
from irdebug.session.state import EVERYTHING, Change, Lifetime, State
from irdebug.view import Page, Row
from irdebug.work import Work, as_work, finish

T = TypeVar("T")
S = TypeVar("S", bound=State)


class Session:
    def __init__(self, *, sandboxed: bool = False, ceilings: Mapping[str, int] = {}) -> None:
        """A sandboxed session refuses commands that reach the host.

        No run of it may pass the ceilings, which are limits by their names in RunOptions.
        """
        self.sandboxed, self._ceilings = sandboxed, ceilings
        self._screen: Callable[[Request], bool] | None = None
        self._listeners: list[Callable[[Change], None]] = []
        self._states: dict[type[State], Any] = {}
        self.answers = Answers()
        self.program = parts.OpenProgram(self._announce)
        self.configuration = parts.Configuration(self._announce)
        self.run = parts.CurrentRun(self._announce)
        self.breakpoints = parts.Breakpoints(self._announce)
        self.selection = parts.Selection(self._announce)
        self.layout = parts.Layout(self._announce)

    # State

    def state(self, kind: type[S]) -> S:
        """This session's one instance of a class, made afresh when its lifetime has ended."""
        if kind not in self._states:
            self._states[kind] = kind(self._announce)
        state: S = self._states[kind]
        return state

    def end(self, lifetime: Lifetime) -> None:
        self._states = {kind: s for kind, s in self._states.items() if lifetime < kind.LIFETIME}
        views = self.state(parts.ChosenViews)
        views.by_pane = {
            p: v for p, v in views.by_pane.items() if lifetime < panes()[p].view_lifetime
        }
        self.layout.close_answer()
        self._announce(Change.VIEW)

    def subscribe(self, listener: Callable[[Change], None]) -> None:
        self._listeners.append(listener)

    def _announce(self, change: Change) -> None:
        if Change.BREAKPOINTS in change and self.debugger:
            self.debugger.arm(self.breakpoints)
        for listener in self._listeners:
            listener(change)

    @property
    def module(self) -> Module:
        return self.program.module

    @property
    def settings(self) -> Settings:
        return self.configuration.settings

    @property
    def options(self) -> RunOptions:
        return self.settings.run

    @property
    def target(self) -> Target:
        return self.settings.target

    @property
    def radix(self) -> str:
        return self.state(parts.Notation).radix

    @property
    def cursor(self) -> int:
        return self.selection.line

    @property
    def function(self) -> Function | None:
        """The one at the cursor, or else the nearest."""
        functions = self.module.defined_functions
        following = (function for function in functions if function.line >= self.cursor)
        return self.module.function_at(self.cursor) or next(
            following, functions[-1] if functions else None
        )

    def select(self, line: int, marked: Iterable[int] = ()) -> None:
        self.selection.choose(max(1, min(line, len(self.module.lines))), marked)

    # The program

    def open(
        self,
        module: Module,
        settings: Settings,
        file: parts.ProgramFile | None = None,
        breakpoints: Iterable[Breakpoint] = (),
    ) -> None:
        """Show another program. It need not be possible to run it."""
        self.end(Lifetime.PROGRAM)
        self.program.file, self.program.home = file, None
        self.configuration.settings, self.configuration.history = settings, ()
        self.replace_module(module, settings.run, breakpoints)

    def visit(self, module: Module, options: RunOptions) -> None:
        """Show another module for a while. The user's own comes back with its breakpoints."""
        program = self.program
        home = program.home or parts.Home(self.module, program.file, tuple(self.breakpoints))
        if module is home.module:
            program.file, program.home = home.file, None
            self.replace_module(module, options, home.breakpoints)
        else:
            program.file, program.home = None, home
            # A stage of the optimiser still comes from the same source.
            module.sources = {**home.module.sources, **module.sources}
            module.folder = module.folder or home.module.folder
            self.replace_module(module, options, ())

    def replace_module(
        self, module: Module, options: RunOptions, breakpoints: Iterable[Breakpoint]
    ) -> None:
        """Another form of the same program, such as after an edit."""
        self.end(Lifetime.MODULE)
        self.program.module, self.program.problem, self.run.debugger = module, "", None
        self.breakpoints.keep(breakpoints)
        self.configuration.record(self.capped(options))
        try:
            self.start(self.settings)
        except InputError as problem:
            self.run.problem = str(problem)
        self.selection.choose_frame(0, self._starting_line())
        self._announce(EVERYTHING)

    def _starting_line(self) -> int:
        wanted = self.module.functions.get(self.settings[Subject].function.removeprefix("@"))
        if not wanted and self.frame:
            return self.frame.instruction.line
        function = wanted or next(iter(self.module.defined_functions), None)
        return max(function.line, 1) if function else 1

    # The run

    def capped(self, options: RunOptions) -> RunOptions:
        """Options for any run on behalf of this session must pass through here."""
        lowered: dict[str, Any] = {
            name: min(getattr(options, name) or most, most)
            for name, most in self._ceilings.items()
            if most
        }
        return replace(options, **lowered)

    def start(self, settings: Settings) -> None:
        """A new run at step 0. If the settings are bad, they and the old run stay as they were."""
        settings = settings.with_(self.capped(settings.run))
        strategy = settings[LdsOptions].strategy
        debugger = Debugger(runs.start(self.module, settings.run, None, settings.target, strategy))
        debugger.arm(self.breakpoints)
        self.end(Lifetime.RUN)
        self.configuration.adopt(settings)
        self.run.debugger, self.run.problem = debugger, ""
        self.moved()

    @property
    def debugger(self) -> Debugger | None:
        return self.run.debugger

    def require_run(self) -> Debugger:
        if not self.debugger:
            raise InputError("Nothing is running. Choose a function with start.")
        return self.debugger

    @property
    def machine(self) -> Machine | None:
        return self.debugger.machine if self.debugger else None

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
        return frames[-1 - min(self.selection.frame_number, len(frames) - 1)] if frames else None

    def moved(self) -> None:
        """The run is at another step: follow it with the selection."""
        frames = self.frames
        self.selection.choose_frame(0, frames[-1].instruction.line if frames else self.cursor)
        self.run.moved()

    # Commands

    def begin(self, line: str, *, trusted: bool = True) -> Reply | Work[Reply]:
        """Carry out a quick command, or return the work of a slow one, not yet begun.

        Raises InputError with a message for the user, as the work may too.
        """
        if not line.strip():
            return Reply()
        command, arguments = split_command(line, self)
        if command.reaches_host and (self.sandboxed or not trusted):
            raise InputError(f"'{command.name}' is not allowed here: it reaches the host.")
        result = command.action(self, arguments)
        return self._reply_later(result) if isinstance(result, Generator) else self._reply(result)

    def _reply_later(self, work: Work[Result]) -> Work[Reply]:
        return self._reply((yield from work))

    def _reply(self, result: Result) -> Reply:
        reply = result if isinstance(result, Reply) else Reply(result or "")
        if reply.pane and not self.has_screen:
            page = self.page(reply.pane, Viewport(self.answers))
            return Reply(reply.message, page.title, page.printed())
        if reply.rows and self.has_screen:
            self.layout.show_answer(reply)
        return reply

    def perform(self, line: str, *, trusted: bool = True) -> Work[Reply]:
        """For a command that issues other commands."""
        return (yield from as_work(self.begin(line, trusted=trusted)))

    def execute(self, line: str) -> Reply:
        """Like `perform`, but at once."""
        return finish(self.perform(line))

    def ask(self, analysis: Callable[..., T], *arguments: Hashable) -> Work[T]:
        """An analysis's answer, remembered, and computed off the screen's thread."""
        if not self.answers.has(analysis, *arguments):
            yield lambda: self.answers.get(analysis, *arguments)
        return self.answers.get(analysis, *arguments)

    # Panes

    def view_of(self, pane: str) -> str:
        return self.state(parts.ChosenViews).by_pane.get(pane) or next(iter(views_of(pane)))

    def page(self, pane: str, viewport: Viewport) -> Page:
        return views_of(pane)[self.view_of(pane)].make(self, viewport)

    def show(self, pane: str, view: str = "", message: str = "", *, focus: bool = False) -> Reply:
        """Bring a pane to the front, in a view, or the "next" or "previous". Return the reply."""
        if view:
            views, chosen = list(views_of(pane)), self.state(parts.ChosenViews)
            if turn := {"next": 1, "previous": -1}.get(view):
                view = views[(views.index(self.view_of(pane)) + turn) % len(views)]
            if one_of(*views)(view) != chosen.by_pane.get(pane):
                changes = len(self.configuration.history)
                chosen.history_length = {**chosen.history_length, pane: changes}
                chosen.by_pane = {**chosen.by_pane, pane: view}
        self.layout.show(pane)
        if focus:
            self.request(Focus(pane))
        return Reply(message, pane=pane)

    # The screen

    def attach(self, screen: Callable[[Request], bool] | None) -> None:
        self._screen = screen

    @property
    def has_screen(self) -> bool:
        return self._screen is not None

    def request(self, request: Request, otherwise: str = "") -> bool:
        """True if the screen did it. With no screen, `otherwise` is the error to raise."""
        if not self._screen and otherwise:
            raise InputError(otherwise)
        return bool(self._screen and self._screen(request))

    def offer(self, choose: Choose) -> Reply:
        """A searchable list on the screen, and otherwise a row for each choice."""
        if self.request(choose):
            return Reply()
        rows = [Row([(f"{choice.label:<18} {choice.detail}", "")]) for choice in choose.choices]
        return Reply(title=choose.title, rows=rows)
