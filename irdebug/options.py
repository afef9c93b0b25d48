"""Options are declared once, as fields of a frozen dataclass.

Its flags, `set`, `start`, the demos, the API and saved sessions all follow from that.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any, get_args

from irdebug.errors import InputError


@dataclass(frozen=True)
class Option:
    """Annotates a field: `seed: Annotated[int, Option(natural, "N", "for the draws")] = 0`."""

    parse: Callable[[str], Any]
    metavar: str = ""
    help: str = ""  # of its flag. Without help it has no flag, and only `set` takes it.
    section: str = "target (each overrides the module and its attributes)"  # of --help
    choices: tuple[str, ...] = ()


def options_of(kind: type) -> Mapping[str, Option]:
    """By the name of the field."""
    annotated = ((field.name, note) for field in fields(kind) for note in get_args(field.type))
    return {name: note for name, note in annotated if isinstance(note, Option)}


def written(value: object) -> str:
    """A value as its option would parse it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)


def one_of(*words: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text not in words:
            raise InputError(f"'{text}' is not one of {', '.join(filter(None, words))}.")
        return text

    return parse


def switch(text: str) -> bool:
    return one_of("on", "off", "")(text) != "off"


def natural(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 40):
        raise InputError(f"'{text}' is not a whole number.")
    return int(text)


def parse_number(text: str) -> int:
    """Decimal, 0x, 0b or 0o; also true and false."""
    if text in ("true", "false"):
        return int(text == "true")
    try:
        return int(text, 10 if text.lstrip("+-").isdigit() else 0)
    except ValueError:
        raise InputError(f"'{text}' is not an integer.") from None


def extent(text: str) -> tuple[int, ...]:
    sizes = tuple(natural(part.strip()) for part in text.split(",")) if text else ()
    if len(sizes) > 3 or 0 in sizes:
        raise InputError(f"'{text}' is not one to three sizes above 0, such as 16,16.")
    return sizes
