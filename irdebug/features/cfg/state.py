"""The execution counts that the graph shows."""

from irdebug.features.cfg.analysis.profile import Profile
from irdebug.interp import Machine
from irdebug.session.state import Lifetime, State


class Counting(State):
    is_on: bool = True


class CountedRun(State):
    LIFETIME = Lifetime.RUN
    _profile: Profile | None = None  # a cache that pages fill, so it announces nothing

    def profile_of(self, machine: Machine) -> Profile:
        """Counting starts over if the user has since given earlier steps to other work-items."""
        if not (self._profile and self._profile.follow_choices()):
            self._profile = Profile(machine)
        return self._profile
