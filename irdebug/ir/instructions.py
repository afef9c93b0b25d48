"""The grammar of each instruction, as LLVM prints it."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from irdebug.ir import types as ty
from irdebug.ir.model import Attributes, Bundle, Signature
from irdebug.ir.names import unquote
from irdebug.ir.operands import Bits, Operand
from irdebug.ir.reader import CASTS, Reader, starts_type, starts_value

Fields = dict[str, Any]  # of an Instruction

FAST_MATH = frozenset("fast nnan ninf nsz arcp contract afn reassoc".split())
ORDERINGS = frozenset("unordered monotonic acquire release acq_rel seq_cst".split())
_TAIL = frozenset(["tail", "musttail", "notail"])
_FLAGS = FAST_MATH | {
    *"nsw nuw exact disjoint nneg samesign inbounds nusw".split(),
    *"volatile atomic weak inalloca swifterror".split(),
}
_GRAMMAR: dict[str, Callable[[Reader], Fields]] = {}


def _grammar(*opcodes: str) -> Callable[[Callable[[Reader], Fields]], None]:
    return lambda read: _GRAMMAR.update(dict.fromkeys(opcodes, read))


def read_instruction(reader: Reader) -> Fields:
    """All that the text of an instruction tells, which is everything but its place."""
    name = ""
    if reader.peek(1) == "=":
        name = reader.local()
        reader.take()
    flags = reader.words(_TAIL)
    opcode = reader.take()
    if opcode not in _GRAMMAR:
        raise reader.unreadable()
    flags |= reader.words(_FLAGS)
    fields = {"opcode": opcode, "name": name, "type": ty.VOID, "flags": flags, "metadata": {}}
    fields |= _GRAMMAR[opcode](reader)
    _read_suffixes(reader, fields)
    return fields


def _read_suffixes(reader: Reader, fields: Fields) -> None:
    while reader.peek():
        token = reader.take()
        if token == "align":
            fields["align"] = int(reader.take())
        elif token == "addrspace":
            fields["type"] = ty.PointerType(int(reader.bracketed_text()))
        elif token == "syncscope":
            fields["flags"] |= {f"syncscope({unquote(reader.bracketed_text())})"}
        elif token in ORDERINGS:
            fields["flags"] |= {token}
        elif token[0] == "!":
            fields["metadata"][token[1:]] = reader.metadata_reference()
        elif token != ",":
            raise reader.unreadable()


def _more_operands(reader: Reader) -> tuple[Operand, ...]:
    operands = []
    while reader.peek() == "," and starts_type(reader.peek(1)):
        reader.take()
        operands.append(reader.operand())
    return tuple(operands)


def _operands(reader: Reader) -> tuple[Operand, ...]:
    return (reader.operand(), *_more_operands(reader))


def _label(reader: Reader) -> str:
    reader.accept("label")
    return reader.local()[1:]


def _labels(reader: Reader) -> tuple[str, ...]:
    reader.expect("[")
    return reader.list_until("]", lambda: _label(reader))


@_grammar(
    *"add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem".split()
)
def _binary(reader: Reader) -> Fields:
    left = reader.operand()
    reader.expect(",")
    return {"type": left.type, "operands": (left, reader.value(left.type))}


@_grammar("icmp", "fcmp")
def _compare(reader: Reader) -> Fields:
    predicate, left = reader.take(), reader.operand()
    reader.expect(",")
    type_, operands = ty.with_lanes_of(left.type, ty.I1), (left, reader.value(left.type))
    return {"type": type_, "operands": operands, "predicate": predicate}


@_grammar(*CASTS, "va_arg")
def _operand_and_type(reader: Reader) -> Fields:
    source, _to_or_comma = reader.operand(), reader.take()
    return {"type": reader.type(), "operands": (source,)}


def _plain(*opcodes: str, result: Callable[..., ty.Type]) -> None:
    """For instructions that only list operands. `result` is given the type of each."""

    @_grammar(*opcodes)
    def read(reader: Reader) -> Fields:
        operands = _operands(reader)
        return {"type": result(*[operand.type for operand in operands]), "operands": operands}


_plain("fneg", "freeze", "insertelement", result=lambda first, *_: first)
_plain("select", result=lambda _condition, if_true, _if_false: if_true)
_plain("extractelement", result=lambda vector, _index: vector.scalar)
_plain("shufflevector", result=lambda left, _right, mask: ty.with_lanes_of(mask, left.scalar))
_plain("cmpxchg", result=lambda _address, expected, _new: ty.StructType((expected, ty.I1)))
_plain("store", "resume", result=lambda *_: ty.VOID)


@_grammar("extractvalue", "insertvalue")
def _member_access(reader: Reader) -> Fields:
    operands, indices = _operands(reader), []
    while reader.peek(1).isdigit():
        reader.expect(",")
        indices.append(int(reader.take()))
    whole = operands[0].type
    type_ = whole if len(operands) == 2 else reduce(ty.member_type, indices, whole)
    return {"type": type_, "operands": operands, "indices": tuple(indices)}


@_grammar("alloca")
def _alloca(reader: Reader) -> Fields:
    element_type = reader.type()
    count = _more_operands(reader) or (Bits(ty.I32, 1),)
    return {"type": ty.PTR, "element_type": element_type, "operands": count}


@_grammar("load")
def _load(reader: Reader) -> Fields:
    return {"type": reader.type(), "operands": _more_operands(reader)}


@_grammar("fence", "unreachable")
def _bare(reader: Reader) -> Fields:
    return {}


@_grammar("atomicrmw")
def _atomicrmw(reader: Reader) -> Fields:
    operation, operands = reader.take(), _operands(reader)
    return {"type": operands[1].type, "operands": operands, "predicate": operation}


@_grammar("getelementptr")
def _getelementptr(reader: Reader) -> Fields:
    element_type, operands = reader.type(), _more_operands(reader)
    shape = next((o.type for o in operands if isinstance(o.type, ty.VectorType)), ty.PTR)
    type_ = ty.with_lanes_of(shape, operands[0].type.scalar)
    return {"type": type_, "element_type": element_type, "operands": operands}


@_grammar("phi")
def _phi(reader: Reader) -> Fields:
    type_, values, labels = reader.type(), [], []
    while reader.accept("["):
        values.append(reader.value(type_))
        reader.expect(",")
        labels.append(_label(reader))
        reader.expect("]")
        reader.accept(",")
    return {"type": type_, "operands": tuple(values), "labels": tuple(labels)}


@_grammar("ret")
def _ret(reader: Reader) -> Fields:
    return {} if reader.accept("void") else {"operands": (reader.operand(),)}


@_grammar("br")
def _br(reader: Reader) -> Fields:
    if reader.peek() == "label":
        return {"labels": (_label(reader),)}
    condition = reader.operand()
    reader.expect(",")
    if_true = _label(reader)
    reader.expect(",")
    return {"operands": (condition,), "labels": (if_true, _label(reader))}


@_grammar("switch")
def _switch(reader: Reader) -> Fields:
    operands, labels = [], []
    while not reader.accept("]"):  # the condition and the default read like one more case
        operands.append(reader.operand())
        reader.expect(",")
        labels.append(_label(reader))
        reader.accept("[")
    return {"operands": tuple(operands), "labels": tuple(labels)}


@_grammar("indirectbr")
def _indirectbr(reader: Reader) -> Fields:
    address = reader.operand()
    reader.expect(",")
    return {"operands": (address,), "labels": _labels(reader)}


@_grammar("landingpad")
def _landingpad(reader: Reader) -> Fields:
    """The operands are its clauses: a pointer is a `catch`, and an array a `filter`."""
    type_, flags, clauses = reader.type(), reader.words(frozenset(["cleanup"])), []
    while reader.accept("catch") or reader.accept("filter"):
        clauses.append(reader.operand())
    return {"type": type_, "flags": flags, "operands": tuple(clauses)}


def _funclet_edges(reader: Reader) -> Fields:
    """Funclets are never run, so only their edges matter."""
    labels = []
    while reader.peek() and not (reader.peek() == "," and reader.peek(1)[:1] == "!"):
        if reader.take() == "label":
            labels.append(_label(reader))
    return {"labels": tuple(labels)}


@_grammar("catchswitch", "catchpad", "cleanuppad")
def _funclet_entry(reader: Reader) -> Fields:
    return {"type": ty.TOKEN, **_funclet_edges(reader)}


@_grammar("catchret", "cleanupret")
def _funclet_exit(reader: Reader) -> Fields:
    return _funclet_edges(reader)


@_grammar("call", "invoke", "callbr")
def _call(reader: Reader) -> Fields:
    result_attributes, result = reader.attributes(starts_type), reader.type()
    stated = _stated_function_type(reader, result) if reader.accept("(") else None
    callee = reader.value(ty.PointerType(result_attributes.number("addrspace")))
    reader.expect("(")
    arguments = [a for a in reader.list_until(")", lambda: _argument(reader)) if a]
    attributes = reader.attributes(lambda token: token in ("[", "to"))
    bundles = reader.list_until("]", lambda: _bundle(reader)) if reader.accept("[") else ()
    operands = tuple(operand for operand, _ in arguments)
    type_ = stated or ty.FunctionType(result, tuple(operand.type for operand in operands))
    parameters = tuple(attributes for _, attributes in arguments)
    return {
        "type": result,
        "operands": operands,
        "callee": callee,
        "signature": Signature(type_, attributes, result_attributes, parameters),
        "bundles": bundles,
        "labels": _call_successors(reader),
    }


def _stated_function_type(reader: Reader, result: ty.Type) -> ty.FunctionType:
    listed = reader.list_until(")", lambda: None if reader.accept("...") else reader.type())
    return ty.FunctionType(result, tuple(filter(None, listed)), variadic=None in listed)


def _argument(reader: Reader) -> tuple[Operand, Attributes] | None:
    if reader.accept("..."):  # a musttail call that forwards its own variable arguments
        return None
    type_ = reader.type()
    attributes = reader.attributes(lambda token: starts_value(token) or starts_type(token))
    return reader.value(type_), attributes


def _bundle(reader: Reader) -> Bundle:
    tag = unquote(reader.take())
    reader.expect("(")
    return Bundle(tag, reader.list_until(")", reader.operand))


def _call_successors(reader: Reader) -> tuple[str, ...]:
    if not reader.accept("to"):
        return ()
    normal = _label(reader)
    return (normal, _label(reader)) if reader.accept("unwind") else (normal, *_labels(reader))


OPCODES = frozenset(_GRAMMAR)
