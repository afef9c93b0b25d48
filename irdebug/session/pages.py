"""The table of pages: one function for each view of each pane."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from irdebug.session.answers import Answers
from irdebug.session.features import features, load, panes
from irdebug.view import Page

if TYPE_CHECKING:
    from irdebug.session.session import Session

T = TypeVar("T")


class Pending(Exception):
    """The answer is not there yet. The message is what to show meanwhile."""

    def __init__(self, message: str, partial: Any = None) -> None:
        super().__init__(message)
        self.partial = partial


class Viewport:
    """The room for a page, and its way to wait. This one is paper; each pane has its own."""

    width = 100
    height = 1 << 30
    interactive = False  # rows can be opened and closed, so a page need not show them all
    focused = False

    def __init__(self, answers: Answers) -> None:
        self._answers = answers

    def answer(self, analysis: Callable[..., T], *arguments: Hashable) -> T:
        """A pane raises `Pending` until it is known. A page may catch that, to show the rest."""
        return self._answers.get(analysis, *arguments)

    def last_answer(self, analysis: Callable[..., Iterator[T]], *arguments: Hashable) -> T:
        """For an analysis that yields ever fuller answers. `Pending.partial` is the latest."""
        last: Any = self.answer(analysis, *arguments)
        answer: T = last
        return answer

    def catch_up(self, stretch: Callable[[], bool]) -> None:
        """Call `stretch` until it returns True. A pane does so later, between keys, and redraws."""
        while not stretch():
            pass


PageMaker = Callable[["Session", Viewport], Page]


class View(NamedTuple):
    title: str
    make: PageMaker


_views: dict[str, dict[str, View]] = defaultdict(dict)


def page(pane: str, view: str = "", title: str = "") -> Callable[[PageMaker], PageMaker]:
    """Register a view, in its feature's `pages` module. The first is shown at first."""

    def register(make: PageMaker) -> PageMaker:
        _views[pane][view] = View(title or view.capitalize(), make)
        return make

    return register


@cache
def views_of(pane: str) -> Mapping[str, View]:
    load(next(name for name, found in features().items() if panes()[pane] in found.panes), "pages")
    return _views[pane]
