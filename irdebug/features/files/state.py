"""What the Files pane has open."""

from irdebug.session.state import State


class OpenedFile(State):
    name: str = ""  # or none, for the list
