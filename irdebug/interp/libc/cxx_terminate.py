"""std::terminate, and the report of the exception that led to it."""

from dataclasses import replace

from irdebug.interp import Machine
from irdebug.interp.checks.access import load_defined
from irdebug.interp.frames import CallBack, Flight, with_frames
from irdebug.interp.libc import cxx_types
from irdebug.interp.libc.calling import c_function, model_pointer
from irdebug.interp.libc.strings import read_string
from irdebug.interp.memory.peek import peek
from irdebug.interp.stack import function_at
from irdebug.interp.stops import Aborted, Kind, Notes, Reported, Thrown, Unsupported
from irdebug.interp.taint import defined_pointer
from irdebug.interp.unwinding import end_flight, in_flight
from irdebug.interp.values import Pointer, Value, signed
from irdebug.ir.types import I32, PTR

_TERMINATE, _UNEXPECTED = "terminate handler", "unexpected handler"
_NOEXCEPT_HELPER = "__clang_call_terminate"  # clang's handler around all that is noexcept
_WHAT_SLOT = 2  # in the vtable of std::exception, after its two destructors
_LONGEST_WHAT = 2000
_CALLED = "the program called @_ZSt9terminatev"


def _handler(machine: Machine, which: str) -> Pointer:
    found: Pointer | None = machine.library.get(which)
    return found or model_pointer(machine, "void @irdebug_terminate()")


def _exchange(machine: Machine, which: str, handler: Pointer) -> Pointer:
    old = _handler(machine, which)
    machine.library[which] = None if handler.is_null else handler
    return old


@c_function("ptr _ZSt13get_terminatev()")
def get_terminate(machine: Machine) -> Pointer:
    return _handler(machine, _TERMINATE)


@c_function("ptr _ZSt13set_terminatePFvvE(ptr)")
def set_terminate(machine: Machine, handler: Pointer) -> Pointer:
    return _exchange(machine, _TERMINATE, handler)


@c_function("ptr _ZSt14get_unexpectedv()")
def get_unexpected(machine: Machine) -> Pointer:
    return _handler(machine, _UNEXPECTED)


@c_function("ptr _ZSt14set_unexpectedPFvvE(ptr)")
def set_unexpected(machine: Machine, handler: Pointer) -> Pointer:
    return _exchange(machine, _UNEXPECTED, handler)


@c_function("void _ZSt9terminatev()")
def terminate(machine: Machine, without_exception: str = _CALLED) -> CallBack:
    def begin(machine: Machine, _: Value) -> Value:
        if not machine.thread.caught:
            return _call_handler(machine, without_exception)
        if machine.frames[-1].code.function.name.startswith(_NOEXCEPT_HELPER):
            return _refused(machine, "{} reached code that is noexcept")
        here = (("std::terminate was called here", machine.now),)
        return _call_handler(machine, "std::terminate was called while handling {}", here)

    return with_frames(begin)


def terminate_uncaught(machine: Machine) -> Value:
    return _call_handler(machine, "{} was not caught")


def _refused(machine: Machine, reason: str) -> Value:
    passed = machine.thread.caught[-1].passed
    return _call_handler(machine, reason, (("it may not pass here", passed),) if passed else ())


@c_function("void __cxa_call_terminate(ptr)")
def call_terminate(
    machine: Machine, handle: Pointer, reason: str = "{} reached code that is noexcept"
) -> Value:
    if handle.is_null:
        return terminate(machine)
    flight = in_flight(machine, handle, "the termination")
    end_flight(machine, flight)
    machine.thread.caught += (flight,)
    return with_frames(lambda machine, _: _refused(machine, reason))


@c_function("void __cxa_call_unexpected(ptr)")
def call_unexpected(machine: Machine, handle: Pointer) -> Value:
    _check_no_unexpected_handler(machine)
    return call_terminate(machine, handle, "{} broke an exception specification")


@c_function("void _ZSt10unexpectedv()")
def unexpected(machine: Machine) -> Value:
    _check_no_unexpected_handler(machine)
    return terminate(machine)


