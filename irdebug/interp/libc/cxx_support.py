"""What compiled C++ calls without saying so: new and delete, failed casts, guards of statics."""

import re

from irdebug.demangle import demangle
from irdebug.interp import Machine, ObjectKind, unwinding
from irdebug.interp.checks.access import load_defined, store
from irdebug.interp.frames import CallBack
from irdebug.interp.libc import cxx_exceptions, cxx_types, heap
from irdebug.interp.libc.calling import bind, c_function, library_object, model_pointer
from irdebug.interp.libc.strings import read_string, write_string
from irdebug.interp.registry import Builder, external_matcher
from irdebug.interp.values import NULL, Pointer, Value, ones
from irdebug.ir.types import I32, PTR, IntType

_OPERATOR = re.compile(r"_Z(?:(n[wa])[jmy]|(d[la])Pv([jmy])?)(St11align_val_t)?(RKSt9nothrow_t)?")
_NEW_ALIGNMENT = 16
_HOPELESS_SIZE = 64 << 30  # new fails from here on. A smaller request meets --max-mem instead.
_INVALID_NAME, _INVALID_ARGUMENT = -2, -3  # the statuses of __cxa_demangle, in <cxxabi.h>


# The exceptions that the language throws. They work with no library, so each has a vtable here.


def _throw_standard(machine: Machine, name: str) -> Value:
    word = machine.layout.size(PTR)
    type_info = _type_info(machine, f"_ZTI{name}")
    thrown = cxx_exceptions.allocate_exception(machine, word)
    store(machine, thrown, PTR, _vtable(machine, name, type_info) + 2 * word)
    return cxx_exceptions.throw(machine, thrown, type_info, NULL)


def _type_info(machine: Machine, symbol: str) -> Pointer:
    if symbol in machine.program.objects:
        return Pointer(machine.program.objects[symbol])
    is_new, model = f"@{symbol}" not in machine.library, cxx_types.declared_type_info(symbol)
    made = library_object(machine, f"@{symbol}", lambda: bytes(model.size(machine.layout)))
    if is_new:
        model.fill(machine, made.object)
    return made


def _vtable(machine: Machine, name: str, type_info: Pointer) -> Pointer:
    word, key = machine.layout.size(PTR), f"@_ZTV{name}"
    if key in machine.library:
        return Pointer(machine.library[key])
    destroy = model_pointer(machine, "void @irdebug_destroy(ptr)")
    entries = [NULL, type_info, destroy, destroy, model_pointer(machine, "ptr @irdebug_what(ptr)")]
    vtable = library_object(machine, key, lambda: bytes(len(entries) * word))
    for index, entry in enumerate(entries):
        machine.program.codec(PTR).write(machine, vtable.object, index * word, entry)
    vtable.object.constant = True
    text = cxx_types.type_at(machine, type_info).name
    message = library_object(machine, f"the message of {text}", lambda: text.encode() + b"\0")
    machine.library[f"what {vtable.object.id}"] = message
    return vtable


@c_function("void irdebug_destroy(ptr)")
def nothing_to_undo(machine: Machine, this: Pointer) -> None:
    pass


@c_function("void __cxa_bad_cast()")
@unwinding.throws
def bad_cast(machine: Machine) -> Value:
    return _throw_standard(machine, "St8bad_cast")


@c_function("void __cxa_bad_typeid()")
@unwinding.throws
def bad_typeid(machine: Machine) -> Value:
    return _throw_standard(machine, "St10bad_typeid")


@c_function("void __cxa_throw_bad_array_new_length()")
@unwinding.throws
def bad_array_new_length(machine: Machine) -> Value:
    return _throw_standard(machine, "St20bad_array_new_length")


# new and delete


@c_function("ptr _ZSt15get_new_handlerv()")
def get_new_handler(machine: Machine) -> Value:
    return machine.library.get("new handler", NULL)


@c_function("ptr _ZSt15set_new_handlerPFvvE(ptr)")
def set_new_handler(machine: Machine, handler: Pointer) -> Value:
    old, machine.library["new handler"] = get_new_handler(machine), handler
    return old


def _out_of_memory(machine: Machine, _: Value = None) -> Value:
    """The handler is called until it throws, ends the program or removes itself."""
    handler = get_new_handler(machine)
    if handler.is_null:
        return _throw_standard(machine, "St9bad_alloc")
    return CallBack(handler, [], _out_of_memory)


@external_matcher
def _operator(symbol: str) -> Builder | None:
    found = _OPERATOR.fullmatch(symbol)
    if not found:
        return None
    kind = ObjectKind.NEW_ARRAY if (found[1] or found[2]).endswith("a") else ObjectKind.NEW

    def new(machine: Machine, size: int, alignment: int = _NEW_ALIGNMENT) -> Value:
        hopeless = max(_HOPELESS_SIZE, machine.options.max_mem)
        if size < hopeless and not size >> machine.layout.pointer_bits() - 1:
            return heap.allocate(machine, kind, size, alignment)
        return NULL if found[5] else _out_of_memory(machine)

    def delete(machine: Machine, pointer: Pointer, size: int | None = None) -> None:
        heap.release(machine, pointer, kind, size)

    if found[1]:
        kinds = ["size", "size"] if found[4] else ["size"]
        return lambda site: bind(site, "ptr", kinds, unwinding.throws(new))
    return lambda site: bind(site, "void", ["ptr", "size"] if found[3] else ["ptr"], delete)


# Names


@c_function("ptr __cxa_demangle(ptr, ptr, ptr, ptr)")
def demangle_name(
    machine: Machine, name: Pointer, buffer: Pointer, length: Pointer, status: Pointer
) -> Pointer:
    def answer(result: Pointer, code: int) -> Pointer:
        if not status.is_null:
            store(machine, status, I32, code & ones(32))
        return result

    if name.is_null or (length.is_null and not buffer.is_null):
        return answer(NULL, _INVALID_ARGUMENT)
    mangled = read_string(machine, name).decode(errors="replace")
    symbol = mangled if mangled.startswith("_Z") else f"_ZTS{mangled}"  # else it names a type
    if demangle(symbol) == symbol:
        return answer(NULL, _INVALID_NAME)
    text = demangle(symbol).removeprefix("" if symbol == mangled else "typeinfo name for ").encode()
    size_t = IntType(machine.layout.pointer_bits())
    if buffer.is_null or load_defined(machine, length, size_t, "the length") <= len(text):
        buffer = heap.realloc(machine, buffer, len(text) + 1)
        if not length.is_null:
            store(machine, length, size_t, len(text) + 1)
    write_string(machine, buffer, text)
    return answer(buffer, 0)
