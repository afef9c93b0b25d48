"""Everything besides the module that decides a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field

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
