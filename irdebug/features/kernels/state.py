"""Moving through a kernel launch: by work-item, by wave and by barrier."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from irdebug.debug import moves
from irdebug.errors import InputError
from irdebug.gpu.launch import Launch, as_launch
from irdebug.gpu.shape import Triple, padded, show_sizes
from irdebug.gpu.waves import active_lanes
from irdebug.interp.reports import summary
from irdebug.interp.traps import Event, Traps
from irdebug.ir.module import Function
from irdebug.session.session import Session
from irdebug.session.state import Change
from irdebug.text import counted
from irdebug.work import Work

_POSITION = r"\(?(\d{1,10}(?:, ?\d{1,10}){0,2})\)?"
_ITEM = re.compile(rf"{_POSITION}(?: (?:of )?(?:group )?{_POSITION})?")


@dataclass
class GpuState:
    view: str = "items"
    value: tuple[Function, str] | None = None  # shown across the lanes, or else the cursor's
    cell: int | None = None  # the chosen offset in LDS
    wave_starts: dict[int, int] = field(default_factory=dict)  # by the step at which each ended


def launch_of(session: Session) -> Launch:
    if not (machine := as_launch(session.machine)):
        raise InputError("No kernel is running. Launch one with start.")
    if not machine.group.thread(machine.item).label:
        raise InputError(f"The launch did not start: {summary(machine)}")
    return machine


def _number(text: str, sizes: Triple, what: str) -> int:
    """From coordinates, or from a single number that counts through all dimensions."""
    given = tuple(map(int, text.split(",")))
    x, y, z = padded(given, 0)
    limits = sizes if len(given) > 1 else (sizes[0] * sizes[1] * sizes[2], 1, 1)
    if any(at >= limit for at, limit in zip((x, y, z), limits, strict=True)):
        raise InputError(f"There is no {what} {text}: there are {show_sizes(sizes)}, from 0.")
    return x + sizes[0] * (y + sizes[1] * z)


def find_item(launch: Launch, text: str) -> int:
    shape, items = launch.shape, launch.group.items
    if by := {"next": 1, "previous": -1, "next-wave": shape.wave_size}.get(text):
        return items[(launch.shown_item - items.start + by) % len(items)]
    found = _ITEM.fullmatch(text)
    if not found:
        raise InputError("Name a work-item, such as: item 5, item 3,1, item 5 of 2, or item next.")
    first = _number(found[2], shape.grid, "work-group") * len(items) if found[2] else items.start
    return first + _number(found[1], shape.block, "work-item")


def _choose(session: Session, choices: Mapping[int, int]) -> None:
    """Give turns from this step on. What had been chosen for later steps no longer applies."""
    launch, state = launch_of(session), session.state(GpuState)
    switches = {step: item for step, item in launch.options.switches.items() if step < launch.steps}
    launch.set_switches(switches | dict(choices))
    session.options = replace(session.options, switches=launch.options.switches)
    session.require_run().forget_future()
    state.wave_starts = {end: at for end, at in state.wave_starts.items() if end <= launch.steps}
    session.announce(Change.BREAKPOINTS)  # their hits must be counted anew


def status(launch: Launch, item: int) -> str:
    group = launch.group
    if item in group.waiting:
        return f"waits at the barrier on line {group.waiting[item].path[-1].line}"
    if (fault := group.faults.get(item)) and fault.error:
        return f"has failed at line {fault.error.line}: {fault.error.message}"
    if group.has_finished(item):
        return "has returned"
    return f"is at line {group.thread(item).frames[-1].instruction.line}"


def go_to_item(session: Session, item: int) -> Work[str]:
    """One that cannot run is only looked at. Another group is reached by travelling in time."""
    launch, debugger = launch_of(session), session.require_run()
    while item < launch.group.items.start:
        yield from debugger.go_to(launch.group.started - 1)
    if item >= launch.group.items.stop:
        yield from debugger.run_until(
            Traps(events=frozenset([Event.GROUP])), lambda: item in launch.group.items
        )
    if item not in launch.group.items:
        return f"The run ends before that work-group: {summary(launch)}"
    if launch.group.can_run(item) and not launch.outcome:
        _choose(session, {launch.steps: item})
    launch.look_at(item)
    return f"{launch.shape.label(item)} {status(launch, item)}"


def _news(launch: Launch, findings: int) -> str:
    if launch.outcome:
        return summary(launch)
    new = list(launch.findings.values())[findings:]
    return f"warning, line {new[-1].line}: {new[-1].message}" if new else ""


def step_wave(session: Session, count: int) -> Work[str]:
    launch, debugger = launch_of(session), session.require_run()
    if launch.outcome:
        return (yield from moves.forwards(session))
    findings, message = len(launch.findings), ""
    for _ in range(count):
        start, item = launch.steps, launch.item
        lanes, wave = active_lanes(launch, item), launch.shape.wave_mates(item)
        line = launch.group.thread(lanes[0]).frames[-1].instruction.line
        _choose(session, dict(enumerate(lanes, start)))
        yield from debugger.run_to(start + len(lanes))
        session.state(GpuState).wave_starts[launch.steps] = start
        if not launch.outcome and (following := active_lanes(launch, item)):
            _choose(session, {launch.steps: item if item in following else following[0]})
        took_part = f"{len(lanes)} of {counted(len(wave), 'lane')}"
        message = f"wave {launch.shape.wave(item)} ran line {line} with {took_part}"
        if reason := _news(launch, findings) or session.armed.firing():
            return str(reason)
    return message


def step_wave_back(session: Session) -> Work[str]:
    launch = launch_of(session)
    start = session.state(GpuState).wave_starts.get(launch.steps)
    if start is None or start not in launch.options.switches:
        raise InputError("No step of a wave ended here. Use reverse-step or reverse-barrier.")
    yield from session.require_run().go_to(start)
    return ""


def to_barrier(session: Session, count: int) -> Work[str]:
    launch, debugger, armed = launch_of(session), session.require_run(), session.armed
    if launch.outcome:
        return (yield from moves.forwards(session))
    yield from armed.count_hits_so_far()
    findings = len(launch.findings)
    traps = replace(armed.traps, events=armed.traps.events | {Event.BARRIER})
    for _ in range(count):
        yield from debugger.run_until(
            traps, lambda: bool(armed.firing()) or Event.BARRIER in launch.trapped
        )
        if launch.outcome:
            break
        if hit := armed.firing():
            debugger.stops.add(launch.steps)
            return str(hit)
    return _news(launch, findings) or _phase_start(launch)


def back_to_barrier(session: Session) -> Work[str]:
    launch, debugger = launch_of(session), session.require_run()
    if launch.steps and launch.steps == launch.group.phase_started:
        yield from debugger.go_to(launch.steps - 1)
    yield from debugger.go_to(launch.group.phase_started)
    return _phase_start(launch)


def _phase_start(launch: Launch) -> str:
    group = launch.group
    name = f"group {launch.shape.group_name(launch.item)}"
    if not group.barriers_passed:
        return f"at the start of {name}"
    return f"{name} has just passed barrier {group.barriers_passed}"
