"""A function's body: LLVM's printed instructions, matched with the user's written ones."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import groupby

from irdebug.ir.instructions import read_instruction
from irdebug.ir.model import Block, Instruction
from irdebug.ir.names import NAME, local_name, unquote
from irdebug.ir.reader import Definitions, Reader
from irdebug.ir.source_map import WrittenFunction, WrittenInstruction

_LABEL = re.compile(rf"({NAME}):")
_HEAD = re.compile(rf"  (?:(%{NAME}) = )?(?:(?:must|no)?tail )?(\w+)")


@dataclass
class PrintedInstruction:
    opcode: str
    name: str
    block: str
    printed_line: int
    text: str
    records: tuple[str, ...] = field(default=())


def split_instructions(lines: Sequence[str], first: int, entry: str) -> list[PrintedInstruction]:
    """Group the lines of a body. `entry` is the number that a nameless first block has."""
    found: list[PrintedInstruction] = []
    records: list[str] = []
    block = entry
    for number, line in enumerate(lines, first):
        if head := _HEAD.match(line):
            name = local_name(head[1] or "")
            found.append(PrintedInstruction(head[2], name, block, number, line[2:], (*records,)))
            records = []
        elif line.startswith("    #dbg_"):
            records.append(line.strip())
        elif line.startswith(" "):
            found[-1].text += "\n" + line
        elif label := _LABEL.match(line):
            block = unquote(label[1])
    return found


def match_up(
    printed: list[PrintedInstruction], written: list[WrittenInstruction]
) -> list[WrittenInstruction]:
    """For each printed instruction, the written one that it came from."""
    if [p.opcode for p in printed] == [w.opcode for w in written]:
        return written
    # LLVM has upgraded an old intrinsic into other instructions, or into none.
    keys = [_key(p) for p in printed], [_key(w) for w in written]
    matched: list[WrittenInstruction] = []
    for _, a, a_end, b, b_end in SequenceMatcher(None, *keys, autojunk=False).get_opcodes():
        last = min(max(b, b_end - 1), len(written) - 1)
        matched += [written[min(b + step, last)] for step in range(a_end - a)]
    return matched


def _key(instruction: PrintedInstruction | WrittenInstruction) -> str:
    named = instruction.name and not instruction.name[1:].isdigit()
    return instruction.name if named else instruction.opcode


def users_numbers(
    parameters: Sequence[str], printed: list[PrintedInstruction], written: WrittenFunction
) -> dict[str, str]:
    """LLVM renumbers `%5` where the user skipped a number; map its names back to theirs."""
    if len(printed) != len(written.instructions):
        return {}
    pairs = list(zip(parameters, written.parameters, strict=False))
    for as_printed, as_written in zip(printed, written.instructions, strict=True):
        pairs.append((as_printed.name, as_written.name))
        if as_written.label:
            pairs.append((f"%{as_printed.block}", f"%{as_written.label}"))
    renamed = {a: b for a, b in pairs if a != b and a[1:].isdigit() and b[1:].isdigit()}
    # A value that the user left nameless keeps LLVM's number, which must stay unique.
    names = {*parameters, *(p.name for p in printed), *(f"%{p.block}" for p in printed)}
    clashes = (names - renamed.keys()) & set(renamed.values())
    return renamed | {name: f"{name}'" for name in clashes}


def read_blocks(
    function: str,
    printed: list[PrintedInstruction],
    written: list[WrittenInstruction],
    renamed: Mapping[str, str],
    scope: Definitions,
) -> tuple[Block, ...]:
    instructions = [
        Instruction(
            **read_instruction(Reader(as_printed.text, scope, renamed)),
            function=function,
            block=renamed.get(f"%{as_printed.block}", f"%{as_printed.block}")[1:],
            index=index,
            line=as_written.line,
            end_line=as_written.end_line,
            printed_line=as_printed.printed_line,
            text=as_printed.text,
            records=as_printed.records,
        )
        for index, (as_printed, as_written) in enumerate(zip(printed, written, strict=True))
    ]
    blocks = []
    for name, group in groupby(instructions, lambda instruction: instruction.block):
        members = tuple(group)
        first = written[members[0].index]
        blocks.append(Block(name, first.label_line or first.line, members))
    return tuple(blocks)
