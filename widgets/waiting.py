"""A pane's viewport: it runs the analysis that a page waits for in a thread, and cancels it."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Thread
from time import monotonic
from typing import Any, TypeVar

from irdebug.errors import Cancelled, InputError
from irdebug.session.pages import Pending, Viewport
from irdebug.toolchain.process import CancelScope
from irdebug.widgets.base import SessionWidget

T = TypeVar("T")
SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_TICK = 0.1
_BETWEEN_STRETCHES = 0.003  # seconds; keys get through then
_STRETCHES_PER_REDRAW = 10


@dataclass
class _Wait:
    question: tuple[Callable[..., Any], tuple[Hashable, ...]]
    scope: CancelScope = field(default_factory=CancelScope)
    started: float = field(default_factory=monotonic)
    partial: Any = None

    def pending(self) -> Pending:
        if self.scope.cancelled:
            return Pending("Cancelled. Press this pane's number to ask again.", self.partial)
        waited = monotonic() - self.started
        frame = SPINNER[int(waited / _TICK) % len(SPINNER)]
        advice = f" {waited:.0f} s. Escape cancels." if waited > 1 else ""
        return Pending(f"{frame} Working…{advice}", self.partial)


class PaneViewport(Viewport):
    interactive = True

    def __init__(self, pane: SessionWidget) -> None:
        super().__init__(pane.session.answers)
        self._pane = pane
        self._wait: _Wait | None = None
        self._catching_up = False

    def answer(self, analysis: Callable[..., T], *arguments: Hashable) -> T:
        if self._answers.has(analysis, *arguments):
            return self._answers.get(analysis, *arguments)
        if not self._wait or self._wait.question != (analysis, arguments):
            self.cancel()  # the pane has moved on from what it asked before
            self._wait = _Wait((analysis, arguments))
            self._pane.run_worker(self._compute(self._wait), group="analysis")
        raise self._wait.pending()

    def cancel(self) -> bool:
        """True if there was something to cancel."""
        if not self._wait or self._wait.scope.cancelled:
            return False
        self._wait.scope.cancel()
        return True

    def forget_cancellation(self) -> None:
        if self._wait and self._wait.scope.cancelled:
            self._wait = None

    async def _compute(self, wait: _Wait) -> None:
        (analysis, arguments), scope = wait.question, wait.scope
        loop = asyncio.get_running_loop()

        def progress(partial: object) -> None:
            loop.call_soon_threadsafe(setattr, wait, "partial", partial)

        def compute() -> None:
            with suppress(Cancelled, InputError):  # a refusal is remembered, and shown by the pane
                scope.run(lambda: self._answers.get(analysis, *arguments, progress=progress))

        job = in_thread(compute)
        try:
            while not (scope.cancelled or (await asyncio.wait([job], timeout=_TICK))[0]):
                self._pane.redraw()
        except asyncio.CancelledError:
            scope.cancel()
            raise
        if not scope.cancelled:
            job.result()
            self._wait = None
        self._pane.redraw()

    def catch_up(self, stretch: Callable[[], bool]) -> None:
        if not self._catching_up:
            self._catching_up = True
            self._pane.run_worker(self._stretches(stretch), group="analysis")

    async def _stretches(self, stretch: Callable[[], bool]) -> None:
        """Work for a while. The page asks again, as it is redrawn, if more is wanted."""
        session = self._pane.session
        for _ in range(_STRETCHES_PER_REDRAW):
            before = session.machine and session.machine.steps
            await asyncio.sleep(_BETWEEN_STRETCHES)
            if before != (session.machine and session.machine.steps):
                await asyncio.sleep(10 * _BETWEEN_STRETCHES)  # the run is moving, and goes first
            elif stretch():
                break
        self._catching_up = False
        self._pane.redraw()


def in_thread(work: Callable[[], T]) -> "asyncio.Future[T]":
    """Unlike asyncio's own threads, this one does not hold up the exit."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as problem:
            future.set_exception(problem)

    Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(future)
