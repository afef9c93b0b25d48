"""Where each thread of a program is, and what it waits for."""

from enum import StrEnum
from typing import Any, NamedTuple

from irdebug.interp.machine import Machine
from irdebug.interp.threads.waits import Wait
from irdebug.ir import Instruction


class Doing(StrEnum):
    """JSON reports use the values."""

    RUNNING = "running"  # it takes the next step
    READY = "ready"
    WAITING = "waiting"
    ENDED = "ended"


class ThreadStatus(NamedTuple):
    item: int
    doing: Doing
    place: Instruction | None  # the innermost of the user's, if it has not ended
    wait: Wait | None


def users_place(machine: Machine, item: int) -> Instruction:
    """Of a thread that has not ended. If only library code is on its stack, the innermost."""
    frames = machine.scheduler.thread(item).frames
    path = (frame.instruction for frame in reversed(frames))
    hides = machine.library_code.hides
    return next((found for found in path if not hides(found)), frames[-1].instruction)


def status_of(machine: Machine, item: int) -> ThreadStatus:
    if machine.scheduler.has_finished(item):
        return ThreadStatus(item, Doing.ENDED, None, None)
    wait = machine.scheduler.waiting.get(item)
    doing = Doing.WAITING if wait else Doing.RUNNING if item == machine.item else Doing.READY
    return ThreadStatus(item, doing, users_place(machine, item), wait)


def has_several_threads(machine: Machine) -> bool:
    return machine.program.starts_threads and len(machine.scheduler.items) > 1


def export_threads(machine: Machine) -> list[dict[str, Any]]:
    return [
        {
            "id": item,
            "state": doing.value,
            "function": place and place.function,
            "line": place and place.line,
            "waits": wait and {"kind": wait.kind.value, "threads": list(wait.holders())},
        }
        for item, doing, place, wait in (status_of(machine, i) for i in machine.scheduler.items)
    ]
