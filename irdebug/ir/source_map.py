"""Where things stand in the user's own text, which LLVM forgets as it parses.

The text is known to parse, so it is enough to recognise where each instruction starts.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from irdebug.ir.instructions import OPCODES
from irdebug.ir.names import NAME, local_name, unquote
from irdebug.ir.reader import EXPRESSION_OPCODES

_COMMENT = r";[^\n]*|/\*(?s:.*?)\*/"
_GAP = rf"(?:\s|{_COMMENT})*+"
# Every alternative starts with a literal, which lets the search skip ahead quickly.
_TOP_LEVEL = re.compile(
    rf'{_COMMENT}|"[^"]*"|@(?P<variable>{NAME}){_GAP}='
    rf"|de(?<![-\w.$%@!#]de)(?:fine|clare)(?![-\w.$:])"
    rf'(?:{_COMMENT}|"[^"]*"|[^@])*+@(?P<function>{NAME})'
)
_TOKEN = re.compile(rf"(?P<comment>{_COMMENT})|{NAME}:|[%@!#$]?{NAME}|\n|\S")
_EXPRESSION_FLAGS = {"inbounds", "nusw", "nuw", "nsw"}
_TAIL = {"tail", "musttail", "notail"}


class TextPosition(NamedTuple):
    offset: int
    line: int


class _Token(NamedTuple):
    text: str
    line: int
    offset: int
    depth: int  # of the brackets around it


@dataclass
class WrittenInstruction:
    opcode: str
    name: str
    offset: int
    line: int
    end_line: int
    label: str = ""  # that stands just before it
    label_line: int = 0
    callee: str = ""  # the first global that it names


@dataclass
class WrittenFunction:
    parameters: list[str] = field(default_factory=list)  # "" where one has no name
    instructions: list[WrittenInstruction] = field(default_factory=list)
    end_line: int = 0


def find_definitions(text: str) -> dict[str, TextPosition]:
    """Where each function and global starts, by the name that LLVM prints for it."""
    places: dict[str, TextPosition] = {}
    numbered: dict[str, list[TextPosition]] = {"variable": [], "function": []}
    line, counted = 1, 0
    for match in _TOP_LEVEL.finditer(text):
        if kind := match.lastgroup:
            line += text.count("\n", counted, match.start())
            counted = match.start()
            if match[kind].isdigit():
                numbered[kind].append(TextPosition(counted, line))
            else:
                places[unquote(match[kind])] = TextPosition(counted, line)
    # LLVM numbers nameless globals afresh, variables first.
    for number, place in enumerate(numbered["variable"] + numbered["function"]):
        places[str(number)] = place
    return places


def scan_function(text: str, start: TextPosition) -> WrittenFunction:
    """The parameters and instructions of the definition at `start`."""
    tokens = _definition_tokens(text, start)
    name_at = next(i for i, token in enumerate(tokens) if token.text[0] == "@")
    header_end = next(i for i in range(name_at + 2, len(tokens)) if tokens[i].depth == 0)
    body_at = max(i for i, token in enumerate(tokens[:-1]) if token.depth == 0)
    return WrittenFunction(
        _parameter_names(tokens[name_at + 2 : header_end]),
        _instructions(tokens[body_at + 1 : -1]),
        tokens[-1].line,
    )


def _tokens(text: str, start: TextPosition) -> Iterator[_Token]:
    line, depth = start.line, 0
    for match in _TOKEN.finditer(text, start.offset):
        word = match[0]
        if word != "\n" and not match.lastgroup:
            depth -= word in ")]}>"
            yield _Token(word, line, match.start(), depth)
            depth += word in "([{<"
        line += word.count("\n")


def _definition_tokens(text: str, start: TextPosition) -> list[_Token]:
    """The tokens up to the brace that closes the body."""
    tokens, in_body = [], False
    for token in _tokens(text, start):
        tokens.append(token)
        in_body = in_body or (token.depth == 1 and token.text in OPCODES - EXPRESSION_OPCODES)
        if in_body and token.depth == 0:
            break
    return tokens


def _parameter_names(tokens: list[_Token]) -> list[str]:
    groups: list[list[str]] = [[]]
    for token in tokens:
        if token.text == "," and token.depth == 1:
            groups.append([])
        else:
            groups[-1].append(token.text)
    # A lone %word is a named type.
    return [local_name(g[-1]) if len(g) > 1 and g[-1][0] == "%" else "" for g in groups]


def _is_opcode(tokens: list[_Token], at: int) -> bool:
    if tokens[at].text not in OPCODES or tokens[at].depth != 1:
        return False
    if at and tokens[at - 1].text in ("atomicrmw", "volatile"):
        return False
    if tokens[at].text not in EXPRESSION_OPCODES:
        return True
    following = (t.text for t in tokens[at + 1 : at + 6] if t.text not in _EXPRESSION_FLAGS)
    return next(following, "") not in ("(", "inrange")


def _instructions(tokens: list[_Token]) -> list[WrittenInstruction]:
    starts = []  # of each instruction: its first token, and its opcode
    for at in range(len(tokens)):
        if _is_opcode(tokens, at):
            first = at - (at > 0 and tokens[at - 1].text in _TAIL)
            starts.append((first - 2 * (first > 1 and tokens[first - 1].text == "="), at))
    ends = [first for first, _ in starts[1:]] + [len(tokens)]
    written = [_instruction(tokens, *start, end) for start, end in zip(starts, ends, strict=True)]
    return _without_debug_calls(written)


def _instruction(tokens: list[_Token], first: int, at: int, end: int) -> WrittenInstruction:
    head = tokens[first]
    name = local_name(head.text) if head.text[0] == "%" else ""
    found = WrittenInstruction(tokens[at].text, name, head.offset, head.line, head.line)
    for token in tokens[at:end]:
        if _is_label(token) or token.text.startswith("#dbg_"):
            break
        found.end_line = token.line
        if token.text[0] == "@" and not found.callee:
            found.callee = unquote(token.text[1:])
    before = first - 1
    while before >= 0 and (start := _record_ending_at(tokens, before)) is not None:
        before = start - 1
    if before >= 0 and _is_label(tokens[before]):
        found.label, found.label_line = unquote(tokens[before].text[:-1]), tokens[before].line
    return found


def _is_label(token: _Token) -> bool:
    return token.depth == 1 and token.text[-1] == ":"


def _record_ending_at(tokens: list[_Token], last: int) -> int | None:
    """The index of the #dbg_ record whose closing bracket is at `last`, if it is one."""
    if tokens[last].text != ")":
        return None
    opener = next(i for i in range(last - 1, -1, -1) if tokens[i].depth == 1)
    return opener - 1 if tokens[opener - 1].text.startswith("#dbg_") else None


def _without_debug_calls(written: list[WrittenInstruction]) -> list[WrittenInstruction]:
    """LLVM turns calls of llvm.dbg.* into records, which are not instructions."""
    kept = []
    for this, following in zip(written, [*written[1:], None], strict=True):
        if not this.callee.startswith("llvm.dbg."):
            kept.append(this)
        elif this.label and following:
            following.label, following.label_line = this.label, this.label_line
    return kept
