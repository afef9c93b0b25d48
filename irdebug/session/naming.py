"""Reading the names of lines, functions and blocks in a command, and completing them."""

import re
from collections.abc import Iterator

from irdebug.debug.breakpoints import Breakpoint, stopping_line
from irdebug.debug.expressions import spelled
from irdebug.errors import InputError
from irdebug.ir import NAME, unquote
from irdebug.options import natural
from irdebug.session import source_lines
from irdebug.session.session import Session
from irdebug.text import suggestion

_LOCATION = re.compile(rf"(?:@?(?P<function>{NAME}))?(?:[\s:]*[%:](?P<block>{NAME}))?")


def location(session: Session, text: str) -> Breakpoint:
    """A line, `@function`, `%block` or `@function %block` or `prog.c:12`; if empty, the cursor."""
    module = session.module
    if source_lines.names_source_line(session, text):
        return source_lines.source_breakpoint(session, text)
    if not text or text.isdigit():
        return Breakpoint(0, (stopping_line(module, natural(text) if text else session.cursor),))
    found = _LOCATION.fullmatch(text)
    if not found:
        raise InputError(f"'{text}' is not a line, a @function or a %block.")
    name, block = unquote(found["function"] or ""), unquote(found["block"] or "")
    function = session.function
    if function and not block and text[0] != "@" and name not in module.functions:
        name, block = ("", name) if name in function.block_named else (name, "")
    function = module.function(name) if name or not function else function
    if block and block not in function.block_named:
        raise InputError(
            f"@{function.name} has no block %{block}.{suggestion(block, function.block_named)}"
        )
    return Breakpoint(0, function=function.name, block=block)


def functions(session: Session) -> Iterator[str]:
    return (spelled(f"@{function.name}") for function in session.module.defined_functions)


def locations(session: Session) -> Iterator[str]:
    yield from functions(session)
    if session.function:
        yield from (spelled(f"%{block.name}") for block in session.function.blocks)


def values(session: Session) -> Iterator[str]:
    if session.frame:
        yield from map(spelled, session.frame.code.slots)
    yield from (spelled(f"@{name}") for name in session.module.globals)


def split_format(arguments: str) -> tuple[str, str]:
    """`/x %sum` is the format x and the rest."""
    found = re.fullmatch(r"(?:/(\S*))?\s*(.*)", arguments, re.DOTALL)
    assert found
    return found[1] or "", found[2]
