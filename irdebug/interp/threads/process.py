"""Whose turn it is among a program's threads.

With seed 0 they go round in long turns, as they often do natively. Any other seed picks threads
at random, for turns that are often short. Each choice is a function of the seed and the step, so
it rewinds, and takes nothing from the draws of undef.
"""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, NamedTuple, NoReturn, ParamSpec

from irdebug.interp import clock
from irdebug.interp.frames import Resume, Thread
from irdebug.interp.machine import FOREVER, Machine
from irdebug.interp.memory.objects import Access, Moment
from irdebug.interp.scheduler import Scheduler
from irdebug.interp.stops import Blocked, Kind, Reported
from irdebug.interp.threads.deadlocks import deadlock
from irdebug.interp.threads.waits import Wait, WaitKind, find_cycle
from irdebug.interp.values.draws import random_bits

_LONG_TURN = 10_000  # steps, and up to as many again, so that no loop falls in step with turns
_SHORT_TURN_BITS = range(3, 13)  # a seed's turns start below 2 to the power of one of these
_TURN_GROWTH = 256  # later they may be this fraction of the run, for the sake of the fast tier
# While others keep running, a sleep or a time-out lasts one of their steps for so many
# nanoseconds, up to a most. A time-out is more patient: to expire early changes what is printed.
_SLEEP_PATIENCE, _TIMEOUT_PATIENCE = (100, 2_000_000), (10, 20_000_000)

_SHORTEST_WAIT = 50 * clock.MICROSECOND  # so that a loop of short sleeps lets a long one end
P = ParamSpec("P")


class _Alarm(NamedTuple):
    """Alarms go off in the order that they would have if steps took no time, as natively."""

    rings_at: int  # on `Process._slept`
    since: int  # a step
    item: int
    effort: int  # it goes off at the latest when `Process._effort` has come this far


