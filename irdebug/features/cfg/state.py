"""The state of the CFG pane: its view, and the counts of the run."""

from dataclasses import dataclass, replace

from irdebug.backend.target import Target
from irdebug.debug import runs
from irdebug.debug.debugger import Debugger
from irdebug.errors import InputError
from irdebug.features.cfg.analysis.graph import is_branch
from irdebug.features.cfg.analysis.profile import MAX_STEPS, Profile
from irdebug.features.cfg.analysis.uniformity import Subject
from irdebug.features.cfg.drawing import Counts
from irdebug.ir.module import Function, Module
from irdebug.ir.names import local_name
from irdebug.session.session import Session
from irdebug.text import suggestion

_MOMENT = 0.005  # seconds of counting that a step can bear


@dataclass(frozen=True)
class Tally:
    counts: Counts | None = None
    note: str = ""  # why the counts are missing, or stop short
    pending: bool = False  # ask again for more


@dataclass
class CfgState:
    view: str = "graph"
    counting: bool = True
    _counted: tuple[Debugger, Profile] | None = None

    def tally(self, session: Session, function: Function, seconds: float = _MOMENT) -> Tally:
        """The counts at the current step, unless counting takes longer than `seconds`."""
        debugger = session.debugger
        if not debugger or not self.counting:
            return Tally()
        machine, profile = debugger.machine, self._profile(debugger)
        if not profile.advance(machine.steps, seconds):
            done = profile.steps / min(machine.steps, MAX_STEPS)
            return Tally(note=f"counting… {done:.0%}", pending=True)
        if machine.steps > MAX_STEPS:
            note = f"counts of the first {MAX_STEPS:,} steps"
            return Tally(profile.counts(function, MAX_STEPS, None), note)
        following = None if machine.outcome else machine.instruction
        return Tally(profile.counts(function, machine.steps, following))

    def _profile(self, debugger: Debugger) -> Profile:
        machine = debugger.machine
        known, profile = self._counted or (None, None)
        if not (profile and known is debugger and profile.adopt(machine.options)):
            profile = Profile(runs.again(machine))
            self._counted = debugger, profile
        return profile


def shown_function(session: Session) -> Function:
    if not session.function:
        raise InputError("This module defines no function.")
    return session.function


def question(session: Session, function: Function) -> tuple[Module, Target]:
    """For `gpu_flow`. The options of other panes are left out, so that they cause no new work."""
    target = replace(session.target, function=function.name, fusion=True, strategy="hybrid")
    return session.module, target


def named_subject(function: Function, written: str, line: int) -> Subject:
    """A value, or a block for its branch; with nothing written, whichever is on the line."""
    if not written:
        at = next(iter(function.on_line.get(line, ())), None)
        if at and at.name:
            return Subject(at.name)
        found = function.module.block_at(line)
        if not found or not is_branch(found[1]):
            raise InputError(f"Line {line} has no value, and its block does not end in a choice.")
        return Subject(found[1].name, True)
    name = local_name("%" + written.removeprefix("%"))
    values = [*function.definitions, *(parameter.name for parameter in function.parameters)]
    if name in values:
        return Subject(name)
    block = function.block_named.get(name[1:])
    if not block:
        raise InputError(f"@{function.name} has no value {name}.{suggestion(name, values)}")
    if not is_branch(block):
        raise InputError(f"The block {name} does not end in a choice.")
    return Subject(block.name, True)
