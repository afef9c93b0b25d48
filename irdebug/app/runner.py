"""Runs commands so that the screen never freezes, and lets the user interrupt them."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any

from textual.dom import DOMNode

from irdebug.errors import Cancelled, InputError
from irdebug.session.kit import Reply, Session, Work, split_command
from irdebug.session.parts import BusyWith
from irdebug.toolchain.process import CancelScope
from irdebug.widgets.waiting import SPINNER, in_thread

_STRETCH = 0.03  # seconds of work between two looks at the keyboard
_PROGRESS_EVERY = 0.25
_MOST_WAITING = 4  # so that a held key does not run on for long after it is let go

Job = Callable[[], Any] | None


class Runner:
    """Quick commands run at once. A slow one runs in stretches, and ends the one before.

    Only a step waits for the step before it: a second `next` must not start inside the call.
    """

    def __init__(self, node: DOMNode, session: Session, say: Callable[[str, str], None]) -> None:
        self._node, self._session, self._say = node, session, say
        self._work: Work[Reply] | None = None
        self._scope = CancelScope()
        self._stepping = False  # whether the work is a step
        self._waiting: deque[str] = deque(maxlen=_MOST_WAITING)

    @property
    def busy(self) -> bool:
        return self._work is not None

    def run(self, line: str) -> None:
        debugger = self._session.debugger
        try:
            is_step = bool(line.strip()) and split_command(line, self._session)[0].is_step
            if is_step and self._work and self._stepping:
                return self._waiting.append(line)
            begun = self._session.begin(line)
        except InputError as problem:
            return self._say(str(problem), "warning")
        if not isinstance(begun, Reply):
            return self.start(begun, is_step=is_step)
        if self._session.debugger is not debugger:
            self.interrupt()
        return self._say(begun.tip or begun.message, "")

    def start(self, work: Work[Reply], *, is_step: bool = False) -> None:
        if self._work:
            self.interrupt()
        self._work, self._scope, self._stepping = work, CancelScope(), is_step
        job = self._stretch(work, lambda: next(work))
        if self._work is work:
            # Not a coroutine yet: a worker that is cancelled before it starts never awaits one.
            carry_on: Callable[[], Any] = partial(self._carry_on, work, job)
            self._node.run_worker(carry_on, group="command")

    def interrupt(self) -> bool:
        """True if something was running."""
        work, self._work = self._work, None
        self._waiting.clear()
        if work:
            self._scope.cancel()
            work.close()
            self._say("interrupted", "warning")
        return work is not None

    def _stretch(self, work: Work[Reply], resume: Callable[[], Job]) -> Job:
        """Work for a moment, or up to a job for another thread, or to the end."""
        deadline = monotonic() + _STRETCH
        try:
            job = resume()
            while job is None and monotonic() < deadline:
                job = next(work)
        except StopIteration as done:
            self._work = None
            self._say(done.value.tip or done.value.message, "")
        except InputError as problem:
            self._work = None
            self._say(str(problem), "warning")
        else:
            return job
        return None

    async def _carry_on(self, work: Work[Reply], job: Job) -> None:
        shown, ticks = 0.0, 0
        while self._work is work:
            if monotonic() > shown + _PROGRESS_EVERY:
                activity = self._session.state(BusyWith).text or "working…"
                self._say(f"{SPINNER[ticks % len(SPINNER)]} {activity} Escape stops", "accent")
                self._session.run.moved()
                shown, ticks = monotonic(), ticks + 1
            resume = await self._awaited(work, job)
            if self._work is work:
                job = self._stretch(work, resume)
        while self._waiting and not self._work:
            self.run(self._waiting.popleft())

    async def _awaited(self, work: Work[Reply], job: Job) -> Callable[[], Job]:
        """Let the screen breathe, or do the job; then tell how to resume the work."""
        if job is None:
            await asyncio.sleep(0.001)  # long enough for input to pass through Textual's queues
            return lambda: next(work)
        scope = self._scope
        try:
            result = await in_thread(lambda: scope.run(job))
        except (InputError, Cancelled) as problem:
            raised = problem
            return lambda: work.throw(raised)
        return lambda: work.send(result)
