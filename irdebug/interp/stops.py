"""The ways a run ends, and what it reports on the way."""

from dataclasses import dataclass

from irdebug.interp.objects import Moment
from irdebug.interp.origins import Origin
from irdebug.interp.values import Value
from irdebug.ir.model import Instruction


class Stop(Exception):
    """Raised by an instruction to end the run. The machine adds the place."""

    status = ""

    def __init__(
        self,
        kind: str,
        message: str,
        origin: Origin | None = None,
        notes: tuple[tuple[str, Moment], ...] = (),
    ) -> None:
        super().__init__(message)
        self.kind, self.message, self.origin, self.notes = kind, message, origin, notes


class UndefinedBehavior(Stop):
    """The program is wrong. Never used for what irdebug merely cannot do."""

    status = "ub"


class UndefStop(Stop):
    status = "undef"


class LimitReached(Stop):
    status = "limit"


class Aborted(Stop):
    status = "aborted"


class Unsupported(Stop):
    status = "unsupported"

    def __init__(self, construct: str) -> None:
        super().__init__("unsupported", f"{construct} is not supported")


class Exited(Exception):
    def __init__(self, exit_code: int, value: Value = None) -> None:
        self.exit_code, self.value = exit_code, value


class MakesPoison(Exception):
    """Raised with a reason by the arithmetic of one lane, whose result is then poison."""


@dataclass(frozen=True)
class Report:
    """An error that ended the run, or a finding that did not."""

    kind: str
    message: str
    step: int
    instruction: Instruction | None
    origin: Origin | None = None
    notes: tuple[tuple[str, Moment], ...] = ()  # such as ("allocated here", moment)
    stack: tuple[Instruction, ...] = ()  # the calls that led here, innermost first
    thread: str = ""

    @property
    def function(self) -> str:
        return self.instruction.function if self.instruction else ""

    @property
    def line(self) -> int:
        return self.instruction.line if self.instruction else 0


@dataclass(frozen=True)
class Outcome:
    status: str  # "ok", or the status of a Stop
    exit_code: int = 1
    value: Value = None  # what the entry function returned
    error: Report | None = None
