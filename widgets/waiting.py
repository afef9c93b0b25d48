"""Runs the analysis that a pane waits for in a thread, with progress, and cancels it."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import suppress
from threading import Thread
from time import monotonic
from typing import Any, TypeVar

from textual.widget import Widget

from irdebug.errors import Cancelled, InputError
from irdebug.session.session import Session
from irdebug.toolchain.process import CancelScope

T = TypeVar("T")
Question = tuple[Callable[..., Any], tuple[Hashable, ...]]
SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_TICK = 0.1


class Pending(Exception):
    """The answer is not there yet. The message is what to show meanwhile."""


class Waiter:
    def __init__(self, widget: Widget, session: Session, redraw: Callable[[], None]) -> None:
        self._widget, self._session, self._redraw = widget, session, redraw
        self._question: Question | None = None
        self._scope = CancelScope()
        self._started = 0.0

    def answer(self, analysis: Callable[..., T], arguments: tuple[Hashable, ...]) -> T:
        if self._session.answers.has(analysis, *arguments):
            return self._session.answers.get(analysis, *arguments)
        if self._question != (analysis, arguments):
            self._scope.cancel()  # the pane has moved on from what it asked before
            self._question, self._scope, self._started = (
                (analysis, arguments),
                CancelScope(),
                monotonic(),
            )
            self._widget.run_worker(self._wait(self._question, self._scope), group="analysis")
        if self._scope.cancelled:
            raise Pending("Cancelled. Press this pane's number to ask again.")
        waited = monotonic() - self._started
        frame = SPINNER[int(waited / _TICK) % len(SPINNER)]
        raise Pending(f"{frame} Working…" + f" {waited:.0f} s. Escape cancels." * (waited > 1))

    def cancel(self) -> bool:
        """True if there was something to cancel."""
        if not self._question or self._scope.cancelled:
            return False
        self._scope.cancel()
        return True

    def forget_cancellation(self) -> None:
        if self._scope.cancelled:
            self._question = None

    async def _wait(self, question: Question, scope: CancelScope) -> None:
        def compute() -> None:
            with suppress(Cancelled, InputError):  # a refusal is remembered, and shown by the pane
                scope.run(lambda: self._session.answers.get(question[0], *question[1]))

        job = in_thread(compute)
        try:
            while not (scope.cancelled or (await asyncio.wait([job], timeout=_TICK))[0]):
                self._redraw()
        except asyncio.CancelledError:
            scope.cancel()
            raise
        if not scope.cancelled:
            job.result()
            self._question = None
        self._redraw()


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
