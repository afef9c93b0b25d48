"""The grammar of a function's first line and of a global, as LLVM prints them."""

from collections.abc import Mapping
from dataclasses import dataclass

from irdebug.ir.model import Global, Parameter, Signature
from irdebug.ir.operands import Operand
from irdebug.ir.reader import Reader, starts_type
from irdebug.ir.types import PTR, FunctionType

_GLOBAL_KINDS = ("global", "constant", "alias", "ifunc")
_FUNCTION_DATA = ("personality", "prefix", "prologue")


@dataclass(frozen=True)
class Header:
    signature: Signature
    parameter_names: tuple[str, ...]  # as LLVM prints them
    metadata: Mapping[str, str]
    data: tuple[Operand, ...]  # personality, prefix and prologue


def read_header(reader: Reader) -> Header:
    reader.take()
    metadata = _attachments(reader)  # a declaration has them here
    result_attributes, result = reader.attributes(starts_type), reader.type()
    reader.take()
    reader.expect("(")
    listed = reader.list_until(")", lambda: _parameter(reader))
    parameters = [parameter for parameter in listed if parameter]
    attributes = reader.attributes(lambda token: token in _FUNCTION_DATA or token[0] in "!{")
    data = []
    while reader.peek() in _FUNCTION_DATA:
        reader.take()
        data.append(reader.operand())
    type_ = FunctionType(result, tuple(p.type for p in parameters), variadic=None in listed)
    return Header(
        Signature(type_, attributes, result_attributes, tuple(p.attributes for p in parameters)),
        tuple(parameter.name for parameter in parameters),
        metadata | _attachments(reader),
        tuple(data),
    )


def _parameter(reader: Reader) -> Parameter | None:
    if reader.accept("..."):
        return None
    type_, attributes = reader.type(), reader.attributes(lambda token: token[0] == "%")
    return Parameter(reader.local() if reader.peek()[0] == "%" else "", type_, attributes)


def _attachments(reader: Reader) -> dict[str, str]:
    found = {}
    while reader.peek()[:1] == "!":
        kind = reader.take()
        found[kind[1:]] = reader.metadata_reference()
    return found


def read_global(reader: Reader, name: str, line: int, printed_line: int) -> Global:
    attributes = reader.attributes(lambda token: token in _GLOBAL_KINDS)
    kind, type_ = reader.take(), reader.type()
    initializer = None
    if kind in ("alias", "ifunc"):
        if reader.peek() == "(":  # the parameters of a function type
            reader.bracketed_text()
        reader.expect(",")
        initializer = reader.operand() if starts_type(reader.peek()) else reader.value(PTR)
    elif "external" not in attributes and "extern_weak" not in attributes:
        initializer = reader.value(type_)
    metadata = {}
    while reader.peek():
        reader.accept(",")
        metadata.update(_attachments(reader))
        attributes |= reader.attributes(lambda token: token[0] == "!")
    return Global(name, kind, type_, initializer, attributes, metadata, line, printed_line)
