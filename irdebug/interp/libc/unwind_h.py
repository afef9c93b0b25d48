"""The unwinder's own interface, through which Rust panics. The numbers and the layout of
`_Unwind_Exception` are those of libunwind's unwind.h and unwind_itanium.h."""

from irdebug.interp import Machine, Pointer, unwinding
from irdebug.interp.checks.access import load_defined
from irdebug.interp.frames import CallBack, Continuation, Flight, with_frames
from irdebug.interp.libc import rust
from irdebug.interp.libc.calling import c_function, library_object
from irdebug.interp.libc.strings import read_block
from irdebug.interp.memory.objects import LIVE
from irdebug.interp.registry import Handler, Site, external
from irdebug.interp.stops import Aborted, Kind, Unsupported
from irdebug.ir.types import PTR

_FOREIGN_EXCEPTION_CAUGHT, _END_OF_STACK = 1, 5
_CLASS_BYTES = 8  # the exception's class comes first, and then its cleanup function
_FORCED_UNWIND = "@_ZTIN10__cxxabiv115__forced_unwindE"  # of libstdc++'s cxxabi_forced.h
_RUST_CLASSES = (b"MOZ\0RUST", b"TSUR\0ZOM")  # as bytes, or as a number that spells them


@c_function("int _Unwind_RaiseException(ptr)")
@unwinding.throws
def raise_exception(machine: Machine, handle: Pointer) -> CallBack:
    handle, thread = machine.memory.resolve(handle), machine.thread
    is_panic = read_block(machine, handle, _CLASS_BYTES, "the exception's class") in _RUST_CLASSES
    if is_panic and rust.panics_abort(machine.module):
        raise Aborted(Kind.PANIC, "the program panicked, and was built with panic=abort")
    # Rust tells nobody that it has caught a panic. It just frees it.
    thread.flying = tuple(
        flight
        for flight in thread.flying
        if flight.handle.object.state == LIVE and flight.handle.address() != handle.address()
    )
    flight = Flight(
        handle,
        "a panic" if is_panic else "a foreign exception",
        caught_as=lambda _machine, type_: handle if type_.is_null else None,
        uncaught=_end_in_panic if is_panic else _give_up,
    )
    return unwinding.throw(flight, "raises")


def _end_in_panic(machine: Machine, _handle: Pointer) -> int:
    """A program catches a panic outside `main`, so this run began at some other function."""
    raise Aborted(Kind.PANIC, "the program panicked")


def _give_up(machine: Machine, _handle: Pointer) -> int:
    unwinding.end_flight(machine, machine.thread.flying[-1])
    return _END_OF_STACK


@c_function("void _Unwind_Resume(ptr)")
def resume(machine: Machine, handle: Pointer) -> CallBack:
    return with_frames(lambda machine, _: unwinding.resume(machine, handle))


def unwind_thread(machine: Machine, then: Continuation) -> CallBack:
    """For pthread_exit: run the thread's cleanups, and call `then` once none is left."""
    handle = library_object(machine, "the exit of a thread", lambda: bytes(_CLASS_BYTES))

    def caught_as(_machine: Machine, type_: Pointer) -> Pointer | None:
        return handle if type_.is_null or type_.object.name == _FORCED_UNWIND else None

    flight = Flight(handle, "the exit of the thread", caught_as, then)
    return with_frames(lambda machine, _: unwinding.force(machine, flight))


@c_function("void _Unwind_DeleteException(ptr)")
def delete_exception(machine: Machine, handle: Pointer) -> CallBack | None:
    cleanup = load_defined(machine, handle + _CLASS_BYTES, PTR, "the exception's cleanup")
    if cleanup.is_null:
        return None
    return CallBack(cleanup, [_FOREIGN_EXCEPTION_CAUGHT, handle], lambda *_: None)


@c_function("int _Unwind_Backtrace(ptr, ptr)")
def backtrace(machine: Machine, _visit: Pointer, _argument: Pointer) -> int:
    """There are no frames of machine code to list."""
    return _END_OF_STACK


@external("_CxxThrowException")
def throw_as_msvc(site: Site) -> Handler:
    raise Unsupported(f"funclet-based exception handling (@{site.callee})")
