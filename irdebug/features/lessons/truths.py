"""An answer, which guesses count as giving it, and the table of probes that read one."""

from collections.abc import Callable
from dataclasses import dataclass

from irdebug.session.session import Session
from irdebug.session.table import Work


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


def normal(text: str) -> str:
    return " ".join(text.lower().replace(",", "").replace("-", " ").strip("%@\"'. ").split())


def words(text: str, *also: str) -> Truth:
    """An answer in words. Case, hyphens and sigils make no difference."""
    return Truth(text, lambda guess: normal(guess) in map(normal, (text, *also)))


def number(value: int) -> Truth:
    return Truth(f"{value:,}", lambda guess: guess.replace(",", "").strip() == str(value))


def yes_or_no(value: bool) -> Truth:
    return words("yes", "y", "true") if value else words("no", "n", "false")
