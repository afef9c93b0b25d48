"""What a lesson's prediction can be about. Each probe reads its answer off the live session."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from irdebug.errors import InputError
from irdebug.options import parse_number
from irdebug.session.features import features, load
from irdebug.session.session import Session
from irdebug.text import suggestion
from irdebug.work import Work

YES, NO = ("yes", "y", "true"), ("no", "n", "false")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_OTHER_NUMBER_WORDS = {"none": 0, "never": 0, "once": 1, "twice": 2}
_UNITS = "b|byte|cycle|wave|pair|instruction|outcome|ending|draw|time|ret|return|branch|load|store"
_QUANTITY = re.compile(rf"(?:line )?(\S+?)(?: ?(kib)| (?:{_UNITS})(?:e?s)?(?: per \w+)?)?")


class UnclearGuess(Exception):
    """It is neither right nor wrong, as it does not have the form of an answer."""


@dataclass(frozen=True)
class Solution:
    text: str
    accepts: Callable[[str], bool]  # whether a guess counts as giving it; may raise UnclearGuess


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


def bare(guess: str) -> str:
    """In lower case, without the quotes around it or the punctuation after it."""
    text = " ".join(guess.lower().replace("`", "").replace("\N{MINUS SIGN}", "-").split())
    return text.rstrip(".,:;!?\"' ").lstrip("\"' ") or text


def normal(text: str) -> str:
    return " ".join(bare(text).replace(",", "").replace("-", " ").lstrip("%@").split())


def words(text: str, *also: str, others: Iterable[str]) -> Solution:
    """An answer in words, and the wrong ones. Case, hyphens and sigils make no difference."""
    right, wrong = set(map(normal, (text, *also))), set(map(normal, others))

    def accepts(guess: str) -> bool:
        if normal(guess) not in right | wrong:
            raise UnclearGuess
        return normal(guess) in right

    return Solution(text, accepts)


def guessed_integer(guess: str) -> int:
    """Such as `1,024`, `0x400`, `two`, `8 cycles` or `1 KiB`."""
    found = _QUANTITY.fullmatch(re.sub(r"(?<=\d),(?=\d{3}\b)", "", bare(guess)))
    if not found:
        raise UnclearGuess
    named = {word: value for value, word in enumerate(_NUMBER_WORDS)} | _OTHER_NUMBER_WORDS
    try:
        value = named[found[1]] if found[1] in named else parse_number(found[1])
    except InputError:
        raise UnclearGuess from None
    return value * 1024 if found[2] else value


def number(value: int) -> Solution:
    return Solution(f"{value:,}", lambda guess: guessed_integer(guess) == value)


def yes_or_no(value: bool) -> Solution:
    return words(*YES, others=NO) if value else words(*NO, others=YES)
