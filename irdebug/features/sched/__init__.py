"""LLVM's instruction schedulers, and macro-fusion."""

from dataclasses import dataclass
from typing import Annotated

from irdebug.options import Option, switch
from irdebug.session.features import Feature, PaneInfo
from irdebug.session.state import Change


@dataclass(frozen=True)
class FusionOptions:
    fusion: Annotated[bool, Option(switch, help="turn macro-fusion off")] = True


FEATURE = Feature(
    "Scheduling",
    [
        PaneInfo(
            "sched",
            "Schedule",
            "5",
            "Sched",
            applies=lambda session: bool(session.module.defined_functions),
            wide=True,
            redraw_on=Change.SELECTION | Change.SETTINGS | Change.VIEW,
            hints={"choose cpu": "CPU"},
        )
    ],
    options=[FusionOptions],
    cli={"sched": "show the machine scheduler's DAGs and fused pairs"},
)
