"""Where each statement of a C-like file begins and ends.

This only matches keywords and brackets, so that it needs no compiler. It expands no macro.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

Position = tuple[int, int]  # a line and a column from 1; as for clang, a column counts bytes

_TOKEN = re.compile(
    rb"""(?P<skipped> //(?:\\\n|[^\n])* | /\*.*?\*/ | ^[ \t]*\#(?:\\\n|/\*.*?\*/|[^\n])* )
    | (?:u8|[uUL])?R"(?P<fence>[^(\s]{0,16})\(.*?\)(?P=fence)"
    | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | \d[\w.']* | [\w$\x80-\xff]+ | :: | \S""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_CLOSERS = {"(": ")", "[": "]"}
JUMPS = ("break", "continue", "return", "goto")
_AFTER_EXPRESSION = frozenset(";,.(?:<>=+-/%|^")  # these carry an expression on past a brace


class Token(NamedTuple):
    text: str
    start: Position
    end: Position  # of its last byte


@dataclass(eq=False)
class Statement:
    """`kind` is a keyword, "range-for", "label", "block", "definition" or "simple"."""

    kind: str
    start: Position
    end: Position = (0, 0)
    parent: "Statement | None" = field(default=None, repr=False)
    children: list["Statement"] = field(default_factory=list, repr=False)
    words: list[str] = field(default_factory=list)  # its own tokens, without its children's

    def contains(self, position: Position) -> bool:
        return self.start <= position <= self.end

    def outwards(self) -> Iterator["Statement"]:
        statement: Statement | None = self
        while statement and statement.parent:
            yield statement
            statement = statement.parent

    def at(self, position: Position) -> "Statement | None":
        """The innermost statement inside this one that holds the position."""
        found, children = None, self.children
        while index := bisect_right(children, position, key=lambda child: child.start):
            if not children[index - 1].contains(position):
                break
            found = children[index - 1]
            children = found.children
        return found

    def on_line(self, line: int) -> Iterator["Statement"]:
        """Those inside this one that the line is a part of, outer ones first."""
        waiting = [self]
        while waiting:
            statement = waiting.pop()
            if statement is not self:
                yield statement
            waiting += [c for c in reversed(statement.children) if c.start[0] <= line <= c.end[0]]


def _tokens(text: str) -> Iterator[Token]:
    data = text.encode(errors="replace")
    starts = [0, *(found.end() for found in re.finditer(rb"\n", data))]

    def position(offset: int) -> Position:
        line = bisect_right(starts, offset)
        return line, offset - starts[line - 1] + 1

    for found in _TOKEN.finditer(data):
        if not found["skipped"]:
            word = found[0].decode(errors="replace")
            yield Token(word, position(found.start()), position(found.end() - 1))


class _OutlineParser:
    def __init__(self, text: str) -> None:
        self._tokens, self._at = list(_tokens(text)), 0

    def peek(self, ahead: int = 0) -> str:
        index = self._at + ahead
        return self._tokens[index].text if index < len(self._tokens) else ""

    def take(self, owner: Statement) -> None:
        if self.peek():
            owner.words.append(self.peek())
            self._at += 1

    def file(self) -> Statement:
        root = Statement("file", (0, 0))
        while self.peek():
            if self.peek() == "}":  # one too many, which no statement would consume
                self.take(root)
            else:
                self.statement(root)
        return root

    def statement(self, parent: Statement) -> None:
        if self.peek() in ("", "}"):
            return
        this = Statement("simple", self._tokens[self._at].start, parent=parent)
        while self.peek() == "__attribute__" or self.peek() == self.peek(1) == "[":
            if self.peek() != "[":
                self.take(this)
            self.bracketed(this)
        is_statement = self.keyword(this) or self.simple(this)
        this.end = self._tokens[self._at - 1].end
        if this.kind == "block" and not this.children and self.peek() == ",":
            return  # the first item of an initializer, such as {{1, 2}, {3, 4}}
        if is_statement:
            parent.children.append(this)

    def keyword(self, this: Statement) -> bool:
        """Read a block, a label or a control statement. False if none starts here."""
        word = self.peek()
        if word == "{":
            this.kind = "block"
            self.braced(this)
        elif word in ("if", "while", "for", "switch", "try", "catch"):
            self.controlled(this)
        elif word == "do":
            this.kind = word
            self.take(this)
            self.statement(this)
            self.simple(this)
        elif word == "case" or (word.isidentifier() and self.peek(1) == ":"):
            this.kind = "case" if word in ("case", "default") else "label"
            while self.peek() not in ("", "}", ";") and this.words[-1:] != [":"]:
                self.take(this)
        return this.kind != "simple"

    def controlled(self, this: Statement) -> None:
        this.kind = self.peek()
        self.take(this)
        while self.peek() in ("constexpr", "consteval", "!"):
            self.take(this)
        self.bracketed(this)
        if this.kind == "for" and this.words.count(";") < 2:
            this.kind = "range-for"
        self.statement(this)
        if this.kind == "if" and self.peek() == "else":
            self.take(this)
            self.statement(this)

    def braced(self, owner: Statement) -> None:
        self.take(owner)
        while self.peek() not in ("", "}"):
            self.statement(owner)
        self.take(owner)

    def bracketed(self, owner: Statement) -> None:
        closer = _CLOSERS.get(self.peek())
        if not closer:
            return
        self.take(owner)
        while self.peek() not in ("", "}", closer):
            self.part(owner)
        if self.peek() == closer:
            self.take(owner)

    def part(self, owner: Statement) -> None:
        if self.peek() == "{":
            self.braced(owner)
        elif self.peek() in _CLOSERS:
            self.bracketed(owner)
        else:
            self.take(owner)

    def simple(self, this: Statement) -> bool:
        """Read up to a semicolon or past a body. False for a mere item of an initializer."""
        if this.kind == "simple" and self.peek() in JUMPS:
            this.kind = self.peek()
        while self.peek() not in ("", "}", ";"):
            opens_body = self.peek() == "{"
            self.part(this)
            if opens_body and this.kind == "simple" and self.peek() not in _AFTER_EXPRESSION:
                this.kind = "definition"
                return bool(this.children) or self.peek() != "}"
        if self.peek() != ";":
            return False
        self.take(this)
        return True


@lru_cache(maxsize=16)
def outline(text: str) -> Statement:
    try:
        return _OutlineParser(text).file()
    except RecursionError:
        return Statement("file", (0, 0))
