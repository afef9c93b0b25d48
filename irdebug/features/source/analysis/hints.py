"""What a statement's instructions tell LLVM, beyond what they compute."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from irdebug.features.source.analysis import glossary
from irdebug.ir import Instruction
from irdebug.ir import operands as op
from irdebug.ir.debug_info import DebugInfo

_OUTLINED = re.compile(r"__captured_stmt|.*\.omp_outlined")


class Note(NamedTuple):
    label: str
    text: str
    line: int  # of the IR


def hints(info: DebugInfo, instruction: Instruction) -> Iterator[Note]:
    for finder in (_loop, _weights, _call, _convergence):
        for label, text in finder(info, instruction):
            yield Note(label, text, instruction.line)


def _callee(instruction: Instruction) -> str:
    return instruction.callee.name if isinstance(instruction.callee, op.GlobalRef) else ""


def _loop(info: DebugInfo, instruction: Instruction) -> Iterator[tuple[str, str]]:
    if "llvm.loop" not in instruction.metadata:
        return
    node = info.node(instruction.metadata["llvm.loop"])
    lists = (member.items for member in node.members if member.kind == "tuple")
    properties = {items[0][2:-1]: items[1:] for items in lists if items and items[0][:2] == '!"'}
    yield "!llvm.loop", "The branch back carries what is known about the loop."
    function = info.module.functions[instruction.function]
    if properties.pop("llvm.loop.mustprogress", None) is not None:
        yield "mustprogress", glossary.MUST_PROGRESS
    elif "mustprogress" in function.signature.attributes:
        yield "mustprogress", f"The whole function has this attribute. {glossary.MUST_PROGRESS}"
    else:
        yield "no mustprogress", glossary.MAY_SPIN
    for name, values in properties.items():
        setting = "".join(f" is {value.split()[-1]}" for value in values[:1] if value[0] == "i")
        text = f"{name}{setting or ' is set'}, by a pragma, a flag or an earlier pass."
        yield name.removeprefix("llvm.loop."), text


def _weights(info: DebugInfo, instruction: Instruction) -> Iterator[tuple[str, str]]:
    if _callee(instruction).startswith("llvm.expect"):
        expected = instruction.operands[1]
        value = str(expected.value) if isinstance(expected, op.Bits) else "its second operand"
        if str(expected.type) == "i1":
            value = {"0": "false", "1": "true"}.get(value, value)
        text = (
            f"The value is expected to be {value}. It passes through unchanged, and an early "
            "pass turns the call into weights on the branch."
        )
        yield "llvm.expect", text
    items = info.node(instruction.metadata.get("prof", "")).items
    if items[:1] == ['!"branch_weights"'] and instruction.labels:
        weights = [int(item.split()[-1]) % (1 << 32) for item in items if item[0] == "i"]
        pairs = zip(instruction.labels, weights, strict=False)
        listed = ", ".join(f"%{label} {weight}" for label, weight in pairs)
        yield "weights", f"{listed}. They guide layout and inlining, and never change the result."


def _call(info: DebugInfo, instruction: Instruction) -> Iterator[tuple[str, str]]:
    if "musttail" in instruction.flags:
        yield "musttail", glossary.MUST_TAIL
    if _callee(instruction) == "llvm.assume":
        yield "llvm.assume", glossary.ASSUME
    if isinstance(instruction.callee, op.InlineAsm):
        yield "asm", glossary.ASSEMBLY
        if instruction.opcode == "callbr":
            yield "callbr", glossary.ASSEMBLY_GOTO
    for operand in instruction.all_operands:
        if isinstance(operand, op.GlobalRef) and _OUTLINED.match(operand.name):
            text = (
                f"The statement was moved into a function of its own, @{operand.name}, which "
                "reaches the variables that it uses through their addresses."
            )
            yield "outlined", text


def _convergence(info: DebugInfo, instruction: Instruction) -> Iterator[tuple[str, str]]:
    kind = _callee(instruction).removeprefix("llvm.experimental.convergence.")
    if kind != _callee(instruction):
        yield f"convergence.{kind}", glossary.CONVERGENCE.get(kind, "A convergence token.")
        return
    bundles = (bundle for bundle in instruction.bundles if bundle.tag == "convergencectrl")
    for token in (operand for bundle in bundles for operand in bundle.operands):
        if isinstance(token, op.Local):
            yield "convergencectrl", glossary.CONVERGENT_CALL.format(token=token.name)
