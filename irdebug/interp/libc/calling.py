"""How a C function is modelled: by its prototype, and Python that sees only clean values."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from irdebug.interp import Machine, ObjectKind, Unsupported
from irdebug.interp.frames import CallBack
from irdebug.interp.registry import Handler, Site, external
from irdebug.interp.taint import defined
from irdebug.interp.values import Pointer, Value, ones, signed
from irdebug.interp.values.bits import scalar_from_bits
from irdebug.ir.types import VOID, FloatType, IntType, PointerType, Type

F = TypeVar("F", bound=Callable[..., Value])

_CLEAN = {int, float, Pointer}
_KINDS: dict[str, type[Type]] = {
    "int": IntType,  # of any width, and signed
    "size": IntType,  # of any width, and unsigned
    "ptr": PointerType,
    "real": FloatType,
}


def c_function(prototype: str) -> Callable[[F], F]:
    """Register a model under a prototype such as "int strcmp|strcoll(ptr, ptr)".

    The model gets the machine and the arguments. Those for "..." come as one list of types and
    values. An argument of poison is UB.
    """
    found = re.fullmatch(r"(\w+) ([\w|]+)\((.*)\)", prototype)
    assert found, prototype

    def register(model: F) -> F:
        kinds = found[3].replace(",", " ").split()
        external(*found[2].split("|"))(lambda site: bind(site, found[1], kinds, model))
        return model

    return register


def bind(site: Site, result: str, kinds: list[str], model: Callable[..., Value]) -> Handler:
    types = [operand.type for operand in site.instruction.operands]
    fixed = [kind for kind in kinds if kind != "..."]
    check_types(site, result, fixed)
    widths = [site.lane_bits(i) if kind == "int" else 0 for i, kind in enumerate(fixed)]
    subjects = [f"argument {index + 1} of @{site.callee}" for index in range(len(types))]
    mask = ones(site.type.bits) if isinstance(site.type, IntType) else 0
    variadic, ignored = "..." in kinds, site.type == VOID

    as_given = len(fixed) == len(types) and not (variadic or any(widths))

    def converted(machine: Machine, given: Sequence[Value]) -> list[Value]:
        clean = [
            defined(machine, value, subject) for value, subject in zip(given, subjects, strict=True)
        ]
        arguments = [signed(v, bits) if bits else v for v, bits in zip(clean, widths, strict=False)]
        if variadic:
            arguments.append(list(zip(types, clean, strict=True))[len(fixed) :])
        return arguments

    def run(machine: Machine, *given: Value) -> Value:
        if as_given and _CLEAN.issuperset(map(type, given)):
            returned = model(machine, *given)
        else:
            returned = model(machine, *converted(machine, given))
        if type(returned) is CallBack:
            return returned
        if ignored or returned is None:
            return None if ignored else scalar_from_bits(site.type, 0)
        return returned & mask if mask and isinstance(returned, int) else returned

    return run


def check_types(site: Site, result: str, kinds: list[str]) -> None:
    types = [operand.type for operand in site.instruction.operands]
    # C lets a function with no prototype be called as if it returned int.
    expected = _KINDS.get(result, IntType)
    fits = site.type == VOID or isinstance(site.type, expected)
    pairs = zip(kinds, types, strict=False)
    if len(types) < len(kinds) or not (fits and all(isinstance(t, _KINDS[k]) for k, t in pairs)):
        assert site.instruction.signature
        raise Unsupported(f"@{site.callee} with the type {site.instruction.signature.type}")


def library_object(machine: Machine, name: str, contents: Callable[[], bytes]) -> Pointer:
    """Memory that the library owns, made when it is first wanted."""
    if name not in machine.library:
        data = contents()
        created = machine.memory.allocate(ObjectKind.GLOBAL, name, len(data), 16)
        created.write_bytes(0, data)
        machine.library[name] = created
    return Pointer(machine.library[name])
