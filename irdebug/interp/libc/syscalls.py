"""Linux's `syscall`, as libraries use it. The constants are from linux/futex.h."""

from collections.abc import Callable

from irdebug.interp import Machine, UndefinedBehavior, Unsupported, clock
from irdebug.interp.checks.access import access_problem
from irdebug.interp.libc.calling import c_function
from irdebug.interp.libc.errors import Errno, set_errno
from irdebug.interp.libc.thread_signals import signal
from irdebug.interp.libc.thread_words import read_time
from irdebug.interp.memory.objects import Access
from irdebug.interp.taint import defined
from irdebug.interp.threads.process import block, blocks, give_way, waiting_on
from irdebug.interp.threads.waits import Wait, WaitKind
from irdebug.interp.values import NULL, Pointer, Value, ones, signed
from irdebug.ir.types import I32, Type

_WAIT, _WAKE, _WAIT_BITSET, _WAKE_BITSET = 0, 1, 9, 10
_PRIVATE, _CLOCK_REALTIME = 128, 256
_FIRST_THREAD_ID = 1000
# From asm/unistd_64.h, asm/unistd_32.h, and asm-generic/unistd.h for the newer architectures.
_GENERIC = {98: "futex", 124: "sched_yield", 178: "gettid"}
_I386 = {240: "futex", 158: "sched_yield", 224: "gettid"}
_NAMES = {
    "x86_64": {202: "futex", 24: "sched_yield", 186: "gettid"},
    **dict.fromkeys(["i386", "i586", "i686"], _I386),
    **dict.fromkeys(["aarch64", "riscv64"], _GENERIC),
}


def _as_pointer(machine: Machine, value: Value) -> Pointer:
    """A variadic argument may be an integer 0 for NULL."""
    return machine.memory.resolve(value) if isinstance(value, Pointer) else NULL + value


def _as_word(value: Value) -> int:
    return (value.address() if isinstance(value, Pointer) else int(value)) & ones(32)


@blocks
def _futex(machine: Machine, *given: Value) -> int:
    """The result, or an error number below 0."""
    address, operation, value, time, _, bits = (*given, 0, 0, 0, 0, 0, 0)[:6]
    word, operation = _as_pointer(machine, address), _as_word(operation)
    place, command = Access(word.object, word.offset, 4), operation & ~(_PRIVATE | _CLOCK_REALTIME)
    bits = _as_word(bits) if command in (_WAIT_BITSET, _WAKE_BITSET) else ones(32)
    if not bits or word.address() % 4:
        return -Errno.EINVAL
    if command in (_WAKE, _WAKE_BITSET):  # it reads nothing, so the word may have been freed
        found = [item for item, wait in waiting_on(machine, place) if wait.bits & bits]
        del found[max(signed(_as_word(value), 32), 1) :]
        signal(machine, found)
        return len(found)
    if command not in (_WAIT, _WAIT_BITSET):
        raise Unsupported(f"the futex operation {command}")
    deadline = None
    if not (time := _as_pointer(machine, time)).is_null:
        if (reading := read_time(machine, time)) is None or reading < 0:
            return -Errno.EINVAL
        deadline = reading + (clock.now(machine) if command == _WAIT else 0)
    if _peek(machine, word) != _as_word(value):
        return -Errno.EAGAIN
    wait = Wait(
        WaitKind.FUTEX, place, tuple, lambda: 0, deadline, lambda: -Errno.ETIMEDOUT, bits=bits
    )
    return block(machine, wait)


def _peek(machine: Machine, word: Pointer) -> int:
    """The kernel's read is atomic, so no hook hears of it."""
    if problem := access_problem(machine, word, 4):
        raise UndefinedBehavior(problem[0], f"a futex wait {problem[1]}")
    value = machine.program.codec(I32).read(machine, word.object, word.offset)
    return int(defined(machine, value, "the futex"))


@c_function("int gettid()")
def gettid(machine: Machine, *_: Value) -> int:
    return _FIRST_THREAD_ID + machine.item


def _yield(machine: Machine, *_: Value) -> int:
    give_way(machine)
    return 0


_CALLS: dict[str, Callable[..., int]] = {"futex": _futex, "gettid": gettid, "sched_yield": _yield}


@c_function("int syscall(int, ...)")
def syscall(machine: Machine, number: int, given: list[tuple[Type, Value]]) -> int:
    architecture = machine.module.triple.partition("-")[0] or "x86_64"
    if not (name := _NAMES.get(architecture, {}).get(number)):
        raise Unsupported(f"the system call {number}")
    result = _CALLS[name](machine, *(value for _, value in given))
    if result < 0:
        set_errno(machine, -result)
    return max(result, -1)
