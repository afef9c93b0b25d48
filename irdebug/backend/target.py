"""What the user chose to compile for."""

from dataclasses import dataclass
from typing import Annotated

from irdebug.options import Option, one_of

STRATEGIES = ("hybrid", "module", "table", "kernel")


@dataclass(frozen=True)
class Target:
    """An empty field leaves the choice to the module and its function attributes."""

    triple: Annotated[str, Option(str, help="such as aarch64-linux-gnu")] = ""
    cpu: Annotated[str, Option(str, help="such as skylake or gfx90a")] = ""
    features: Annotated[str, Option(str, help="such as +fuse-aes,-sve")] = ""


@dataclass(frozen=True)
class LdsOptions:
    strategy: Annotated[
        str, Option(one_of(*STRATEGIES), help="how LLVM lowers LDS", choices=STRATEGIES)
    ] = "hybrid"
