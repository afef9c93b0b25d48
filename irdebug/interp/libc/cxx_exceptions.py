"""Throwing and catching in C++, by the Itanium ABI.

With the files beside it, this supplies all that a runtime library must not define:

- here: `__cxa_` allocate_exception, free_exception, init_primary_exception, throw, rethrow,
  get_exception_ptr, begin_catch, end_catch, current_exception_type, uncaught_exception(s),
  current_primary_exception, rethrow_primary_exception and increment_ and
  decrement_exception_refcount; `std::` uncaught_exception(s), current_exception,
  rethrow_exception, and what libstdc++ and libc++ keep out of line of exception_ptr.
- cxx_terminate.py: `std::` terminate, set_terminate, get_terminate, unexpected, set_unexpected
  and get_unexpected; `__cxa_` call_terminate and call_unexpected.
- cxx_support.py: operators new and delete; `std::` set_new_handler and get_new_handler; `__cxa_`
  bad_cast, bad_typeid, throw_bad_array_new_length, and demangle.
- thread_signals.py: `__cxa_` guard_acquire, guard_release and guard_abort.
- cxx_types.py: `__dynamic_cast`, the vtables of the `__cxxabiv1::__*_type_info` classes, and the
  type_infos of fundamental types and of pointers to them.
- unwind_h.py: `_Unwind_` RaiseException, Resume and DeleteException. No personality is called.

The classes themselves, such as std::exception, std::bad_alloc and std::nested_exception, and
`std::__throw_*` belong to the library.
"""

import re
from dataclasses import dataclass, replace
from functools import partial

from irdebug.interp import Machine, unwinding
from irdebug.interp.checks.access import history, load_defined, store
from irdebug.interp.frames import CallBack, Flight, with_frames
from irdebug.interp.libc import cxx_types
from irdebug.interp.libc.calling import c_function
from irdebug.interp.libc.cxx_terminate import terminate, terminate_uncaught
from irdebug.interp.libc.unwind_h import delete_exception
from irdebug.interp.memory.objects import FREED, Access, ObjectKind
from irdebug.interp.stops import Aborted, Kind, Report, UndefinedBehavior
from irdebug.interp.values import NULL, Pointer, Value
from irdebug.interp.values.wording import show_pointer
from irdebug.ir.types import PTR

_ALIGNMENT = 16
_HEADER_SIZES = ((r"(arm|thumb).*eabi", 88), (r"(x86_|aarch)64.*windows", 64), (r"mips(el)?-", 24))
_GNU_PTR = "NSt15__exception_ptr13exception_ptr"
_LLVM_PTR = "NSt13exception_ptr"


@dataclass(frozen=True)
class _Record:
    """What the runtime knows of one exception object."""

    type_info: Pointer
    destructor: Pointer
    references: int = 0  # one for each flight, each handler and each exception_ptr
    first: Report | None = None  # where it was first thrown


def _key(thrown: Pointer) -> str:
    return f"exception {thrown.object.id}"


def _allocated(machine: Machine, thrown: Pointer) -> Pointer:
    thrown = machine.memory.resolve(thrown)
    if thrown.object.kind != ObjectKind.EXCEPTION or thrown.offset:
        problem = "did not come from __cxa_allocate_exception"
    elif thrown.object.state == FREED:
        problem = "was already freed"
    else:
        return thrown
    message = f"the exception {show_pointer(thrown)} {problem}"
    raise UndefinedBehavior(Kind.INVALID_EXCEPTION, message, notes=history(thrown.object))


def _record(machine: Machine, thrown: Pointer) -> _Record:
    record: _Record | None = machine.library.get(_key(_allocated(machine, thrown)))
    if not record:
        message = f"the exception {show_pointer(thrown)} was never given a type"
        raise UndefinedBehavior(Kind.INVALID_EXCEPTION, message, notes=history(thrown.object))
    return record


# The exception object


@c_function("ptr __cxa_allocate_exception(size)")
def allocate_exception(machine: Machine, size: int) -> Pointer:
    number = machine.library["exceptions"] = machine.library.get("exceptions", 0) + 1
    created = machine.memory.allocate(
        ObjectKind.EXCEPTION, f"exception{number}", size, _ALIGNMENT, zeroed=False
    )
    created.allocated = machine.now
    return Pointer(created)


@c_function("void __cxa_free_exception(ptr)")
def free_exception(machine: Machine, thrown: Pointer) -> None:
    thrown = _allocated(machine, thrown)
    machine.library.pop(_key(thrown), None)
    machine.memory.free(thrown.object, machine.now)


