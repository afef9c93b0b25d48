"""What a command answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from irdebug.view import Row

MAX_LISTED = 1000  # rows in a reply, which is a copy and does not follow the run


@dataclass(frozen=True, eq=False)
class Reply:
    """A command may return just the message instead."""

    message: str = ""  # one line
    title: str = ""
    rows: Sequence[Row] = ()
    gist: Row | None = None  # the one of `rows` to keep in sight if they do not all fit
    pane: str = ""  # the answer is this pane's page. Without a screen, that becomes `rows`.
    tip: str = ""  # for the screen, in place of the message, as it may speak of keys
