"""Looking at the program's files."""

from collections.abc import Iterable

from irdebug.features.files.analysis import list_files
from irdebug.features.files.state import OpenedFile
from irdebug.session.kit import Command, InputError, Reply, Session
from irdebug.text import one_line, suggestion


def _names(session: Session) -> Iterable[str]:
    return map(one_line, list_files(session.machine)) if session.machine else ()


@Command("files", "[NAME]", complete=_names, keys=["backspace"], pane="files", hint="list")
def files(session: Session, name: str) -> Reply:
    """List the program's files and open streams at this step, or show one file's contents."""
    known = {one_line(each).strip(): each for each in list_files(session.require_run().machine)}
    if name and name not in known:
        raise InputError(f"There is no file '{name}' at this step.{suggestion(name, known)}")
    session.state(OpenedFile).name = known[name] if name else ""
    return session.show("files", focus=True)
