"""What a program may ask about the computer. The answers never come from the host."""

from irdebug.interp import Machine, Unsupported
from irdebug.interp.checks.access import checked
from irdebug.interp.libc.calling import c_function
from irdebug.interp.libc.errors import Errno
from irdebug.interp.libc.platforms import is_apple
from irdebug.interp.libc.strings import read_string, write_block
from irdebug.interp.values import NULL, Pointer, ones

_PROCESSORS, _PAGE_BYTES = 4, 4096
# _SC_PAGESIZE, _SC_NPROCESSORS_CONF and _SC_NPROCESSORS_ONLN, of glibc's bits/confname.h
_SETTINGS = {30: _PAGE_BYTES, 83: _PROCESSORS, 84: _PROCESSORS}


@c_function("int sysconf(int)")
def sysconf(machine: Machine, name: int) -> int:
    if name not in _SETTINGS or is_apple(machine):
        raise Unsupported(f"the setting {name} of @sysconf")
    return _SETTINGS[name]


@c_function("int sched_getaffinity(int, size, ptr)")
def sched_getaffinity(machine: Machine, _process: int, size: int, to: Pointer) -> int:
    checked(machine, to, size, write=True)
    write_block(machine, to, bytes([ones(_PROCESSORS)]).ljust(size, b"\0")[:size])
    return 0


@c_function("int pthread_getattr_np()")
def pthread_getattr_np(machine: Machine) -> int:
    """A stack here has no bounds to tell. glibc fails likewise where there is no /proc."""
    return Errno.ENOENT.value


@c_function("ptr dlsym(ptr, ptr)")
def dlsym(machine: Machine, _library: Pointer, name: Pointer) -> Pointer:
    """Rust's std looks for this private function of glibc's, and does without it."""
    if read_string(machine, name) != b"__pthread_get_minstack":
        raise Unsupported("using the host's programs or network (@dlsym)")
    return NULL
