"""Ending the program, and refusing what would reach the host."""

import re

from irdebug.interp import Machine, Pointer, startup
from irdebug.interp.frames import CallBack
from irdebug.interp.libc.calling import c_function
from irdebug.interp.libc.strings import read_string
from irdebug.interp.registry import Handler, Site, external, raising
from irdebug.interp.stops import Aborted, Exited, Kind, Unsupported

_PROCESS_ID = 1000
_TIDYING = re.compile(rb"(?i)cls|clear|pause( *> *nul)?|color \w+|chcp \d+( *> *nul)?")
_OUT_OF_REACH = {
    "creating a process": "fork",
    "using the host's programs or network": "popen execve execvp execl socket dlopen",
}


@c_function("void exit(int)")
def exit_(machine: Machine, code: int) -> CallBack:
    return startup.shut_down(machine, code & 0xFF)


@c_function("void _exit|_Exit|quick_exit(int)")
def exit_at_once(machine: Machine, code: int) -> None:
    raise Exited(code & 0xFF)


@c_function("int atexit(ptr)")
@c_function("int __cxa_atexit(ptr, ptr)")
def atexit(machine: Machine, function: Pointer, *arguments: Pointer) -> int:
    startup.at_exit(machine, function, arguments)
    return 0


@external("abort", "__stack_chk_fail", "__cxa_pure_virtual", "__cxa_deleted_virtual")
def abort(site: Site) -> Handler:
    return raising(Aborted, Kind.ABORT, f"the program called @{site.callee}")


@c_function("void __assert_fail(ptr, ptr, int)")
def assert_fail(machine: Machine, condition: Pointer, file: Pointer, line: int) -> None:
    text, name = (read_string(machine, s).decode(errors="replace") for s in (condition, file))
    raise Aborted(Kind.ASSERTION, f"the assertion '{text}' failed, at {name}:{line}")


@c_function("void __assert_rtn(ptr, ptr, int, ptr)")
def assert_on_macos(machine: Machine, _: Pointer, file: Pointer, line: int, text: Pointer) -> None:
    assert_fail(machine, text, file, line)


@c_function("int system(ptr)")
def system(machine: Machine, command: Pointer) -> int:
    """No command runs. Those that only tidy a console window are passed over."""
    if not command.is_null and not _TIDYING.fullmatch(read_string(machine, command)):
        raise Unsupported("using the host's programs or network (@system)")
    return 0  # which, for NULL, says that there is no shell


@c_function("int getpid()")
def getpid(machine: Machine) -> int:
    return _PROCESS_ID


@external(*" ".join(_OUT_OF_REACH.values()).split())
def refuse(site: Site) -> Handler:
    purpose = next(p for p, names in _OUT_OF_REACH.items() if site.callee in names.split())
    raise Unsupported(f"{purpose} (@{site.callee})")
