"""What the running work-group has done to its LDS, for the byte map and the bank model."""

from typing import Any

from irdebug.gpu.touches import Touch
from irdebug.interp.hooks import Hooks

MAX_LOGGED = 100_000  # accesses between two barriers; also the most kept from before them

Phase = list[Touch]  # the accesses between two barriers, in order


class Activity:
    """The race checker calls `record`, since a second hook on each read would slow a launch."""

    def __init__(self, hooks: Hooks) -> None:
        hooks.barrier.append(self._close_phase)
        hooks.group.append(self._clear)
        hooks.rewound.append(self)
        self._clear()

    def _clear(self) -> None:
        self.phase: Phase = []
        self.closed: tuple[Phase, ...] = ()  # the latest ones, oldest first; never changed
        self.writes: dict[tuple[int, int], Touch] = {}  # the last at each address and size
        self.last: Touch | None = None

    def record(self, touch: Touch) -> None:
        self.last = touch
        if len(self.phase) < MAX_LOGGED:
            self.phase.append(touch)
        if touch.write:
            self.writes[touch.address, touch.size] = touch

    def _close_phase(self, _fences: int) -> None:
        if not self.phase:
            return
        kept, total = [self.phase], len(self.phase)
        for phase in reversed(self.closed[-63:]):
            total += len(phase)
            if total > MAX_LOGGED:
                break
            kept.append(phase)
        self.closed, self.phase = tuple(reversed(kept)), []

    @property
    def recent(self) -> Phase:
        """The accesses since the last barrier, or if there are none yet, those before it."""
        return self.phase or (self.closed[-1] if self.closed else [])

    def last_writer(self, address: int) -> Touch | None:
        covering = (t for t in self.writes.values() if t.address <= address < t.end)
        return max(covering, key=lambda touch: touch.step, default=None)

    def save(self) -> tuple[Any, ...]:
        return self.phase, len(self.phase), self.closed, self.writes.copy(), self.last

    def load(self, saved: tuple[Any, ...]) -> None:
        phase, length, self.closed, writes, self.last = saved
        self.phase, self.writes = phase[:length], writes.copy()