def _check_no_unexpected_handler(machine: Machine) -> None:
    handler = machine.library.get(_UNEXPECTED)
    if handler and function_at(machine, handler).is_defined:
        raise Unsupported("calling a handler from std::set_unexpected")


def _call_handler(machine: Machine, reason: str, notes: Notes = ()) -> Value:
    """`reason` has a place for the current exception, if there is one."""
    thread, handler = machine.thread, machine.library.get(_TERMINATE)
    if thread.sealed:  # the handler itself has failed
        return default_handler(machine)
    thread.sealed = len(machine.frames)
    machine.library[f"terminating {machine.item}"] = reason, notes, thread.caught[-1:]
    if handler and function_at(machine, handler).is_defined:
        return CallBack(handler, [], lambda machine, _: default_handler(machine))
    return default_handler(machine)


@c_function("void irdebug_terminate|_ZN9__gnu_cxx27__verbose_terminate_handlerEv()")
def default_handler(machine: Machine) -> Value:
    reason, notes, flights = machine.library.get(f"terminating {machine.item}", (_CALLED, (), ()))
    if not flights:
        raise Aborted(Kind.ABORT, reason)
    flight = flights[0]

    def finish(machine: Machine, text: Value = None) -> Value:
        what = None if text is None else _text(machine, defined_pointer(machine, text, "what()"))
        raise _uncaught(machine, flight, reason, notes, what)

    # If what() throws in its turn, it is not asked again.
    asked = f"asked what {machine.item}"
    if asked in machine.library or not (call := _what_call(machine, flight)):
        return finish(machine)
    machine.library[asked] = True
    function, this = call
    if function_at(machine, function).is_defined:
        return CallBack(function, [this], finish)
    return finish(machine, standard_what(machine, this))


@c_function("ptr irdebug_what(ptr)")
def standard_what(machine: Machine, this: Pointer) -> Pointer | None:
    """Of an exception that the language threw: see cxx_support.py."""
    return machine.library.get(f"what {cxx_types.vtable_of(machine, this).object.id}")


def _what_call(machine: Machine, flight: Flight) -> tuple[Pointer, Pointer] | None:
    """The function and its argument, if the exception is a std::exception."""
    if not flight.type_info:
        return None
    type_, base = cxx_types.type_at(machine, flight.type_info), f"_ZTI{cxx_types.EXCEPTION}"
    try:
        this = cxx_types.as_base(machine, type_, flight.thrown, cxx_types.type_named(base))
    except Unsupported:  # its bases are unknown
        return None
    if not this:
        return None
    slot = cxx_types.vtable_of(machine, this) + _WHAT_SLOT * machine.layout.size(PTR)
    return load_defined(machine, slot, PTR, "the address of what()"), this


def _text(machine: Machine, address: Pointer) -> str:
    return read_string(machine, address, _LONGEST_WHAT).decode(errors="replace")


def _plain_value(machine: Machine, symbol: str, thrown: Pointer) -> str | None:
    """An int or a string literal says what it is without a what()."""
    size = thrown.object.size
    if symbol == "_ZTIi" and size == 4:
        number = peek(machine, thrown.object, 0, I32)
        return str(signed(number, 32)) if type(number) is int else None
    if symbol == "_ZTIPKc" and size == machine.layout.size(PTR):
        text = peek(machine, thrown.object, 0, PTR)
        if type(text) is Pointer and text.object.constant:
            return f'"{_text(machine, text)}"'
    return None


def _uncaught(
    machine: Machine, flight: Flight, reason: str, notes: Notes, what: str | None
) -> Reported:
    assert flight.first
    name, shown = "", what
    if flight.type_info:
        type_ = cxx_types.type_at(machine, flight.type_info)
        name, shown = type_.name, what or _plain_value(machine, type_.symbol, flight.thrown)
    if flight.latest and flight.latest.step != flight.first.step:
        notes = (("it was rethrown here", flight.latest), *notes)
    message = reason.format(flight.description) + (f": {shown}" if shown else "")
    return Reported(replace(flight.first, message=message, notes=notes, thrown=Thrown(name, what)))
