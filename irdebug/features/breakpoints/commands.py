"""Setting and removing breakpoints."""

import re
from dataclasses import replace

from irdebug.debug.breakpoints import EVENTS, Breakpoint
from irdebug.debug.conditions import Condition
from irdebug.debug.expressions import find_place
from irdebug.errors import InputError
from irdebug.interp.options import natural
from irdebug.interp.values.wording import cell_name
from irdebug.session import naming
from irdebug.session.session import Change, Session
from irdebug.session.settings import one_of
from irdebug.session.table import Reply, command
from irdebug.text import suggestion
from irdebug.view.rows import Row

GROUP = "Breakpoints"
_CLAUSES = re.compile(r"(.*?)(?:(?:^|\s+)if\s+(.*?))?(?:(?:^|\s+)count\s+(\S+))?", re.DOTALL)


def split_clauses(arguments: str) -> tuple[str, str, int]:
    """What stands before `if CONDITION` and `count N`, and those two."""
    found = _CLAUSES.fullmatch(arguments)
    assert found
    return found[1], found[2] or "", natural(found[3] or "0")


def add_breakpoint(session: Session, place: Breakpoint, condition: str = "", count: int = 0) -> str:
    if condition:
        _check_names(session, place, Condition(condition))
    number = max(session.breakpoints, default=0) + 1
    session.breakpoints[number] = replace(place, number=number, condition=condition, count=count)
    session.announce(Change.BREAKPOINTS)
    return str(session.breakpoints[number])


def _check_names(session: Session, place: Breakpoint, condition: Condition) -> None:
    """A misspelt name would make a breakpoint that silently never stops."""
    for instruction in place.instructions(session.module)[:1]:
        function = session.module.functions[instruction.function]
        known = {*function.definitions, *(parameter.name for parameter in function.parameters)}
        for name in condition.locals:
            if name not in known and name.rstrip(".0123456789") not in known:
                raise InputError(f"@{function.name} has no {name}.{suggestion(name, known)}")


@command("break [WHERE] [if CONDITION] [count N]", GROUP, aliases=["b"], complete=naming.locations)
def break_(session: Session, arguments: str) -> str:
    """Stop at the cursor, a line, a @function, a %block or a source line such as prog.c:12.

    A condition compares values: `%i == 40`, `@total > 9 && %p != null`, `%x == poison`.
    `count N` stops only at the Nth hit since the start of the run, in either direction.
    """
    where, condition, count = split_clauses(arguments)
    return add_breakpoint(session, naming.location(session, where), condition, count)


@command("toggle-break [LINE]", GROUP, keys=["b"], hint="break")
def toggle_break(session: Session, where: str) -> str:
    """Set a breakpoint at the cursor, or remove the one there."""
    place = naming.location(session, where)
    here = set(place.instructions(session.module))
    found = [n for n, b in session.breakpoints.items() if here & {*b.instructions(session.module)}]
    return delete(session, " ".join(map(str, found))) if found else add_breakpoint(session, place)


@command("watch PLACE [if CONDITION] [count N]", GROUP, keys=["W"], complete=naming.values)
def watch(session: Session, arguments: str) -> str:
    """Stop after each write to memory: @table, @table[3], %slot or *%pointer."""
    what, condition, count = split_clauses(arguments)
    machine = session.require_run().machine
    target, offset, type_ = find_place(machine, session.frame, what)
    whole = offset == 0 and not re.search(r"^\*|[+\]]", what) and type_ is (target.type or type_)
    size = target.size if whole else machine.layout.store_size(type_)
    label = target.name if whole else cell_name(machine.layout, target, offset)
    return add_breakpoint(
        session, Breakpoint(0, watch=(target.id, offset, size), label=label), condition, count
    )


@command("catch EVENT [if CONDITION] [count N]", GROUP, complete=lambda _: EVENTS)
def catch(session: Session, arguments: str) -> str:
    """Stop after an event: poison, draw, observed or finding.

    `poison` is the first poison that an instruction makes. `observed` is drawn bits reaching
    a branch, an address, a divisor, a noundef value or output. `finding` is any new warning.
    """
    event, condition, count = split_clauses(arguments)
    return add_breakpoint(session, Breakpoint(0, event=one_of(*EVENTS)(event)), condition, count)


def _numbers(session: Session, arguments: str) -> list[int]:
    numbers = list(dict.fromkeys(map(natural, arguments.split())))
    for number in numbers:
        if number not in session.breakpoints:
            raise InputError(f"There is no breakpoint {number}.")
    if not session.breakpoints:
        raise InputError("There are no breakpoints.")
    return numbers or list(session.breakpoints)


@command("delete [NUMBER...]", GROUP)
def delete(session: Session, arguments: str) -> str:
    """Remove breakpoints; with no number, all of them."""
    removed = [session.breakpoints.pop(number) for number in _numbers(session, arguments)]
    session.announce(Change.BREAKPOINTS)
    return f"removed {', '.join(map(str, removed))}"


def _switch(session: Session, arguments: str, enabled: bool) -> str:
    numbers = _numbers(session, arguments)
    for number in numbers:
        session.breakpoints[number] = replace(session.breakpoints[number], enabled=enabled)
    session.announce(Change.BREAKPOINTS)
    return ", ".join(str(session.breakpoints[number]) for number in numbers)


@command("disable [NUMBER...]", GROUP)
def disable(session: Session, arguments: str) -> str:
    """Keep breakpoints, but pass them by."""
    return _switch(session, arguments, False)


@command("enable [NUMBER...]", GROUP)
def enable(session: Session, arguments: str) -> str:
    """Stop at disabled breakpoints again."""
    return _switch(session, arguments, True)


@command("breakpoints", GROUP, keys=["B"])
def breakpoints(session: Session, _: str) -> Reply:
    """List the breakpoints."""
    rows = [
        Row(
            [(str(found), "" if found.enabled else "dim")],
            [("● " if found.enabled else "○ ", "breakpoint")],
            line=next((instruction.line for instruction in found.instructions(session.module)), 0),
        )
        for found in session.breakpoints.values()
    ]
    return Reply("" if rows else "There are no breakpoints.", "Breakpoints", rows)
