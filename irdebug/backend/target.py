"""What the user chose to compile for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TargetOptions:
    """An empty field leaves the choice to the module and its function attributes."""

    triple: str = ""
    cpu: str = ""
    features: str = ""
    function: str = ""  # for reports: this function alone
    fusion: bool = True
    strategy: str = "hybrid"  # of LDS lowering


STRATEGIES = ("hybrid", "module", "table", "kernel")
