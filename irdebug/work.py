"""Slow work is a generator, so that the screen stays alive and the user can interrupt it."""

from collections.abc import Callable, Generator
from typing import Any, TypeVar

from irdebug.errors import InputError

T = TypeVar("T")

# It yields None between short stretches, or a function to call off the screen's thread.
Work = Generator[Callable[[], Any] | None, Any, T]


def as_work(result: T | Work[T]) -> Work[T]:
    """For a caller that does not mind whether the result was ready at once."""
    return (yield from result) if isinstance(result, Generator) else result


def finish(work: Work[T]) -> T:
    """Do slow work at once, where there is no screen to keep alive."""
    try:
        job = next(work)
        while True:
            try:
                result = job() if job else None
            except InputError as problem:
                job = work.throw(problem)
            else:
                job = work.send(result)
    except StopIteration as done:
        value: T = done.value
        return value
