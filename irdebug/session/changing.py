"""The one way to change settings, whichever command asks."""

from irdebug.backend.codegen import settle
from irdebug.session.session import Session
from irdebug.session.settings import Settings, Subject
from irdebug.work import Work


def validated(session: Session, wanted: Settings) -> Work[Settings]:
    """Raises InputError for a function, triple, CPU or feature that is not there."""
    if wanted[Subject] not in (session.settings[Subject], Subject()):
        session.module.function(wanted[Subject].function)
    if wanted.target == session.target:
        return wanted
    return wanted.with_(
        (yield from session.ask(settle, session.module, session.target, wanted.target))
    )


def change_settings(session: Session, wanted: Settings) -> Work[None]:
    """A run that has begun goes on as it is."""
    session.configuration.adopt((yield from validated(session, wanted)))
