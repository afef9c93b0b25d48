"""Finding one's way in the IR."""

import re

from irdebug.debug.expressions import spelled
from irdebug.demangle import demangle
from irdebug.features.reading import glossary
from irdebug.features.reading.state import Search
from irdebug.ir import NAME, Function, local_name, unquote
from irdebug.session import naming
from irdebug.session.kit import Choice, Choose, Command, InputError, Reply, Session, natural
from irdebug.text import counted
from irdebug.view import Row

# Comments and strings are matched only to be passed over.
_NAMES = re.compile(rf';.*|([%@]{NAME})|"[^"]*"')
_MAX_LISTED = 2000


def _line_row(session: Session, line: int) -> Row:
    text = session.module.lines[line - 1].strip()
    return Row([(text, "")], [(f"{line:>5}  ", "dim")], line=line, enter=f"line {line}")


@Command("line", "NUMBER", prompts=True)
def line(session: Session, number: str) -> None:
    """Put the cursor on a line."""
    session.select(natural(number))


@Command("list", "[WHERE]", aliases=["l"], complete=naming.locations)
def list_(session: Session, where: str) -> Reply:
    """Show the lines around the cursor, a line, a @function or a %block."""
    if where.isdigit():
        session.select(natural(where))
    elif where:
        session.select(naming.location(session, where).instructions(session.module)[0].line)
    lines = range(
        max(session.cursor - 4, 1), min(session.cursor + 5, len(session.module.lines)) + 1
    )
    return Reply(title=session.module.name, rows=[_line_row(session, number) for number in lines])


@Command("search", "TEXT", prompts=True, keys=["/"])
def search(session: Session, text: str) -> str:
    """Find text in the IR. All lower case matches either case."""
    if text:
        session.state(Search).text = text
    return _next_match(session, 1)


@Command("search-next", keys=["."])
def search_next(session: Session, _: str) -> str:
    """Go to the next match."""
    return _next_match(session, 1)


@Command("search-previous", keys=[","])
def search_previous(session: Session, _: str) -> str:
    """Go to the previous match."""
    return _next_match(session, -1)


def _next_match(session: Session, direction: int) -> str:
    search = session.state(Search)
    pattern = search.pattern
    if not pattern:
        raise InputError("There is nothing to search for yet. Press / first.")
    lines = [n for n, text in enumerate(session.module.lines, 1) if pattern.search(text)]
    if not lines:
        raise InputError(f"'{search.text}' is not in {session.module.name}.")
    beyond = [n for n in lines[::direction] if (n - session.cursor) * direction > 0]
    session.select((beyond or lines[::direction])[0])
    return f"match {lines.index(session.cursor) + 1} of {len(lines)}, line {session.cursor}"


def _names_on(session: Session, line: int) -> list[str]:
    found = filter(None, _NAMES.findall(session.module.lines[line - 1]))
    return list(dict.fromkeys(name[0] + unquote(name[1:]) for name in found))


def _definition_line(session: Session, function: Function | None, name: str) -> int:
    if name[0] == "@":
        return session.module.line_of(name[1:])
    if function and name in function.definitions:
        return function.definitions[name].line
    if function and name[1:] in function.block_named:
        return function.block_named[name[1:]].line
    if function and any(parameter.name == name for parameter in function.parameters):
        return function.line
    is_type = re.compile(rf"\s*{re.escape(spelled(name))}\s*=\s*type\b").match
    return next((n for n, text in enumerate(session.module.lines, 1) if is_type(text)), 0)


def _named(text: str) -> str:
    if not re.fullmatch(rf"[%@]?{NAME}", text):
        raise InputError(f"'{text}' is not a %name or a @name.")
    return local_name(text) if text[0] == "%" else "@" + unquote(text.removeprefix("@"))


@Command("definition", "[NAME]", keys=["g"], complete=naming.values)
def definition(session: Session, text: str) -> Reply | str:
    """Go to where a name, or one of those on the cursor's line, is defined."""
    function = session.module.function_at(session.cursor)
    names = [_named(text)] if text else _names_on(session, session.cursor)
    lines = {name: _definition_line(session, function, name) for name in names}
    lines = {name: n for name, n in lines.items() if n and (text or n != session.cursor)}
    if not lines:
        raise InputError(f"{text} is not defined here." if text else "This line uses no name.")
    if len(lines) > 1:
        return Reply(
            title="Definitions", rows=[_line_row(session, n) for n in dict.fromkeys(lines.values())]
        )
    ((name, number),) = lines.items()
    session.select(number)
    return f"{name} is defined on line {number}"


@Command("uses", "[NAME]", keys=["U"], complete=naming.values)
def uses(session: Session, text: str) -> Reply:
    """List the uses of a name, or of what the cursor's line defines."""
    module, function = session.module, session.module.function_at(session.cursor)
    labels = [
        f"%{b.name}" for b in (function.blocks if function else ()) if b.line == session.cursor
    ]
    on_line = _names_on(session, session.cursor)
    defined = [n for n in on_line if _definition_line(session, function, n) == session.cursor]
    name = _named(text) if text else next(iter(defined or labels or on_line), "")
    if not name:
        raise InputError("This line has no name. Give one: uses %sum.")
    home = _definition_line(session, function, name)
    local = function and name[0] == "%" and function.line <= home <= function.end_line
    scope = (
        range(function.line, function.end_line + 1)
        if function and local
        else range(1, len(module.lines) + 1)
    )
    stem = spelled(name)[1:].strip('"')
    lines = [n for n in scope if stem in module.lines[n - 1] and _uses(session, n, name, home)]
    session.select(session.cursor, lines)
    rows = [_line_row(session, n) for n in lines[:_MAX_LISTED]]
    return Reply(f"{name} is used on {counted(len(lines), 'line')}", f"Uses of {name}", rows)


def _uses(session: Session, line: int, name: str, home: int) -> bool:
    text = session.module.lines[line - 1]
    mentions = [
        found for found in _NAMES.findall(text) if found and found[0] + unquote(found[1:]) == name
    ]
    is_label = name[0] == "%" and text.lstrip().startswith(spelled(name)[1:] + ":")
    return len(mentions) > (line == home and not is_label)


@Command("outline", keys=["o"])
def outline(session: Session, _: str) -> Reply:
    """List the functions, and go to one."""
    functions = session.module.defined_functions
    if not functions:
        raise InputError("No function has a body here.")
    choices = [Choice(demangle(f.name), f"line {f.line}", f"line {f.line}") for f in functions]
    current = functions.index(session.function) if session.function else 0
    if session.request(Choose("Go to a function", choices, current)):
        return Reply()
    return Reply(title="Functions", rows=[_line_row(session, f.line) for f in functions])


@Command("explain", keys=["i"])
def explain(session: Session, _: str) -> Reply:
    """Say what the instruction under the cursor, and each of its flags, means."""
    instructions = session.module.instructions_at(session.cursor)
    terms = {word: text for found in instructions for word, text in glossary.explain(found).items()}
    if not terms:
        raise InputError("There is no instruction on this line.")
    width = min(max(map(len, terms)), 10)
    rows = [
        Row([(text, "")], [(f"{word:<{width}}  ", "keyword")], wrap=True)
        for word, text in terms.items()
    ]
    return Reply(title=f"Line {session.cursor}", rows=rows)
