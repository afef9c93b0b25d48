"""Everything besides the module that decides a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from irdebug.errors import InputError

MAX_VSCALE = 1024
UNDEF_BEHAVIORS = ("nondet", "zero", "per-use")
UNDEF_STOPS = ("drawn", "observed")


@dataclass(frozen=True)
class RunOptions:
    """Plain data, so that a saved session can hold it. A limit of 0 is no limit."""

    entry: str = "main"
    arguments: tuple[str, ...] = ()  # one per parameter, written as for --arg
    program_arguments: tuple[str, ...] = ()  # for the argv of main
    stdin: str = ""
    seed: int = 0
    pins: Mapping[int, int] = field(default_factory=dict)  # the bits chosen for a draw, by number
    undef_behavior: str = "nondet"
    poison_uninit: bool = False
    stop_on_undef: str = ""
    max_steps: int = 0
    max_mem: int = 2 << 30
    max_stack_depth: int = 100_000
    vscale: int = 4
    grid: tuple[int, ...] = ()  # work-groups of a kernel launch
    block: tuple[int, ...] = ()  # work-items in each
    dynamic_lds: int = 0
    switches: Mapping[int, int] = field(default_factory=dict)  # the work-item chosen at a step


def natural(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 40):
        raise InputError(f"'{text}' is not a whole number.")
    return int(text)


def vscale(text: str) -> int:
    if natural(text).bit_count() != 1 or int(text) > MAX_VSCALE:
        raise InputError(f"{text} is not a power of two up to {MAX_VSCALE}.")
    return int(text)


def extent(text: str) -> tuple[int, ...]:
    sizes = tuple(natural(part.strip()) for part in text.split(",")) if text else ()
    if len(sizes) > 3 or 0 in sizes:
        raise InputError(f"'{text}' is not one to three sizes above 0, such as 16,16.")
    return sizes
