"""Setting and removing breakpoints."""

import re
from dataclasses import replace

from irdebug.debug.breakpoints import EVENTS, Breakpoint
from irdebug.debug.conditions import Condition
from irdebug.debug.expressions import find_cell
from irdebug.interp.values.wording import cell_name
from irdebug.session import naming
from irdebug.session.kit import Command, InputError, Reply, Session, natural, one_of
from irdebug.text import suggestion
from irdebug.view import Row

_CLAUSES = re.compile(r"(.*?)(?:(?:^|\s+)if\s+(.*?))?(?:(?:^|\s+)count\s+(\S+))?", re.DOTALL)


def split_clauses(arguments: str) -> tuple[str, str, int]:
    """What stands before `if CONDITION` and `count N`, and those two."""
    found = _CLAUSES.fullmatch(arguments)
    assert found
    return found[1], found[2] or "", natural(found[3] or "0")


def add_breakpoint(session: Session, place: Breakpoint, condition: str = "", count: int = 0) -> str:
    if condition:
        _check_names(session, place, Condition(condition))
    return str(session.breakpoints.add(replace(place, condition=condition, count=count)))


def _check_names(session: Session, place: Breakpoint, condition: Condition) -> None:
    """A misspelt name would make a breakpoint that silently never stops."""
    for instruction in place.instructions(session.module)[:1]:
        function = session.module.functions[instruction.function]
        known = {*function.definitions, *(parameter.name for parameter in function.parameters)}
        for name in condition.locals:
            if name not in known and name.rstrip(".0123456789") not in known:
                raise InputError(f"@{function.name} has no {name}.{suggestion(name, known)}")


@Command("break", "[WHERE] [if CONDITION] [count N]", aliases=["b"], complete=naming.locations)
def break_(session: Session, arguments: str) -> str:
    """Stop at the cursor, a line, a @function, a %block or a source line such as prog.c:12.

    A condition compares values: `%i == 40`, `@total > 9 && %p != null`, `%x == poison`.
    `count N` stops only at the Nth hit since the start of the run, in either direction.
    """
    where, condition, count = split_clauses(arguments)
    return add_breakpoint(session, naming.location(session, where), condition, count)


@Command("toggle-break", "[LINE]", keys=["b"], hint="break")
def toggle_break(session: Session, where: str) -> str:
    """Set a breakpoint at the cursor, or remove the one there."""
    place = naming.location(session, where)
    here = set(place.instructions(session.module))
    found = [b.number for b in session.breakpoints if here & {*b.instructions(session.module)}]
    return delete(session, " ".join(map(str, found))) if found else add_breakpoint(session, place)


@Command(
    "watch", "PLACE [if CONDITION] [count N]", prompts=True, keys=["W"], complete=naming.values
)
def watch(session: Session, arguments: str) -> str:
    """Stop after each write to memory: @table, @table[3], %slot or *%pointer."""
    what, condition, count = split_clauses(arguments)
    machine = session.require_run().machine
    target, offset, type_ = find_cell(machine, session.frame, what)
    whole = offset == 0 and not re.search(r"^\*|[+\]]", what) and type_ is (target.type or type_)
    size = target.size if whole else machine.layout.store_size(type_)
    label = target.name if whole else cell_name(machine.layout, target, offset)
    return add_breakpoint(
        session, Breakpoint(0, watch=(target.id, offset, size), label=label), condition, count
    )


@Command("catch", "EVENT [if CONDITION] [count N]", prompts=True, complete=lambda _: EVENTS)
def catch(session: Session, arguments: str) -> str:
    """Stop after an event: poison, draw, observed or finding.

    `poison` is the first poison that an instruction makes. `observed` is drawn bits reaching
    a branch, an address, a divisor, a noundef value or output. `finding` is any new warning.
    """
    event, condition, count = split_clauses(arguments)
    return add_breakpoint(session, Breakpoint(0, event=one_of(*EVENTS)(event)), condition, count)


def _named(session: Session, arguments: str) -> list[Breakpoint]:
    known, numbers = session.breakpoints.by_number, dict.fromkeys(map(natural, arguments.split()))
    for number in numbers:
        if number not in known:
            raise InputError(f"There is no breakpoint {number}.")
    if not known:
        raise InputError("There are no breakpoints.")
    return [known[number] for number in numbers or known]


@Command("delete", "[NUMBER...]")
def delete(session: Session, arguments: str) -> str:
    """Remove breakpoints; with no number, all of them."""
    removed = _named(session, arguments)
    session.breakpoints.keep(found for found in session.breakpoints if found not in removed)
    return f"removed {', '.join(map(str, removed))}"


def _switch(session: Session, arguments: str, enabled: bool) -> str:
    switched = [replace(found, enabled=enabled) for found in _named(session, arguments)]
    session.breakpoints.keep([*session.breakpoints, *switched])
    return ", ".join(map(str, switched))


@Command("disable", "[NUMBER...]")
def disable(session: Session, arguments: str) -> str:
    """Keep breakpoints, but pass them by."""
    return _switch(session, arguments, False)


@Command("enable", "[NUMBER...]")
def enable(session: Session, arguments: str) -> str:
    """Stop at disabled breakpoints again."""
    return _switch(session, arguments, True)


@Command("breakpoints", keys=["B"])
def breakpoints(session: Session, _: str) -> Reply:
    """List the breakpoints."""
    rows = [
        Row(
            [(str(found), "" if found.enabled else "dim")],
            [("● " if found.enabled else "○ ", "breakpoint")],
            line=next((instruction.line for instruction in found.instructions(session.module)), 0),
        )
        for found in session.breakpoints
    ]
    return Reply("" if rows else "There are no breakpoints.", "Breakpoints", rows)
