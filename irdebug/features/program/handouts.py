"""The programs that a teacher gives to browser visitors. They are offered with the demos."""

from collections.abc import Mapping

from irdebug.session.kit import Choice, Lifetime, Reply, Session, State, Work


class Handouts(State):
    LIFETIME = Lifetime.SESSION
    paths: Mapping[str, str] = {}  # of saved sessions, by name

    @property
    def choices(self) -> list[Choice]:
        return [Choice(name, "From your teacher.", f"demo {name}") for name in self.paths]


def open_handout(session: Session, name: str) -> Work[Reply]:
    from irdebug.session import saved  # its validator is slow to import

    contents = yield from session.ask(saved.read, session.state(Handouts).paths[name])
    yield from saved.restore(session, *contents)
    return Reply(f"opened {name}; D offers the other files, the demos and the lessons")
