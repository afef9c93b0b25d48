"""errno, and its messages as glibc words them."""

from collections.abc import Callable
from enum import IntEnum
from typing import TypeVar

from irdebug.interp import Machine, ObjectKind, Unsupported
from irdebug.interp.checks.access import load_defined, store
from irdebug.interp.libc.calling import bind, c_function, library_object
from irdebug.interp.libc.platforms import is_apple
from irdebug.interp.libc.strings import write_string
from irdebug.interp.registry import Handler, Site, external
from irdebug.interp.values import NULL, Pointer, Value, signed
from irdebug.ir.types import I32, PointerType

F = TypeVar("F", bound=Callable[..., Value])


class Errno(IntEnum):
    """With Linux's numbers."""

    EPERM = 1
    ENOENT = 2
    EBADF = 9
    EAGAIN = 11
    EACCES = 13
    EFAULT = 14
    EBUSY = 16
    EEXIST = 17
    ENOTDIR = 20
    EISDIR = 21
    EINVAL = 22
    EMFILE = 24
    ENOTTY = 25
    EFBIG = 27
    ESPIPE = 29
    ERANGE = 34
    EDEADLK = 35
    ENAMETOOLONG = 36
    ENOTEMPTY = 39
    EOVERFLOW = 75
    EILSEQ = 84
    ETIMEDOUT = 110


# Where macOS's sys/errno.h has another number than Linux, for the errors that have a message here.
_ON_MACOS = {11: 35, 35: 11, 36: 63, 37: 77, 38: 78, 39: 66, 40: 62, 61: 96, 75: 84, 84: 92}
_ON_MACOS |= {95: 45, 110: 60}
_LAST_ERROR = 133
_FROM_0 = """Success|Operation not permitted|No such file or directory|No such process
Interrupted system call|Input/output error|No such device or address|Argument list too long
Exec format error|Bad file descriptor|No child processes|Resource temporarily unavailable
Cannot allocate memory|Permission denied|Bad address|Block device required|Device or resource busy
File exists|Invalid cross-device link|No such device|Not a directory|Is a directory
Invalid argument|Too many open files in system|Too many open files|Inappropriate ioctl for device
Text file busy|File too large|No space left on device|Illegal seek|Read-only file system
Too many links|Broken pipe|Numerical argument out of domain|Numerical result out of range
Resource deadlock avoided|File name too long|No locks available|Function not implemented
Directory not empty|Too many levels of symbolic links"""
_MESSAGES = dict(enumerate(_FROM_0.replace("\n", "|").split("|"))) | {
    61: "No data available",
    75: "Value too large for defined data type",
    84: "Invalid or incomplete multibyte or wide character",
    95: "Operation not supported",
    110: "Connection timed out",
}


class Failure(Exception):
    """A call fails, as the program may expect it to."""

    def __init__(self, code: Errno) -> None:
        self.code = code


def may_fail(prototype: str) -> Callable[[F], F]:
    """As `c_function`. When the model raises Failure, the call sets errno and gives -1 or null."""

    def register(model: F) -> F:
        def guarded(machine: Machine, *arguments: Value) -> Value:
            try:
                return model(machine, *arguments)
            except Failure as failure:
                set_errno(machine, failure.code)
                return NULL if prototype.startswith("ptr") else -1

        c_function(prototype)(guarded)
        return model

    return register


@c_function("ptr __errno_location|__error()")
def errno(machine: Machine) -> Pointer:
    if not machine.thread.errno:
        machine.thread.errno = machine.memory.allocate(ObjectKind.GLOBAL, "errno", 4, 16)
    return Pointer(machine.thread.errno)


def error_number(machine: Machine, code: int) -> int:
    """The target's, from Linux's."""
    return int(_ON_MACOS.get(code, code) if is_apple(machine) else code)


def set_errno(machine: Machine, code: int) -> None:
    store(machine, errno(machine), I32, error_number(machine, code))


def _message(machine: Machine, code: int) -> bytes:
    messages = _MESSAGES
    if is_apple(machine):
        messages = {_ON_MACOS.get(number, number): text for number, text in messages.items()}
    if code not in messages and 0 < code <= _LAST_ERROR:
        raise Unsupported(f"the message for error {code}")
    return messages.get(code, f"Unknown error {code}").encode()


def last_error_message(machine: Machine) -> bytes:
    return _message(machine, signed(load_defined(machine, errno(machine), I32, "errno"), 32))


@c_function("ptr strerror(int)")
def strerror(machine: Machine, code: int) -> Pointer:
    return library_object(machine, f"strerror({code})", lambda: _message(machine, code) + b"\0")


@external("strerror_r", "__xpg_strerror_r")
def strerror_r(site: Site) -> Handler:
    """GNU's returns the message, and POSIX's an error."""
    if isinstance(site.type, PointerType):
        return bind(site, "ptr", ["int"], strerror)

    def copy_message(machine: Machine, code: int, to: Pointer, size: int) -> int:
        text = _message(machine, code)
        if size:
            write_string(machine, to, text[: size - 1])
        if text.startswith(b"Unknown"):
            return int(Errno.EINVAL)
        return 0 if len(text) < size else int(Errno.ERANGE)

    return bind(site, "int", ["int", "ptr", "size"], copy_message)
