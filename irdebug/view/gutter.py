"""Draws the edges between rows in a gutter of vertical tracks, as `git log --graph` does.

    ╭── a      An edge leaves its source row along a plain line and
    ├─▸ b      reaches its target row at an arrowhead, upwards or downwards.
    ╰─▸ c      Edges with one source and one style share a track.

Rows are numbers, and a style is a key of `STROKES`. Each cell names the edge that it draws,
so that the caller can colour it.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Stroke(NamedTuple):
    vertical: str
    horizontal: str
    ends: str  # where a row joins the track: at its top, in its middle, at its bottom
    crossed: str  # the same, where the row's line goes on to a track further out
    arrow: str


STROKES = {
    "solid": Stroke("│", "─", "╭├╰", "┬┼┴", "▸"),
    "dashed": Stroke("╎", "╌", "╭├╰", "┬┼┴", "▹"),
    "dotted": Stroke("┊", "┈", "╭├╰", "┬┼┴", "▹"),
    "heavy": Stroke("┃", "━", "┏┣┗", "┳╋┻", "▶"),
    "double": Stroke("║", "═", "╔╠╚", "╦╬╩", "▷"),
}
SELF_LOOP = "↺"
UNDRAWN = "+"


@dataclass(frozen=True, slots=True)
class Link:
    source: int
    target: int
    style: str = "solid"
    priority: int = 0  # higher gets a track first, and its glyph shows where two meet
    tag: str = ""  # the caller's own; links with different tags never share a track
    always: bool = False  # drawn even if that takes more tracks than the limit


@dataclass(frozen=True, slots=True)
class Cell:
    glyph: str = " "
    link: Link | None = None
    focused: bool = False  # part of an edge of the focused row


class _Run:
    """A stretch of one track."""

    def __init__(self, links: list[Link]) -> None:
        self.links = links
        self.rows = {row for link in self.links for row in (link.source, link.target)}
        self.top, self.bottom = min(self.rows), max(self.rows)

    def link_at(self, row: int, focus: int | None) -> tuple[Link, bool]:
        """The link to draw at a row, and whether it touches the focus."""
        joins = row in self.rows
        if focus in self.rows:
            for link in self.links:
                ends = (link.source, link.target)
                if focus in ends and (row in ends if joins else min(ends) < row < max(ends)):
                    return link, True
        own = (link for link in self.links if row in (link.source, link.target))
        return (next(own) if joins else self.links[0]), False


class Gutter:
    """The tracks for some links. Those that do not fit in `max_tracks` are `undrawn`.

    A gap goes after each track, which reads far better, if the width stays within `roomy_width`.
    """

    def __init__(self, links: Iterable[Link], max_tracks: int = 12, roomy_width: int = 0) -> None:
        bundles: dict[tuple[int, str, str], list[Link]] = {}
        for link in links:
            bundles.setdefault((link.source, link.style, link.tag), []).append(link)
        runs = sorted(map(_Run, bundles.values()), key=_urgency)
        self._tracks: list[dict[int, _Run]] = []  # from the innermost; each maps a row to its run
        self.undrawn = [link for run in runs for link in self._place(run, max_tracks)]
        self._hidden: dict[int, list[Link]] = {}
        for link in self.undrawn:
            for row in (link.source, link.target):
                self._hidden.setdefault(row, []).append(link)
        self._columns = len(self._tracks) + bool(self.undrawn)
        self._roomy = 2 * self._columns < roomy_width
        self._spare: tuple[int, _Run] | None = None

    def _place(self, run: _Run, max_tracks: int) -> list[Link]:
        """Give the run the innermost free track. Returns the links that found none."""
        span = range(run.top, run.bottom + 1)
        track = next((track for track in self._tracks if track.keys().isdisjoint(span)), None)
        if track is None:
            if len(self._tracks) >= max_tracks and not run.links[0].always:
                return run.links
            self._tracks.append(track := {})
        track.update(dict.fromkeys(span, run))
        return []

    @property
    def width(self) -> int:
        """Cells in each row: the tracks, a spare one if any link is undrawn, and the arrowhead."""
        return self._columns * (1 + self._roomy) + bool(self._columns)

    def cells(self, row: int, focus: int | None = None) -> list[Cell]:
        """One row, from left to right. The focused row's undrawn links take the spare track,
        and any other row that has some shows `UNDRAWN` there."""
        runs = [track.get(row) for track in reversed(self._tracks)]
        if self.undrawn:
            runs.insert(0, self._spare_run(row, focus))
        cells: list[Cell] = []
        line = Cell()  # the row's own line, which starts at the outermost track that it joins
        arrow = Cell()
        for run in runs:
            if run is None:
                cells += [line] * (1 + self._roomy)
                continue
            link, focused = run.link_at(row, focus)
            cells.append(Cell(_glyph(run, row, link, bool(line.link)), link, focused))
            if row in run.rows:
                stroke = STROKES[link.style]
                line = max(line, Cell(stroke.horizontal, link, focused), key=_prominence)
                if any(other.target == row for other in run.links):
                    arrow = max(arrow, Cell(stroke.arrow, link, focused), key=_prominence)
            cells += [line] * self._roomy
        if row in self._hidden and cells[0].link is None:
            cells[0] = Cell(UNDRAWN)
        return [*cells, arrow if arrow.link else line] if cells else []

    def _spare_run(self, row: int, focus: int | None) -> _Run | None:
        if focus is None or focus not in self._hidden:
            return None
        if not self._spare or self._spare[0] != focus:
            self._spare = (focus, _Run(self._hidden[focus]))
        run = self._spare[1]
        return run if run.top <= row <= run.bottom else None


def _urgency(run: _Run) -> tuple[bool, int, int, int]:
    priority = max(link.priority for link in run.links)
    return not run.links[0].always, -priority, run.bottom - run.top, run.top


def _prominence(cell: Cell) -> tuple[bool, bool, bool, int]:
    link = cell.link
    return (True, link.always, cell.focused, link.priority) if link else (False, False, False, 0)


def _glyph(run: _Run, row: int, link: Link, crossed: bool) -> str:
    stroke = STROKES[link.style]
    if run.top == run.bottom:
        return SELF_LOOP
    if row not in run.rows:
        return stroke.vertical
    place = 0 if row == run.top else 2 if row == run.bottom else 1
    return (stroke.crossed if crossed else stroke.ends)[place]
