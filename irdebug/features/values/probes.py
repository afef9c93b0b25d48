"""Predictions about the run."""

import math

from irdebug.debug.expressions import evaluate
from irdebug.interp import Drawn, Kind, Poison, Status, Value, plain
from irdebug.interp.values.literals import number_bits
from irdebug.interp.values.wording import show
from irdebug.ir import FloatType, IntType, Type
from irdebug.session.kit import InputError, Session
from irdebug.session.probes import Solution, normal, number, probe, words, yes_or_no
from irdebug.text import suggestion

_UB_WORDS = ("undefined", "undefined behaviour", "undefined behavior")


def _of_value(type_: Type, value: Value) -> Solution:
    if isinstance(value, Poison):
        return words("poison")
    clean = plain(value)

    def accepts(guess: str) -> bool:
        if isinstance(value, Drawn):  # the number that was drawn is luck, not the answer
            return normal(guess) in ("undef", "?", "anything", "any")
        try:
            if isinstance(type_, FloatType) and isinstance(clean, float):
                return math.isclose(float(guess), clean, rel_tol=1e-6) or guess == str(clean)
            if isinstance(type_, IntType):
                return bool(number_bits(type_, guess.replace(",", "").lower()) == clean)
        except (InputError, ValueError):
            return False
        return normal(guess).lstrip("&@%") == normal(show(type_, clean)).lstrip("&@%")

    shown = show(type_, clean)
    return Solution(
        f"undef (this run drew {shown})" if isinstance(value, Drawn) else shown, accepts
    )


@probe("value", "a value, poison or undef")
def _value(session: Session, name: str) -> Solution:
    return _of_value(*evaluate(session.require_run().machine, session.frame, name))


@probe("result", "a value, poison or undef")
def _result(session: Session, _: str) -> Solution:
    machine = session.require_run().machine
    if not (machine.outcome and machine.entry and machine.outcome.value is not None):
        raise InputError("The entry function has not returned a value at this point.")
    return _of_value(machine.entry.signature.type.result, machine.outcome.value)


@probe("outcome", "ok, or ub for undefined behaviour")
def _outcome(session: Session, _: str) -> Solution:
    outcome = session.require_run().machine.outcome
    if not outcome:
        raise InputError("The run has not ended at this point.")
    if not outcome.error:
        return words("ok", "fine")
    also = _UB_WORDS if outcome.status == Status.UB else ()
    return words(
        f"{outcome.status} ({outcome.error.kind})", outcome.status, outcome.error.kind, *also
    )


@probe("output", "the text that is printed")
def _output(session: Session, _: str) -> Solution:
    text = " ".join(session.require_run().machine.output.decode(errors="replace").split())
    return Solution(text or "nothing", lambda guess: guess.split() == (text or "nothing").split())


@probe("line", "a line number")
def _line(session: Session, _: str) -> Solution:
    session.require_run()
    return number(session.frame.instruction.line if session.frame else 0)


@probe("block", "the name of a block")
def _block(session: Session, _: str) -> Solution:
    session.require_run()
    return words(f"%{session.frame.instruction.block}" if session.frame else "none")


@probe("found", "yes or no")
def _found(session: Session, kind: str) -> Solution:
    machine = session.require_run().machine
    reports = [*machine.findings.values(), machine.outcome and machine.outcome.error]
    is_found = any(report and kind in ("", report.kind) for report in reports)
    if kind and not is_found and kind not in list(Kind):
        raise InputError(f"There is no kind of report '{kind}'.{suggestion(kind, list(Kind))}")
    return yes_or_no(is_found)
