"""errno, and its messages as glibc words them."""

from irdebug.interp import Machine, Pointer, Unsupported
from irdebug.interp.checks.access import load_defined, store
from irdebug.interp.libc.calling import c_function, library_object
from irdebug.interp.libc.stdio_h import emit_to
from irdebug.interp.libc.strings import read_string
from irdebug.ir.types import I32

EINVAL, ERANGE = 22, 34
_MESSAGES = {
    0: b"Success",
    1: b"Operation not permitted",
    2: b"No such file or directory",
    5: b"Input/output error",
    12: b"Cannot allocate memory",
    13: b"Permission denied",
    EINVAL: b"Invalid argument",
    33: b"Numerical argument out of domain",
    ERANGE: b"Numerical result out of range",
}


@c_function("ptr __errno_location|__error()")
def errno(machine: Machine) -> Pointer:
    return library_object(machine, "errno", lambda: bytes(4))


def set_errno(machine: Machine, code: int) -> None:
    store(machine, errno(machine), I32, code)


def _message(code: int) -> bytes:
    if code not in _MESSAGES:
        raise Unsupported(f"the message for error {code}")
    return _MESSAGES[code]


@c_function("ptr strerror(int)")
def strerror(machine: Machine, code: int) -> Pointer:
    return library_object(machine, f"strerror({code})", lambda: _message(code) + b"\0")


@c_function("void perror(ptr)")
def perror(machine: Machine, prefix: Pointer) -> None:
    code = load_defined(machine, errno(machine), I32, "errno")
    text = b"" if prefix.is_null else read_string(machine, prefix)
    emit_to(machine, "stderr", (text + b": " if text else b"") + _message(code) + b"\n")
