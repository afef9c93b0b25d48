"""What the Memory pane has open."""

from irdebug.session.state import Lifetime, State


class OpenObjects(State):
    LIFETIME = Lifetime.RUN
    trail: tuple[tuple[int, int], ...] = ()  # ids and offsets: the last is open, after the others
