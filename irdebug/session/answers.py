"""Remembers what the analyses have answered, so that no question is put to LLVM twice."""

from collections.abc import Callable, Generator, Hashable
from typing import Any, TypeVar

from irdebug.errors import InputError

T = TypeVar("T")
Progress = Callable[[Any], object]
_KEPT = 64


class Answers:
    """A question is a function and its hashable arguments. A refusal is an answer too."""

    def __init__(self) -> None:
        self._known: dict[Hashable, Any] = {}

    def has(self, analysis: Callable[..., Any], *arguments: Hashable) -> bool:
        return (analysis, arguments) in self._known

    def get(
        self, analysis: Callable[..., T], *arguments: Hashable, progress: Progress = lambda _: None
    ) -> T:
        """The answer, computed now if need be. May be called from any thread.

        An analysis may yield ever fuller answers. `progress` hears each, and the last is kept.
        """
        try:
            answer = self._known[analysis, arguments]
        except KeyError:
            answer = self._compute(analysis, arguments, progress)
        if isinstance(answer, InputError):
            raise answer.with_traceback(None)
        result: T = answer
        return result

    def _compute(
        self, analysis: Callable[..., Any], arguments: tuple[Hashable, ...], progress: Progress
    ) -> Any:
        try:
            answer = analysis(*arguments)
            for partial in answer if isinstance(answer, Generator) else ():
                progress(answer := partial)
        except InputError as refusal:
            answer = refusal
        for oldest in list(self._known)[:-_KEPT]:
            self._known.pop(oldest, None)
        self._known[analysis, arguments] = answer
        return answer
