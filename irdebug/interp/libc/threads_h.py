"""C11's threads.h, in terms of pthreads. Functions that do not differ are defined with those."""

from collections.abc import Callable

from irdebug.interp import Machine
from irdebug.interp.frames import CallBack
from irdebug.interp.libc import clocks, pthread_h, thread_locks, thread_signals
from irdebug.interp.libc.calling import c_function
from irdebug.interp.libc.errors import Errno
from irdebug.interp.threads.process import blocks
from irdebug.interp.values import NULL, Pointer, Value, ones
from irdebug.ir.types import I32

# From glibc's threads.h: thrd_success, thrd_busy, thrd_timedout; thrd_error; mtx_recursive.
_RESULTS = {0: 0, Errno.EBUSY: 1, Errno.ETIMEDOUT: 4}
_ERROR = 2
_RECURSIVE = 1


def _create(machine: Machine, handle: Pointer, function: Pointer, argument: Value) -> int:
    return pthread_h.create(machine, handle, NULL, function, argument)


@blocks
def _join(machine: Machine, handle: int, result: Pointer) -> int:
    return pthread_h.join_thread(machine, handle, result, I32)


def _mutex_init(machine: Machine, address: Pointer, type_: int) -> int:
    kind = thread_locks.RECURSIVE if type_ & _RECURSIVE else thread_locks.NORMAL
    return thread_locks.make_mutex(machine, address, kind)


@c_function("int thrd_sleep(ptr)")
def thrd_sleep(machine: Machine, duration: Pointer) -> Value:
    """C asks for -1 after a signal, and another negative number for any other failure."""
    return -2 if clocks.clock_nanosleep(machine, 0, 0, duration) else 0


@c_function("void thrd_exit(int)")
def thrd_exit(machine: Machine, result: int) -> CallBack:
    return pthread_h.exit_thread(machine, result & ones(32))


def _translated(model: Callable[..., int]) -> Callable[..., int]:
    return lambda *given: _RESULTS.get(model(*given), _ERROR)


_MODELS: dict[str, Callable[..., int]] = {
    "thrd_create(ptr, ptr, ptr)": _create,
    "thrd_join(size, ptr)": _join,
    "mtx_init(ptr, int)": _mutex_init,
    "mtx_lock(ptr)": thread_locks.mutex_lock,
    "mtx_timedlock(ptr, ptr)": thread_locks.mutex_lock,
    "mtx_trylock(ptr)": thread_locks.mutex_trylock,
    "mtx_unlock(ptr)": thread_locks.mutex_unlock,
    "mtx_destroy(ptr)": thread_locks.mutex_destroy,
    "cnd_signal(ptr)": thread_signals.cond_signal,
    "cnd_broadcast(ptr)": thread_signals.cond_broadcast,
    "cnd_wait(ptr, ptr)": thread_signals.cond_wait,
    "cnd_timedwait(ptr, ptr, ptr)": thread_signals.cond_wait,
    "cnd_destroy(ptr)": thread_signals.cond_destroy,
    "tss_create(ptr, ptr)": pthread_h.key_create,
}
for _prototype, _model in _MODELS.items():
    c_function(f"int {_prototype}")(_translated(_model))
