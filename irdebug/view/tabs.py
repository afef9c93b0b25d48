"""A strip of tabs that can be clicked."""

from collections.abc import Iterable, Mapping, Sequence

from irdebug.view.rows import Click, Row, Span
from irdebug.view.wrapping import width_of


def clickable(labels: Iterable[tuple[Sequence[Span], str]]) -> Row:
    """Labels side by side, each with the command for a click on it."""
    spans: list[Span] = []
    clicks = []
    for label, command in labels:
        start = width_of(spans)
        spans += label
        clicks.append(Click(range(start, width_of(spans)), command))
    return Row(spans, clicks=clicks)


def view_tabs(titles: Mapping[str, str], current: str, width: int) -> Row:
    """Those before the current view give way if it would not fit."""
    tabs = [
        ([(f"[{title}] ", "heading") if view == current else (f"{title} ", "dim")], f"view {view}")
        for view, title in titles.items()
    ]
    widths = [width_of(label) for label, _ in tabs[: list(titles).index(current) + 1]]
    fitting = (first for first in range(len(widths)) if sum(widths[first:]) <= width)
    return clickable(tabs[next(fitting, len(widths) - 1) :])
