"""What a prediction can be about. Each probe reads its answer off the live session."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass

from irdebug.analysis.compare import verdicts
from irdebug.analysis.compare.sides import side
from irdebug.errors import InputError
from irdebug.interp.literals import number_bits
from irdebug.interp.options import RunOptions
from irdebug.interp.values import Drawn, Poison, Value, plain
from irdebug.interp.wording import show
from irdebug.ir.types import FloatType, IntType, Type
from irdebug.session.expressions import evaluate
from irdebug.session.session import Session
from irdebug.session.table import Work
from irdebug.text import suggestion


@dataclass(frozen=True)
class Truth:
    text: str
    accepts: Callable[[str], bool]


Reading = Callable[[Session, str], Truth | Work[Truth]]


@dataclass(frozen=True)
class Probe:
    read: Reading
    hint: str  # what kind of answer the student should type


PROBES: dict[str, Probe] = {}


def probe(name: str, hint: str) -> Callable[[Reading], Reading]:
    def register(read: Reading) -> Reading:
        PROBES[name] = Probe(read, hint)
        return read

    return register


def find_probe(text: str) -> tuple[Probe, str]:
    name, _, argument = text.partition(" ")
    if name not in PROBES:
        hint = suggestion(name, PROBES) or f" It can be about {', '.join(PROBES)}."
        raise InputError(f"An answer cannot be about '{name}'.{hint}")
    return PROBES[name], argument.strip()


def read_truth(session: Session, text: str) -> Work[Truth]:
    found, argument = find_probe(text)
    truth = found.read(session, argument)
    return (yield from truth) if isinstance(truth, Generator) else truth


def _normal(text: str) -> str:
    return " ".join(text.lower().replace(",", "").replace("-", " ").strip("%@\"'. ").split())


def words(text: str, *also: str) -> Truth:
    """An answer in words. Case, hyphens and sigils make no difference."""
    return Truth(text, lambda guess: _normal(guess) in map(_normal, (text, *also)))


def number(value: int) -> Truth:
    return Truth(f"{value:,}", lambda guess: guess.replace(",", "").strip() == str(value))


def yes_or_no(value: bool) -> Truth:
    return words("yes", "y", "true") if value else words("no", "n", "false")


def _of_value(type_: Type, value: Value) -> Truth:
    if isinstance(value, Poison):
        return words("poison")
    clean = plain(value)

    def accepts(guess: str) -> bool:
        if isinstance(value, Drawn):  # the number that was drawn is luck, not the answer
            return _normal(guess) in ("undef", "?", "anything", "any")
        try:
            if isinstance(type_, FloatType) and isinstance(clean, float):
                return math.isclose(float(guess), clean, rel_tol=1e-6) or guess == str(clean)
            if isinstance(type_, IntType):
                return bool(number_bits(type_, guess.replace(",", "").lower()) == clean)
        except (InputError, ValueError):
            return False
        return _normal(guess).lstrip("&@%") == _normal(show(type_, clean)).lstrip("&@%")

    shown = show(type_, clean)
    return Truth(f"undef (this run drew {shown})" if isinstance(value, Drawn) else shown, accepts)


@probe("value", "a value, poison or undef")
def _value(session: Session, name: str) -> Truth:
    return _of_value(*evaluate(session.require_run().machine, session.frame, name))


@probe("result", "a value, poison or undef")
def _result(session: Session, _: str) -> Truth:
    machine = session.require_run().machine
    if not (machine.outcome and machine.entry and machine.outcome.value is not None):
        raise InputError("The entry function has not returned a value at this point.")
    return _of_value(machine.entry.signature.type.result, machine.outcome.value)


@probe("outcome", "ok, or ub for undefined behaviour")
def _outcome(session: Session, _: str) -> Truth:
    outcome = session.require_run().machine.outcome
    if not outcome:
        raise InputError("The run has not ended at this point.")
    if not outcome.error:
        return words("ok", "fine")
    also = ["undefined", "undefined behaviour", "undefined behavior"] * (outcome.status == "ub")
    return words(
        f"{outcome.status} ({outcome.error.kind})", outcome.status, outcome.error.kind, *also
    )


@probe("output", "the text that is printed")
def _output(session: Session, _: str) -> Truth:
    text = " ".join(session.require_run().machine.output.decode(errors="replace").split())
    return Truth(text or "nothing", lambda guess: guess.split() == (text or "nothing").split())


@probe("line", "a line number")
def _line(session: Session, _: str) -> Truth:
    session.require_run()
    return number(session.frame.instruction.line if session.frame else 0)


@probe("block", "the name of a block")
def _block(session: Session, _: str) -> Truth:
    session.require_run()
    return words(f"%{session.frame.instruction.block}" if session.frame else "none")


@probe("found", "yes or no")
def _found(session: Session, kind: str) -> Truth:
    machine = session.require_run().machine
    reports = [*machine.findings.values(), machine.outcome and machine.outcome.error]
    return yes_or_no(any(report and kind in ("", report.kind) for report in reports))


@probe("draws", "a number")
def _draws(session: Session, _: str) -> Truth:
    return number(session.require_run().machine.draw_count)


@probe("refines", "yes or no")
def _refines(session: Session, names: str) -> Work[Truth]:
    """`refines A B`: may the function A be replaced by B? As far as `compare` can tell."""
    if len(pair := names.split()) != 2:
        raise InputError("refines needs two functions: the original, and what replaces it.")
    a, b = (side(session.module, name) for name in pair)
    found = yield lambda: verdicts.compare(a, b, RunOptions())
    if found.verdict not in (verdicts.OK, verdicts.MISMATCH):
        raise InputError(f"Whether {pair[1]} may replace {pair[0]} is {found.verdict}.")
    return yes_or_no(found.verdict == verdicts.OK)
