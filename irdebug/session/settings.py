"""The run and target options by the names of their flags, for `set`, `start` and the demos."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from irdebug.backend.target import STRATEGIES, TargetOptions
from irdebug.errors import InputError
from irdebug.interp.options import UNDEF_BEHAVIORS, UNDEF_STOPS, RunOptions, extent, natural, vscale
from irdebug.interp.values.literals import parse_number
from irdebug.text import suggestion


def one_of(*words: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text not in words:
            raise InputError(f"'{text}' is not one of {', '.join(filter(None, words))}.")
        return text

    return parse


def _switch(text: str) -> bool:
    return one_of("on", "off", "")(text) != "off"


RUN_SETTINGS: dict[str, Callable[[str], Any]] = {
    "seed": parse_number,
    "undef-behavior": one_of(*UNDEF_BEHAVIORS),
    "poison-uninit": _switch,
    "stop-on-undef": lambda text: one_of(*UNDEF_STOPS, "off", "")(text).replace("off", ""),
    "stdin": lambda text: text.replace("\\n", "\n"),
    "max-steps": natural,
    "max-mem": natural,
    "max-stack-depth": natural,
    "vscale": vscale,
    "grid": extent,
    "block": extent,
    "dynamic-lds": natural,
}
TARGET_SETTINGS: dict[str, Callable[[str], Any]] = {
    "triple": str,
    "cpu": str,
    "features": str,
    "function": str,
    "fusion": _switch,
    "strategy": one_of(*STRATEGIES),
}
Options = tuple[RunOptions, TargetOptions]


def with_setting(options: Options, name: str, text: str) -> Options:
    run, target = options
    field = name.replace("-", "_")
    if name in RUN_SETTINGS:
        return replace(run, **{field: RUN_SETTINGS[name](text)}), target
    if name in TARGET_SETTINGS:
        return run, replace(target, **{field: TARGET_SETTINGS[name](text)})
    hint = suggestion(name, [*RUN_SETTINGS, *TARGET_SETTINGS])
    raise InputError(f"There is no setting '{name}'.{hint}")


def written(options: Options, name: str) -> str:
    """A setting's value, as `set` takes it."""
    value = getattr(options[name in TARGET_SETTINGS], name.replace("-", "_"))
    if isinstance(value, bool):
        return "on" if value else "off"
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)


def split_words(text: str) -> list[str]:
    """Single quotes group words. Double quotes do too, and stay, as they mark a string."""
    lexer = shlex.shlex(text, posix=False)
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        return [word[1:-1] if word[0] == "'" else word for word in lexer]
    except ValueError:
        raise InputError("A quote is not closed.") from None


def with_flags(options: Options, words: Sequence[str]) -> Options:
    """Apply `--name value` flags. A word without a flag is one more argument."""
    rest = list(words)
    while rest:
        word = rest.pop(0)
        name, equals, value = (
            word[2:].partition("=") if word.startswith("--") else ("arg", "=", word)
        )
        if not equals and rest and not rest[0].startswith("--"):
            value = rest.pop(0)
        run, target = options
        if name == "arg":
            options = replace(run, arguments=(*run.arguments, value)), target
        elif name == "entry":
            options = replace(run, entry=value), target
        else:
            options = with_setting(options, name, value)
    return options
