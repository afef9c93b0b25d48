"""What the user chose in the LDS pane. It ends with the program."""

from collections.abc import Callable, Iterable

from irdebug.features.lds.analysis.occupancy import LaunchSize
from irdebug.features.lds.rows.presentation import Topic
from irdebug.session.state import State
from irdebug.view import Row


class LdsChoices(State):
    sort: str = "size"
    filter: str = ""
    toggled: frozenset[Topic] = frozenset()  # open if it starts closed, and the other way round
    space_and_roots: tuple[str, ...] = ()  # of the use map
    gpus: tuple[str, ...] = ()  # to compare
    launch: LaunchSize = LaunchSize()
    line: int = 0  # of the IR: the last that one of the pane's rows selected


class LastRows(State):
    """The pane is redrawn whenever the IR's cursor moves, and a large module has many rows."""

    _made_from: object = None
    _rows: tuple[Row, ...] = ()

    def of(self, make: Callable[..., Iterable[Row]], *arguments: object) -> tuple[Row, ...]:
        if self._made_from != (make, arguments):
            self._rows, self._made_from = tuple(make(*arguments)), (make, arguments)
        return self._rows