@c_function("ptr __cxa_init_primary_exception(ptr, ptr, ptr)")
def initialize(
    machine: Machine, thrown: Pointer, type_info: Pointer, destructor: Pointer
) -> Pointer:
    thrown = _allocated(machine, thrown)
    if type_info.is_null:
        raise UndefinedBehavior(Kind.INVALID_EXCEPTION, "the type of an exception is null")
    machine.library[_key(thrown)] = _Record(type_info, destructor)
    return thrown


def _count(machine: Machine, thrown: Pointer, change: int) -> _Record:
    thrown = machine.memory.resolve(thrown)
    record = _record(machine, thrown)
    for hook in (*machine.hooks.acquire, *machine.hooks.release):  # the count is atomic
        hook(machine.item, Access(thrown.object, 0, 1))
    record = machine.library[_key(thrown)] = replace(record, references=record.references + change)
    return record


@c_function("void __cxa_increment_exception_refcount(ptr)")
def retain(machine: Machine, thrown: Pointer) -> None:
    if not thrown.is_null:
        _count(machine, thrown, 1)


@c_function("void __cxa_decrement_exception_refcount(ptr)")
def release(machine: Machine, thrown: Pointer, result: Value = None) -> Value:
    """Destroy it if this was the last reference. The call then gives `result`."""

    def free(machine: Machine, _: Value = None) -> Value:
        free_exception(machine, thrown)
        return result

    if thrown.is_null or (record := _count(machine, thrown, -1)).references:
        return result
    return (
        free(machine) if record.destructor.is_null else CallBack(record.destructor, [thrown], free)
    )


# Throwing


def _caught_as(
    type_: cxx_types.CxxType, thrown: Pointer, machine: Machine, handler: Pointer
) -> Pointer | None:
    if handler.is_null:
        return thrown
    return cxx_types.caught_as(machine, type_, thrown, cxx_types.type_at(machine, handler))


def _header_size(triple: str) -> int:
    """A landing pad gets the address of a header that lies just before the object. None is there
    to be read, but for `catch (int *&)` clang 22 finds the object by adding this size."""
    return next((size for pattern, size in _HEADER_SIZES if re.match(pattern, triple)), 32)


def _launch(machine: Machine, thrown: Pointer, verb: str) -> CallBack:
    thrown = _allocated(machine, thrown)
    record = _count(machine, thrown, 1)
    type_ = cxx_types.type_at(machine, record.type_info)
    flight = Flight(
        thrown + -_header_size(machine.module.triple),
        f"an exception of type {type_.name}",
        partial(_caught_as, type_, thrown),
        _nothing_catches,
        record.type_info,
        record.first,
    )
    return unwinding.throw(flight, verb)


def _nothing_catches(machine: Machine, handle: Pointer) -> Value:
    begin_catch(machine, handle)  # so that a terminate handler can look at it
    return terminate_uncaught(machine)


@c_function("void __cxa_throw(ptr, ptr, ptr)")
@unwinding.throws
def throw(machine: Machine, thrown: Pointer, type_info: Pointer, destructor: Pointer) -> CallBack:
    return _launch(machine, initialize(machine, thrown, type_info, destructor), "throws")


@c_function("void __cxa_rethrow()")
@unwinding.throws
def rethrow(machine: Machine) -> Value:
    thread = machine.thread
    if not thread.caught:
        return terminate(machine, "a rethrow found no exception being handled")
    flight = thread.caught[-1]
    if flight.type_info:
        return _launch(machine, flight.thrown, "rethrows")
    # Nothing counts the references to a foreign exception, so its handler gives it up.
    thread.caught = (*thread.caught[:-1], replace(flight, caught=NULL))
    if flight.forced:
        return with_frames(lambda machine, _: unwinding.force(machine, flight))
    return unwinding.throw(flight, "rethrows")


# Catching


@c_function("ptr __cxa_get_exception_ptr(ptr)")
def get_exception_ptr(machine: Machine, handle: Pointer) -> Pointer:
    return unwinding.in_flight(machine, handle, "__cxa_get_exception_ptr").caught or handle


@c_function("ptr __cxa_begin_catch(ptr)")
def begin_catch(machine: Machine, handle: Pointer) -> Pointer:
    flight = unwinding.in_flight(machine, handle, "__cxa_begin_catch")
    unwinding.end_flight(machine, flight)
    machine.thread.caught += (flight,)
    if flight.type_info:
        record = _record(machine, flight.thrown)
        machine.library[_key(flight.thrown)] = replace(record, first=flight.first)
    return flight.caught or handle


