"""What a prediction can be about. Each probe reads its answer off the live session."""

from collections.abc import Generator

from irdebug.errors import InputError
from irdebug.features.lessons.truths import PROBES, Probe, Truth
from irdebug.session.session import Session
from irdebug.session.table import Work
from irdebug.text import suggestion


def find_probe(text: str) -> tuple[Probe, str]:
    # They fill PROBES, and are slow to import.
    from irdebug.features.lessons import (
        compiler_probes,  # noqa: F401
        run_probes,  # noqa: F401
    )

    name, _, argument = text.partition(" ")
    if name not in PROBES:
        hint = suggestion(name, PROBES) or f" It can be about {', '.join(PROBES)}."
        raise InputError(f"An answer cannot be about '{name}'.{hint}")
    return PROBES[name], argument.strip()


def read_truth(session: Session, text: str) -> Work[Truth]:
    found, argument = find_probe(text)
    truth = found.read(session, argument)
    return (yield from truth) if isinstance(truth, Generator) else truth
