"""The running launch, and the state that ends with it."""

from collections.abc import Mapping

from irdebug.gpu import banks
from irdebug.gpu.activity import Phase
from irdebug.gpu.launch import Launch, as_launch
from irdebug.interp.reports import summary
from irdebug.ir import Function
from irdebug.session.kit import InputError, Lifetime, Session, State


class NoLaunch(InputError):
    """Nothing is running, or an ordinary function is."""


def launch_of(session: Session) -> Launch:
    if not (launch := as_launch(session.machine)):
        raise NoLaunch("No kernel is running. Launch one with start.")
    if not launch.group.thread(launch.item).label:
        raise InputError(f"The launch did not start: {summary(launch)}")
    return launch


class LaunchState(State):
    LIFETIME = Lifetime.RUN
    pinned: tuple[Function, str] | None = None  # shown in each work-item, or else the cursor's
    cell: int | None = None  # the chosen offset in LDS
    cell_chosen_at = 0  # a step. At any other, the map follows the latest access.
    wave_starts: Mapping[int, int] = {}  # where each step of a wave began, by where it ended


class BankSummary(State):
    """Remembers the phases that a barrier has closed, which are most of the work."""

    LIFETIME = Lifetime.RUN
    # By the id of the phase. The phase is kept too, so that no other list gets its id.
    _closed: Mapping[int, tuple[Phase, list[banks.WaveAccess]]] = {}

    def worst(self, launch: Launch) -> list[banks.WaveAccess]:
        """Of each instruction, so far in the running work-group."""

        def worst_in(phase: Phase) -> list[banks.WaveAccess]:
            return banks.worst_by_instruction(banks.wave_accesses(launch.shape, phase))

        self._closed = {
            id(phase): self._closed.get(id(phase)) or (phase, worst_in(phase))
            for phase in launch.activity.closed
        }
        earlier = [access for _, accesses in self._closed.values() for access in accesses]
        return banks.worst_by_instruction([*earlier, *worst_in(launch.activity.phase)])
