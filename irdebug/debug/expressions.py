"""What the console can name: values, and places in memory.

    %sum   @table   @table[3]   %pair.1   %p+8   *%p   #12+4   42   poison

`#12` is the object that the memory pane numbers 12.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from irdebug.errors import InputError
from irdebug.interp import Frame, Machine, Pointer, Value, plain
from irdebug.interp.memory.objects import FREED, MemoryObject
from irdebug.interp.memory.peek import peek
from irdebug.interp.stops import Stop
from irdebug.interp.values.shapes import check_holdable
from irdebug.interp.values.wording import cell_name, show
from irdebug.ir.names import NAME, local_name, quote, unquote
from irdebug.ir.types import I8, PTR, ArrayType, StructType, Type
from irdebug.options import parse_number
from irdebug.text import suggestion

PLACE = re.compile(rf"\*?(?P<name>[%@]{NAME}|#\d+)(?P<path>(?:\[\d+\]|\.\d+)*)(?P<offset>\+\w+)?")


class Typed(NamedTuple):
    type: Type
    value: Value


class MemoryCell(NamedTuple):
    object: MemoryObject
    offset: int
    type: Type


def spelled(name: str) -> str:
    """A local or global name, with its sigil, as the console reads it."""
    return name[0] + quote(name[1:])


def live_objects(machine: Machine) -> Iterator[MemoryObject]:
    for frame in reversed(machine.frames):
        yield from frame.allocas
    yield from machine.memory.listed.values()


def local(frame: Frame | None, name: str) -> Typed:
    if not frame:
        raise InputError(f"There is no frame that could hold {name}.")
    function = frame.code.function
    if name not in frame.code.slots:
        raise InputError(f"@{function.name} has no {name}.{suggestion(name, frame.code.slots)}")
    if (value := frame.value_of(name)) is None:
        raise InputError(f"{name} has no value yet.")
    types = {parameter.name: parameter.type for parameter in function.parameters}
    return Typed(types.get(name) or function.definitions[name].type, value)


def is_local(frame: Frame | None, text: str) -> bool:
    """Whether the text names a register rather than memory."""
    if not re.fullmatch(f"%{NAME}", text):
        return False
    return not frame or _split_fields(local_name(text), frame.code.slots)[1] == ""


def evaluate(machine: Machine, frame: Frame | None, text: str) -> Typed:
    """A register's value, or else what a place in memory holds."""
    if is_local(frame, text):
        return local(frame, local_name(text))
    place = find_cell(machine, frame, text)
    try:
        check_holdable(machine.layout, place.type)
    except Stop:
        raise InputError(f"{text} is too large to print whole; try x {text}.") from None
    return Typed(place.type, peek(machine, place.object, place.offset, place.type))


def _split_fields(name: str, known: Any) -> tuple[str, str]:
    """`%pair.1` is a name if there is one, and else field 1 of `%pair`."""
    stem = name
    while stem not in known and (found := re.fullmatch(r"(.+)\.\d+", stem)):
        stem = found[1]
    return (stem, name[len(stem) :]) if stem in known else (name, "")


def find_cell(machine: Machine, frame: Frame | None, text: str) -> MemoryCell:
    found = PLACE.fullmatch(text.replace(" + ", "+"))
    if not found:
        raise InputError(f"'{text}' names nothing. Try %name, @name, @name[3], *%pointer or %p+8.")
    pointer, fields = _pointer_named(machine, frame, found["name"])
    target, at = pointer.object, pointer.offset
    if target.id < 0 or target.state == FREED:
        raise InputError(f"{found['name']} is {show(I8, pointer)}, which points at no live object.")
    whole = at == 0 and not text.startswith("*")
    type_ = (target.type if whole else None) or _scalar_at(machine, target, at)
    for step in re.findall(r"\[\d+\]|\.\d+", fields + found["path"]):
        at, type_ = _member(machine, at, type_, step, text)
    if found["offset"]:
        at += parse_number(found["offset"][1:])
        type_ = _scalar_at(machine, target, at)
    if not 0 <= at <= target.size - machine.layout.store_size(type_):
        cell = cell_name(machine.layout, target, at)
        raise InputError(f"{cell} is outside {target.name}, which has {target.size} bytes.")
    return MemoryCell(target, at, type_)


def _pointer_named(machine: Machine, frame: Frame | None, name: str) -> tuple[Pointer, str]:
    """The pointer, and any fields that were read as part of the name."""
    if name[0] == "#":
        for candidate in live_objects(machine):
            if str(candidate.id) == name[1:]:
                return Pointer(candidate), ""
        raise InputError(f"There is no live object {name}.")
    if name[0] == "@":
        objects = machine.program.objects
        stem, fields = _split_fields(unquote(name[1:]), objects)
        if stem not in objects:
            raise InputError(f"There is no global {name}.{suggestion(stem, objects)}")
        return Pointer(objects[stem]), fields
    stem, fields = _split_fields(local_name(name), frame.code.slots if frame else ())
    type_, value = local(frame, stem)
    if not isinstance(plain(value), Pointer):
        raise InputError(f"{stem} is {show(type_, value)}, not a pointer.")
    return machine.memory.resolve(plain(value)), fields


def _member(machine: Machine, at: int, type_: Type, step: str, text: str) -> tuple[int, Type]:
    index = parse_number(step.strip("[.]"))
    if step[0] == "[":
        element = type_.element if isinstance(type_, ArrayType) else type_
        return at + index * machine.layout.size(element), element
    if not (isinstance(type_, StructType) and index < len(type_.fields)):
        raise InputError(f"In {text}, {type_} has no field {index}.")
    return at + machine.layout.struct(type_).offsets[index], type_.fields[index]


def _scalar_at(machine: Machine, target: MemoryObject, offset: int) -> Type:
    """The declared type of the scalar that starts at the offset; else a pointer or a byte."""
    type_, layout, rest = target.type, machine.layout, offset
    while isinstance(type_, ArrayType | StructType) and 0 <= rest < layout.size(type_):
        if isinstance(type_, ArrayType):
            rest %= layout.size(type_.element)
            type_ = type_.element
        else:
            offsets = layout.struct(type_).offsets
            field = max(index for index, start in enumerate(offsets) if start <= rest)
            type_, rest = type_.fields[field], rest - offsets[field]
    if type_ and rest == 0:
        return type_
    return PTR if offset in target.pointers_overlapping(offset, 1) else I8
