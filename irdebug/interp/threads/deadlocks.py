"""Saying who waits for whom, and where."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from irdebug.interp.machine import Machine
from irdebug.interp.memory.objects import Moment
from irdebug.interp.reports import line_words
from irdebug.interp.stops import Kind, Report
from irdebug.interp.threads.status import users_place
from irdebug.interp.threads.waits import Wait, name_of

_NAMED_THREADS = 6
_REPORTED_CALLS = 64


def deadlock(
    machine: Machine, stuck: Sequence[int], waiting: Mapping[int, Wait], since: Mapping[int, int]
) -> Report:
    """At the call of the first of the threads. `since` has the step at which each began to wait."""
    thread, clauses, notes = machine.scheduler.thread, [], []
    for item in stuck[:_NAMED_THREADS]:
        call = users_place(machine, item)
        label, where = name_of(machine, item), line_words(machine.module, call)
        clauses.append(f"{label} waits at {where} {waiting[item].words(machine)}")
        notes.append((f"{label} waits here", Moment(since[item], call)))
    if len(stuck) > _NAMED_THREADS:
        clauses.append(f"{len(stuck) - _NAMED_THREADS} more wait too")
    first = thread(stuck[0])
    here, *calls = (frame.instruction for frame in reversed(first.frames[-_REPORTED_CALLS:]))
    message, others = f"deadlock: {'; '.join(clauses)}", tuple(notes[1:])
    report = Report(
        Kind.DEADLOCK, message, machine.steps, here, None, others, (*calls,), first.label
    )
    own = notes[0][1].instruction
    return replace(report, call=own) if own is not here else report