@c_function("void __cxa_end_catch()")
def end_catch(machine: Machine) -> Value:
    thread = machine.thread
    if not thread.caught:
        return None
    flight, thread.caught = thread.caught[-1], thread.caught[:-1]
    if flight.type_info:
        return release(machine, flight.thrown)
    if flight.caught is NULL:  # it was rethrown
        return None
    if flight.forced:
        raise Aborted(Kind.ABORT, f"a handler caught {flight.description}, and did not rethrow it")
    return delete_exception(machine, flight.handle)


@c_function("int __cxa_uncaught_exceptions|_ZSt19uncaught_exceptionsv()")
def uncaught_exceptions(machine: Machine) -> int:
    return sum(1 for flight in machine.thread.flying if flight.type_info)


@c_function("int __cxa_uncaught_exception|_ZSt18uncaught_exceptionv()")
def uncaught_exception(machine: Machine) -> int:
    return int(uncaught_exceptions(machine) > 0)


@c_function("ptr __cxa_current_exception_type()")
def current_exception_type(machine: Machine) -> Pointer:
    caught = machine.thread.caught
    return (caught[-1].type_info if caught else None) or NULL


# std::exception_ptr, which in both libraries is one counted pointer to the object


def _held(machine: Machine, holder: Pointer) -> Pointer:
    thrown: Pointer = load_defined(machine, holder, PTR, "the exception_ptr")
    return thrown


@c_function("ptr __cxa_current_primary_exception()")
def current_primary(machine: Machine) -> Pointer:
    if current_exception_type(machine).is_null:
        return NULL
    thrown = machine.thread.caught[-1].thrown
    retain(machine, thrown)
    return thrown


@c_function("void _ZSt17current_exceptionv(ptr)")
def current_exception(machine: Machine, result: Pointer) -> None:
    store(machine, result, PTR, current_primary(machine))


@c_function("void __cxa_rethrow_primary_exception(ptr)")
@unwinding.throws
def rethrow_primary(machine: Machine, thrown: Pointer) -> CallBack | None:
    return None if thrown.is_null else _launch(machine, thrown, "rethrows")


@c_function(
    f"void _ZSt17rethrow_exception{_GNU_PTR}E|_ZSt17rethrow_exceptionSt13exception_ptr(ptr)"
)
@unwinding.throws
def rethrow_exception(machine: Machine, holder: Pointer) -> CallBack:
    thrown = _held(machine, holder)
    if thrown.is_null:
        raise UndefinedBehavior(Kind.INVALID_EXCEPTION, "rethrow_exception of a null exception_ptr")
    return _launch(machine, thrown, "rethrows")


@c_function(f"ptr _Z{_GNU_PTR}C1EPv|_Z{_GNU_PTR}C2EPv(ptr, ptr)")
@c_function(f"void _Z{_LLVM_PTR}31__from_native_exception_pointerEPv(ptr, ptr)")
def hold(machine: Machine, holder: Pointer, thrown: Pointer) -> Pointer:
    retain(machine, thrown)
    store(machine, holder, PTR, thrown)
    return holder


@c_function(f"ptr _Z{_LLVM_PTR}C1ERKS_|_Z{_LLVM_PTR}C2ERKS_(ptr, ptr)")
def copy_holder(machine: Machine, holder: Pointer, other: Pointer) -> Pointer:
    return hold(machine, holder, _held(machine, other))


@c_function(f"ptr _Z{_LLVM_PTR}aSERKS_(ptr, ptr)")
def assign_holder(machine: Machine, holder: Pointer, other: Pointer) -> Value:
    old = _held(machine, holder)
    return release(machine, old, copy_holder(machine, holder, other))


@c_function(f"void _Z{_GNU_PTR}9_M_addrefEv(ptr)")
def retain_held(machine: Machine, holder: Pointer) -> None:
    retain(machine, _held(machine, holder))


@c_function(f"ptr _Z{_GNU_PTR}10_M_releaseEv|_Z{_LLVM_PTR}D1Ev|_Z{_LLVM_PTR}D2Ev(ptr)")
def release_held(machine: Machine, holder: Pointer) -> Value:
    return release(machine, _held(machine, holder), holder)


@c_function("ptr _ZNKSt15__exception_ptr13exception_ptr20__cxa_exception_typeEv(ptr)")
def held_type(machine: Machine, holder: Pointer) -> Pointer:
    return _record(machine, _held(machine, holder)).type_info
