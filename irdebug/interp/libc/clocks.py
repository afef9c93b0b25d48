"""Reading the run's clock, whose 0 is the start of 1970, and sleeping."""

from irdebug.interp import Machine, Pointer, Value, ones
from irdebug.interp.checks.access import store
from irdebug.interp.clock import MICROSECOND, SECOND, now
from irdebug.interp.libc.calling import c_function
from irdebug.interp.libc.errors import Errno, Failure, may_fail
from irdebug.interp.libc.platforms import is_apple, platform, word
from irdebug.interp.libc.strings import write_block
from irdebug.interp.libc.thread_words import read_time
from irdebug.interp.threads.process import sleep_until

_TIMER_ABSTIME = 1
_TIME_UTC = 1


def _write_pair(machine: Machine, address: Pointer, pair: tuple[int, int]) -> None:
    size, order = word(machine).bits // 8, machine.layout.byte_order
    if not address.is_null:
        write_block(
            machine, address, b"".join((n & ones(8 * size)).to_bytes(size, order) for n in pair)
        )


@c_function("int time(ptr)")
def time(machine: Machine, result: Pointer) -> int:
    seconds = 0 if machine.options.first_release else now(machine) // SECOND
    if not result.is_null:
        store(machine, result, word(machine), seconds & ones(word(machine).bits))
    return seconds


@c_function("real difftime(int, int)")
def difftime(machine: Machine, later: int, earlier: int) -> float:
    return float(later - earlier)


@c_function("int clock()")
def clock(machine: Machine) -> int:
    """CLOCKS_PER_SEC is a million."""
    return machine.steps


@may_fail("int clock_gettime_nsec_np(int)")
def _read_clock(machine: Machine, which: int) -> int:
    if not 0 <= which <= (16 if is_apple(machine) else 11):
        raise Failure(Errno.EINVAL)
    counts_work = which > 1 and which in platform(machine).cpu_clocks
    return machine.steps * MICROSECOND if counts_work else now(machine)


@may_fail("int clock_gettime(int, ptr)")
def clock_gettime(machine: Machine, which: int, result: Pointer) -> None:
    _write_pair(machine, result, divmod(_read_clock(machine, which), SECOND))


@may_fail("int clock_getres(int, ptr)")
def clock_getres(machine: Machine, which: int, result: Pointer) -> None:
    _read_clock(machine, which)
    _write_pair(machine, result, (0, MICROSECOND))


@c_function("int gettimeofday(ptr)")
def gettimeofday(machine: Machine, result: Pointer) -> None:
    _write_pair(machine, result, divmod(now(machine) // MICROSECOND, SECOND // MICROSECOND))


@c_function("int timespec_get(ptr, int)")
def timespec_get(machine: Machine, result: Pointer, base: int) -> int:
    if base != _TIME_UTC:
        return 0
    clock_gettime(machine, 0, result)
    return base


@c_function("int sleep(size)")
def sleep(machine: Machine, seconds: int) -> Value:
    return sleep_until(machine, now(machine) + seconds * SECOND)


@c_function("int usleep(size)")
def usleep(machine: Machine, microseconds: int) -> Value:
    return sleep_until(machine, now(machine) + microseconds * MICROSECOND)


@may_fail("int nanosleep(ptr)")
def nanosleep(machine: Machine, duration: Pointer, start: int | None = None) -> Value:
    if (wanted := read_time(machine, duration)) is None or wanted < 0:
        raise Failure(Errno.EINVAL)
    return sleep_until(machine, (now(machine) if start is None else start) + wanted)


@c_function("int clock_nanosleep(int, int, ptr)")
def clock_nanosleep(machine: Machine, which: int, flags: int, wanted: Pointer) -> Value:
    try:
        return nanosleep(machine, wanted, 0 if flags & _TIMER_ABSTIME else None)
    except Failure as failure:
        return int(failure.code)
