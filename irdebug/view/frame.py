"""A page in a pane of a given size: the lines that scroll, and those that stay put."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from irdebug.view.page import Details, Page
from irdebug.view.rows import LazyRows, Row
from irdebug.view.wrapping import all_wrapped, rule, wrapped


def as_lines(page: Page, width: int) -> tuple[Sequence[int], Sequence[Row]]:
    """The rows wrapped, after the index of the row that each line comes from."""
    rows, owners = page.rows, page.row_of_line
    if owners:

        def line(y: int) -> Row:
            return wrapped(rows[owners[y]], width)[y - bisect_left(owners, owners[y])]

        return owners, LazyRows(len(owners), line)
    if isinstance(rows, list) and any(row.wrap for row in rows):
        pairs = [(i, line) for i, row in enumerate(rows) for line in wrapped(row, width)]
        return [i for i, _ in pairs], [line for _, line in pairs]
    return range(len(rows)), rows


def header_and_footer(page: Page, width: int, height: int) -> tuple[list[Row], list[Row]]:
    header = all_wrapped(page.header, width)
    footer = all_wrapped([*page.footer, *page.hints], width)
    spare = height - max(height // 3, 1) if page.rows else height  # the rows keep a third
    header = header[:spare]
    footer = footer[: spare - len(header)]
    if page.details:
        taken = len(header) + len(footer)
        wanted = max(height - taken - len(page.rows), page.details.height or height // 3)
        footer = _steady(page.details, width, min(wanted, spare - taken)) + footer
    return header, footer


def _steady(details: Details, width: int, height: int) -> list[Row]:
    """Exactly `height` lines, the first of them a rule."""
    if height < 2:
        return []
    lines, room = all_wrapped(details.rows, width), height - 1
    label = [(details.title, "heading")] if details.title else []
    if len(lines) > room and details.more:
        key, words = details.more
        label += [(f"  {key}" if label else key, "key"), (f" {words}", "dim")]
    legend = details.legend if len(lines) + len(details.legend) <= room else []
    padding = [Row()] * (room - len(lines) - len(legend))
    return [rule(width, *label), *lines[:room], *padding, *legend]


def with_tabs(page: Page, tabs: Row, width: int) -> Page:
    if page.aside and len(tabs.text) + len(page.aside) + 3 <= width:
        tabs = replace(tabs, tail=[(page.aside, "dim")])
    return replace(page, header=[tabs, *page.header])
