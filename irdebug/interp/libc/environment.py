"""The environment, which starts empty. All of it is in the program's memory, behind `environ`."""

from irdebug.interp import Machine, MemoryObject, ObjectKind
from irdebug.interp.checks.access import load_defined, store
from irdebug.interp.libc.calling import c_function, library_object, library_variable, variable_at
from irdebug.interp.libc.errors import Errno, Failure, may_fail
from irdebug.interp.libc.strings import read_string
from irdebug.interp.values import NULL, Pointer
from irdebug.ir.types import PTR


def _new(machine: Machine, name: str, data: bytes) -> Pointer:
    """Never freed, as the program may still hold what `getenv` gave."""
    created = machine.memory.allocate(ObjectKind.GLOBAL, name, len(data), 16)
    created.write_bytes(0, data)
    return Pointer(created)


@library_variable("environ", type_=PTR)
def _start_empty(machine: Machine, variable: MemoryObject) -> None:
    empty = library_object(machine, "the environment", lambda: bytes(machine.layout.size(PTR)))
    machine.program.codec(PTR).write(machine, variable, 0, empty)


@c_function("ptr _NSGetEnviron()")
def _environ(machine: Machine) -> Pointer:
    return variable_at(machine, "environ")


def _entries(machine: Machine) -> list[Pointer]:
    entries: list[Pointer] = []
    if "environ" not in machine.program.objects and "environ" not in machine.library:
        return entries
    cursor = load_defined(machine, _environ(machine), PTR, "environ")
    while not (cursor.is_null or (entry := load_defined(machine, cursor, PTR, "environ")).is_null):
        entries.append(entry)
        cursor += machine.layout.size(PTR)
    return entries


def _find(machine: Machine, name: bytes) -> Pointer | None:
    return next(
        (e for e in _entries(machine) if read_string(machine, e).startswith(name + b"=")), None
    )


def _replace(machine: Machine, name: bytes, entry: Pointer | None) -> None:
    entries, size = _entries(machine), machine.layout.size(PTR)
    names = [read_string(machine, each).partition(b"=")[0] for each in entries]
    index = names.index(name) if name in names else len(names)
    entries[index : index + 1] = [entry] if entry else []
    array = _new(machine, "the environment", bytes(size * (len(entries) + 1)))
    for index, each in enumerate(entries):
        store(machine, array + index * size, PTR, each)
    store(machine, _environ(machine), PTR, array)


def _valid_name(machine: Machine, name: Pointer) -> bytes:
    if name.is_null or not (text := read_string(machine, name)) or b"=" in text:
        raise Failure(Errno.EINVAL)
    return text


@c_function("ptr getenv|secure_getenv(ptr)")
def getenv(machine: Machine, name: Pointer) -> Pointer:
    if not _entries(machine):
        return NULL
    text = read_string(machine, name)
    return entry + len(text) + 1 if (entry := _find(machine, text)) else NULL


@may_fail("int setenv(ptr, ptr, int)")
def setenv(machine: Machine, name: Pointer, value: Pointer, overwrite: int) -> None:
    text = _valid_name(machine, name)
    if overwrite or not _find(machine, text):
        entry = b"%s=%s\0" % (text, read_string(machine, value))
        _replace(machine, text, _new(machine, "an environment variable", entry))


@may_fail("int unsetenv(ptr)")
def unsetenv(machine: Machine, name: Pointer) -> None:
    _replace(machine, _valid_name(machine, name), None)


@c_function("int putenv(ptr)")
def putenv(machine: Machine, entry: Pointer) -> None:
    name, equals, _ = read_string(machine, entry).partition(b"=")
    _replace(machine, name, entry if equals else None)


@c_function("int clearenv()")
def clearenv(machine: Machine) -> None:
    store(machine, _environ(machine), PTR, NULL)
