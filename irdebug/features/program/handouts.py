"""The programs that a teacher gives to browser visitors. They are offered with the demos."""

from dataclasses import dataclass, field

from irdebug.session.requests import Choice
from irdebug.session.session import Session
from irdebug.session.table import Reply, Work


@dataclass
class Handouts:
    lasting = True
    paths: dict[str, str] = field(default_factory=dict)  # of saved sessions, by name

    @property
    def choices(self) -> list[Choice]:
        return [Choice(name, "From your teacher.", f"demo {name}") for name in self.paths]


def open_handout(session: Session, name: str) -> Work[Reply]:
    from irdebug.session import saved  # its validator is slow to import

    contents = yield from session.ask(saved.read, session.state(Handouts).paths[name])
    yield from saved.restore(session, *contents)
    return Reply(f"opened {name}; D offers the other files, the demos and the lessons")
