"""Ending the program, and what it may ask of a host that it never reaches."""

from irdebug.interp import Machine, startup
from irdebug.interp.checks.access import store
from irdebug.interp.frames import CallBack
from irdebug.interp.libc.calling import c_function, library_object
from irdebug.interp.libc.strings import read_string
from irdebug.interp.registry import Handler, Site, external, raising
from irdebug.interp.stops import Aborted, Exited, Kind, Unsupported
from irdebug.interp.values import NULL, Pointer
from irdebug.ir import IntType

_OUT_OF_REACH = {
    "creating a thread": "pthread_create thrd_create fork",
    "a non-local jump": "longjmp _longjmp siglongjmp __longjmp_chk",
    "using the host's files": "fopen fopen64 freopen open open64 tmpfile opendir remove unlink",
    "using the host's programs or network": "system popen execve execvp execl socket dlopen",
}


@c_function("void exit(int)")
def exit_(machine: Machine, code: int) -> CallBack:
    return startup.shut_down(machine, code & 0xFF)


@c_function("void _exit|_Exit|quick_exit(int)")
def exit_at_once(machine: Machine, code: int) -> None:
    raise Exited(code & 0xFF)


@c_function("int atexit(ptr)")
@c_function("int __cxa_atexit|__cxa_thread_atexit(ptr, ptr)")
def atexit(machine: Machine, function: Pointer, *arguments: Pointer) -> int:
    startup.at_exit(machine, function, arguments)
    return 0


@external("abort", "__stack_chk_fail", "_ZSt9terminatev", "__cxa_pure_virtual")
def abort(site: Site) -> Handler:
    return raising(Aborted, Kind.ABORT, f"the program called @{site.callee}")


@c_function("void __assert_fail(ptr, ptr, int)")
def assert_fail(machine: Machine, condition: Pointer, file: Pointer, line: int) -> None:
    text, name = (read_string(machine, s).decode(errors="replace") for s in (condition, file))
    raise Aborted(Kind.ASSERTION, f"the assertion '{text}' failed, at {name}:{line}")


@c_function("ptr getenv(ptr)")
def getenv(machine: Machine, name: Pointer) -> Pointer:
    return NULL


@c_function("int time(ptr)")
def time(machine: Machine, result: Pointer) -> int:
    """Always 0, so that every replay is the same."""
    if not result.is_null:
        store(machine, result, IntType(machine.layout.pointer_bits()), 0)
    return 0


@c_function("real difftime(int, int)")
def difftime(machine: Machine, later: int, earlier: int) -> float:
    return float(later - earlier)


@c_function("int sleep|usleep(size)")
def sleep(machine: Machine, duration: int) -> int:
    return 0


@c_function("ptr setlocale(int, ptr)")
def setlocale(machine: Machine, category: int, name: Pointer) -> Pointer:
    """There is only the C locale, which is also that of the empty environment."""
    if name.is_null or read_string(machine, name) in (b"", b"C", b"POSIX"):
        return library_object(machine, "locale", lambda: b"C\0")
    return NULL


@c_function("int clock()")
def clock(machine: Machine) -> int:
    return machine.steps


@c_function("int setjmp|_setjmp|__sigsetjmp|pthread_mutex_lock|pthread_mutex_unlock(ptr)")
def uncontested(machine: Machine, state: Pointer) -> int:
    """With no threads and no longjmp, these have nothing to do."""
    return 0


@external(*" ".join(_OUT_OF_REACH.values()).split())
def refuse(site: Site) -> Handler:
    purpose = next(p for p, names in _OUT_OF_REACH.items() if site.callee in names.split())
    raise Unsupported(f"{purpose} (@{site.callee})")