class Process(Scheduler[Wait]):
    def __init__(self, main: Thread) -> None:
        super().__init__(0, [main], FOREVER)
        self.running = 1  # the threads that have not ended
        self.since: dict[int, int] = {}  # the step at which each last began to wait
        self.claims: dict[int, tuple[str, Moment]] = {}  # which were "joined" or "detached"
        self.polls: dict[object, tuple[object, int]] = {}  # see spinning.py
        self._alarms: dict[int, _Alarm] = {}
        self._last_places: dict[int, Access | None] = {}  # of each thread's latest wait
        self._passed_over: set[int] = set()  # they wait for what they had waited for before
        self._effort = 0  # steps taken, with a whole turn for each that was given up
        self._slept = 0  # the time that has passed, without that of steps
        self._turn_began = 0
        self._woken: set[int] = set()  # and have had no turn since
        self._retrier: int | None = None  # the running one, if it was such
        self._ring = 0  # the last that got a turn other than as an heir
        self._heir: int | None = None  # goes next

    # Turns

    def is_retrying(self, machine: Machine) -> bool:
        return machine.steps == self._turn_began and self._retrier is not None

    def begin_turn(self, machine: Machine) -> None:
        if machine.steps == self._turn_began and self._retrier is not None:
            self._woken.add(self._retrier)  # its turn was taken away before it made a step
        self._retrier = machine.item if machine.item in self._woken else None
        self._woken.discard(machine.item)
        self._turn_began, self._heir, self.polls = machine.steps, None, {}
        self.turn_ends = machine.steps + _turn_length(machine) if self.running > 1 else FOREVER

    def end_turn(self, machine: Machine, heir: int | None = None) -> None:
        self._heir, self.turn_ends, machine.due = heir, 0, 0

    def give_way(self, machine: Machine) -> None:
        """The running thread has nothing to do until another has run, or time has passed."""
        if self.running > 1:
            self._effort += _LONG_TURN
            self.end_turn(machine)

    def choose_next(self, machine: Machine) -> int:
        self._effort += machine.steps - self._turn_began
        self._pass_time(machine)
        if self._heir is not None and self._ring == machine.item:  # so heirs cannot starve others
            return self._heir
        following = self.next_to_run(self._ring + 1)
        if following is None:
            cycle = find_cycle(self.waiting)
            stuck = [*cycle, *sorted(self.waiting.keys() - cycle)]
            machine.give_turn(stuck[0])
            raise Reported(deadlock(machine, stuck, self.waiting, self.since))
        if machine.options.seed:
            ready = list(self.ready(0))
            following = ready[_chance(machine, 2 * machine.steps + 1) % len(ready)]
        self._ring = following
        return following

    def _pass_time(self, machine: Machine) -> None:
        if not self._alarms:
            return
        first = min(self._alarms.values())
        if self._effort >= first.effort or self.next_to_run(0) is None:
            wait, self._slept = self.waiting[first.item], first.rings_at
            clock.jump_to(machine, wait.deadline or 0)
            self._note_cycle(machine)
            self._resume(first.item, wait.expired)

    def _note_cycle(self, machine: Machine) -> None:
        """Some threads may be deadlocked while others go on."""
        cycle = find_cycle(self.waiting)
        if cycle and (Kind.DEADLOCK, min(cycle)) not in machine.findings:
            machine.add_report(deadlock(machine, cycle, self.waiting, self.since), min(cycle))

    # Waiting

    def block(self, machine: Machine, wait: Wait) -> NoReturn:
        item = machine.item
        self.waiting[item], self.since[item] = wait, machine.steps
        if wait.place and self._last_places.get(item) == wait.place:
            self._passed_over.add(item)
        self._last_places[item] = wait.place
        if wait.deadline is not None:
            pace, most = _SLEEP_PATIENCE if wait.kind == WaitKind.SLEEP else _TIMEOUT_PATIENCE
            length = max(wait.deadline - clock.now(machine), _SHORTEST_WAIT)
            effort = self._effort + machine.steps - self._turn_began + min(length // pace, most)
            self._alarms[item] = _Alarm(self._slept + length, machine.steps, item, effort)
        self.end_turn(machine)
        raise Blocked

    def wake(self, machine: Machine, item: int) -> None:
        """One that lost a lock the last time goes next, or it might lose every time."""
        wait = self.waiting[item]
        if item in self._passed_over and wait.kind != WaitKind.CONDITION and self._heir is None:
            self.end_turn(machine, item)
        self._resume(item, wait.woken)

    def _resume(self, item: int, resume: Resume | None) -> None:
        del self.waiting[item]
        self._woken.add(item)
        self._alarms.pop(item, None)
        self._passed_over.discard(item)
        self.thread_to_run(item).resume = resume


def _chance(machine: Machine, number: int) -> int:
    return random_bits(machine.options.seed, -number, 64)  # draws have positive numbers


def _turn_length(machine: Machine) -> int:
    bits = _chance(machine, 2 * machine.steps + 2)
    if not machine.options.seed:
        return _LONG_TURN + bits % _LONG_TURN
    first = _SHORT_TURN_BITS[_chance(machine, 0) % len(_SHORT_TURN_BITS)]
    grown = min(machine.steps // _TURN_GROWTH, _LONG_TURN).bit_length()
    bits, width = divmod(bits, max(first, grown) + 1)
    return 1 + bits % (1 << width)


def as_process(machine: Machine | None) -> Process | None:
    """None until the program has started a thread or had to wait."""
    return machine.scheduler if machine and isinstance(machine.scheduler, Process) else None


def process_of(machine: Machine) -> Process:
    if not (process := as_process(machine)):
        process = machine.scheduler = Process(machine.thread)
    return process


def block(machine: Machine, wait: Wait) -> NoReturn:
    """For a model under `c_function`: its call does not return until the thread is woken."""
    process_of(machine).block(machine, wait)


def blocks(
    model: Callable[Concatenate[Machine, P], int],
) -> Callable[Concatenate[Machine, P], int]:
    """For each model that blocks with a `Resume`, which then gives the model's result."""

    @wraps(model)
    def run(machine: Machine, /, *given: P.args, **named: P.kwargs) -> int:
        if resume := machine.thread.resume:
            machine.thread.resume = None
            return resume()
        return model(machine, *given, **named)

    return run


def waiting_on(machine: Machine, place: Access) -> list[tuple[int, Wait]]:
    """Those that have waited longest come first."""
    return [found for found in machine.scheduler.waiting.items() if found[1].place == place]


def waiters(machine: Machine, place: Access) -> list[int]:
    return [item for item, _ in waiting_on(machine, place)]


def wake(machine: Machine, items: list[int]) -> None:
    for item in items:
        process_of(machine).wake(machine, item)


def give_way(machine: Machine) -> None:
    if process := as_process(machine):
        process.give_way(machine)


@blocks
def sleep_until(machine: Machine, deadline: int) -> int:
    """Returns 0. A lone thread takes no extra step."""
    process = as_process(machine)
    if not process or process.running == 1 or deadline <= clock.now(machine):
        clock.jump_to(machine, deadline)
        give_way(machine)
        return 0
    block(machine, Wait(WaitKind.SLEEP, deadline=deadline, expired=lambda: 0))
