"""The arguments of the entry function, from the text that a user gave for each."""

import re
from collections.abc import Sequence
from functools import lru_cache

from irdebug.errors import InputError
from irdebug.interp.constants import evaluate
from irdebug.interp.machine import Machine
from irdebug.interp.memory.objects import MemoryObject, ObjectKind
from irdebug.interp.values import NULL, Pointer, Value
from irdebug.interp.values.literals import number_bits
from irdebug.ir import Function, Module, Parameter
from irdebug.ir import operands as op
from irdebug.ir import types as ty
from irdebug.ir.diagnostics import InvalidIR
from irdebug.ir.load import load_text
from irdebug.ir.names import unescape, unquote
from irdebug.options import parse_number
from irdebug.text import counted

MAX_LISTED_CELLS = 1 << 22
_BUFFER = re.compile(rf"(i[1-9]\d{{0,3}}|ptr|{'|'.join(ty.FLOAT_BITS)})\s*([:*])(.*)", re.DOTALL)
_BUFFER_ALIGNMENT = 16  # what malloc promises
_WORDS = {"undef": op.Undef, "poison": op.PoisonConstant, "zeroinitializer": op.Zero}


def entry_arguments(machine: Machine, entry: Function) -> list[Value]:
    written, parameters = machine.options.arguments, entry.parameters
    if not written and _takes_argv(entry):
        return _command_line(machine)[: len(parameters)]
    if len(written) != len(parameters):
        listed = ", ".join(f"{parameter.type} {parameter.name}" for parameter in parameters)
        raise InputError(
            f"@{entry.name}({listed}) takes {counted(len(parameters), 'argument')}, "
            f"but got {len(written)}. Give each with --arg."
        )
    return [_argument(machine, i, parameters[i], text) for i, text in enumerate(written)]


def needs_arguments(entry: Function) -> bool:
    return bool(entry.parameters) and not _takes_argv(entry)


def _takes_argv(entry: Function) -> bool:
    kinds = [type(parameter.type) for parameter in entry.parameters]
    of_c = [ty.IntType, ty.PointerType, ty.PointerType]
    return entry.name == "main" and kinds == of_c[: len(kinds)]


def _command_line(machine: Machine) -> list[Value]:
    words = [machine.module.name, *machine.options.program_arguments]
    strings = [
        Pointer(_string(machine, f"argv[{index}]", word.encode(errors="surrogateescape")))
        for index, word in enumerate(words)
    ]
    argv = _buffer(machine, "argv", ty.PTR, [*strings, NULL])
    envp = _buffer(machine, "envp", ty.PTR, [NULL])
    return [len(words), Pointer(argv), Pointer(envp)]


def _argument(machine: Machine, index: int, parameter: Parameter, text: str) -> Value:
    try:
        if isinstance(parameter.type, ty.PointerType):
            return _pointer(machine, index, parameter, text.strip())
        return parse_value(machine, parameter.type, text.strip())
    except InputError as problem:
        raise InputError(
            f"Argument {index + 1} ({parameter.type} {parameter.name}): {problem}"
        ) from None


def parse_value(machine: Machine, type_: ty.Type, text: str) -> Value:
    if text in _WORDS:
        return evaluate(machine, _WORDS[text](type_))
    if isinstance(type_, ty.IntType | ty.FloatType):
        return evaluate(machine, op.Bits(type_, number_bits(type_, text)))
    if not isinstance(type_, ty.PointerType):
        return evaluate(machine, _ir_constant(machine.module, type_, text))
    if text == "null":
        return NULL
    if text.startswith("@") and unquote(text[1:]) in machine.program.objects:
        return machine.program.address_of(unquote(text[1:]))
    raise InputError(
        f"'{text}' is not a pointer. Give null, a @global, \"text\", "
        "or a buffer such as i32:1,2,3, float:0..15 or i32*64."
    )


@lru_cache(maxsize=32)
def _ir_constant(module: Module, type_: ty.Type, text: str) -> op.Operand:
    named_types = [line for line in module.printed_lines if line.startswith("%")]
    source = "\n".join([*named_types, f"define {type_} @f() {{ ret {type_} {text}\n}}"])
    try:
        return load_text(source).function("f").instructions[0].operands[0]
    except InputError as problem:
        reason = problem.reason if isinstance(problem, InvalidIR) else problem
        raise InputError(f"'{text}' is not a constant of this type: {reason}.") from None


def _pointer(machine: Machine, index: int, parameter: Parameter, text: str) -> Value:
    name, alignment = parameter.name, parameter.attributes.number("align")
    if len(text) > 1 and text[0] == text[-1] == '"':
        created = _string(machine, name, unescape(text[1:-1].replace("\\n", "\n")))
    elif found := _BUFFER.fullmatch(text):
        element = machine.module.reader(found[1]).type()
        if found[2] == "*":
            created = _zeroed(machine, name, element, _count(found[3]), alignment)
        else:
            cells = [parse_value(machine, element, cell) for cell in _cells(found[3])]
            created = _buffer(machine, name, element, cells, alignment)
    else:
        return parse_value(machine, parameter.type, text)
    machine.buffers[index] = created
    return Pointer(created)


def _count(text: str) -> int:
    count = parse_number(text.strip())
    if count < 0:
        raise InputError(f"a buffer cannot have {count} elements.")
    return count


def _cells(text: str) -> list[str]:
    cells: list[str] = []
    for part in text.split(","):
        first, dots, last = (word.strip() for word in part.partition(".."))
        if not dots:
            cells.append(first)
            continue
        low, high = parse_number(first), parse_number(last)
        if len(cells) + abs(high - low) >= MAX_LISTED_CELLS:
            raise InputError(f"{part} lists more than the limit of {MAX_LISTED_CELLS:,} elements.")
        cells += map(str, range(low, high + 1) if low <= high else range(low, high - 1, -1))
    return cells


def _zeroed(
    machine: Machine, name: str, element: ty.Type, count: int, alignment: int = 0
) -> MemoryObject:
    type_ = ty.ArrayType(count, element)
    size, alignment = machine.layout.size(type_), max(alignment, _BUFFER_ALIGNMENT)
    created = machine.memory.allocate(ObjectKind.ARGUMENT, name, size, alignment)
    created.type = type_
    return created


def _buffer(
    machine: Machine, name: str, element: ty.Type, cells: Sequence[Value], alignment: int = 0
) -> MemoryObject:
    created = _zeroed(machine, name, element, len(cells), alignment)
    write, stride = machine.program.codec(element).write, machine.layout.size(element)
    for index, cell in enumerate(cells):
        write(machine, created, index * stride, cell)
    return created


def _string(machine: Machine, name: str, data: bytes) -> MemoryObject:
    created = _zeroed(machine, name, ty.I8, len(data) + 1)
    created.write_bytes(0, data)
    return created
