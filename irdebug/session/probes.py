"""What a lesson's prediction can be about. Each probe reads its answer off the live session."""

from collections.abc import Callable
from dataclasses import dataclass

from irdebug.errors import InputError
from irdebug.session.features import features, load
from irdebug.session.session import Session
from irdebug.text import suggestion
from irdebug.work import Work


@dataclass(frozen=True)
class Solution:
    text: str
    accepts: Callable[[str], bool]  # whether a guess counts as giving it


Reading = Callable[[Session, str], Solution | Work[Solution]]


@dataclass(frozen=True)
class Probe:
    read: Reading
    hint: str  # what kind of answer the student should type


_probes: dict[str, Probe] = {}


def probe(name: str, hint: str) -> Callable[[Reading], Reading]:
    """Register a probe, in its feature's `probes` module."""

    def register(read: Reading) -> Reading:
        _probes[name] = Probe(read, hint)
        return read

    return register


def all_probes() -> dict[str, Probe]:
    for feature in features():
        load(feature, "probes")
    return _probes


def find_probe(text: str) -> tuple[Probe, str]:
    """The probe that the text starts with, and its argument."""
    name, _, argument = text.partition(" ")
    if name not in (known := all_probes()):
        hint = suggestion(name, known) or f" It can be about {', '.join(known)}."
        raise InputError(f"An answer cannot be about '{name}'.{hint}")
    return known[name], argument.strip()


def normal(text: str) -> str:
    return " ".join(text.lower().replace(",", "").replace("-", " ").strip("%@\"'. ").split())


def words(text: str, *also: str) -> Solution:
    """An answer in words. Case, hyphens and sigils make no difference."""
    return Solution(text, lambda guess: normal(guess) in map(normal, (text, *also)))


def number(value: int) -> Solution:
    return Solution(f"{value:,}", lambda guess: guess.replace(",", "").strip() == str(value))


def yes_or_no(value: bool) -> Solution:
    return words("yes", "y", "true") if value else words("no", "n", "false")
