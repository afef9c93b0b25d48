"""The run's clock, in nanoseconds from 0. A step takes a microsecond, and a sleep jumps."""

from irdebug.interp.machine import Machine

MICROSECOND, SECOND = 1_000, 1_000_000_000


def now(machine: Machine) -> int:
    return int(machine.steps * MICROSECOND + machine.library.get("slept", 0))


def jump_to(machine: Machine, moment: int) -> None:
    """Time passes with no step. It never goes back."""
    machine.library["slept"] = machine.library.get("slept", 0) + max(moment - now(machine), 0)
