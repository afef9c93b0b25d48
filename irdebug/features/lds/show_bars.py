"""Byte maps. Each kind of byte has its own glyph, so that they read without colour."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice, repeat

from irdebug.backend.lds.model import Frame, Slot
from irdebug.features.lds.rows import Span

HUES = 6
_FILLS = "█▓▒"
_FREE, _LIMIT = Span("·", "dim"), Span("┃", "error")


def swatches(slots: Sequence[Slot]) -> list[Span]:
    """One cell of each slot's fill."""
    found, used = [], 0
    for slot in slots:
        if slot.region == "padding":
            found.append(Span("░", "dim"))
        elif not slot.size:
            found.append(Span("→", "accent"))
        elif slot.access == "unused":
            found.append(Span("╳", "warning"))
        else:
            found.append(Span(_FILLS[used % len(_FILLS)], f"series{used % HUES}"))
            used += 1
    return found


def gauge(frame: Frame, width: int) -> list[Span]:
    """The frame in proportion to the GPU's limit, which is marked if the frame runs past it."""
    room = width - bool(frame.excess)
    scale = room / max(frame.bytes, frame.limit)
    cells = list(islice(_cells(frame.spans, scale), room))
    if frame.bytes and not cells:
        cells = [Span("▏", "series0")]
    if frame.excess:
        cells.insert(min(round(frame.limit * scale), room - 1), _LIMIT)
    return _joined(cells + [_FREE] * (width - len(cells)))


def meter(frame: Frame, width: int) -> list[Span]:
    """The total alone against the limit, quiet enough for a long list of kernels."""
    filled = min(-(-frame.bytes * width // frame.limit), width)
    used = Span("━" * filled, "error" if frame.excess else "series0")
    return [used, Span(_FREE.text * (width - filled), _FREE.meaning)]


def magnified(frame: Frame, width: int) -> list[Span]:
    """The frame alone. Where there is room, even the smallest slot gets a cell."""
    slots = frame.spans
    sized = sum(slot.size > 0 for slot in slots)
    least = int(sized <= width // 2)
    return _joined(list(_cells(slots, (width - sized * least) / max(s.end for s in slots), least)))


def _cells(slots: Sequence[Slot], scale: float, least: int = 0) -> Iterator[Span]:
    drawn = 0
    for slot, swatch in zip(slots, swatches(slots), strict=True):
        if slot.size:
            end = max(round(slot.end * scale), drawn)
            yield from repeat(swatch, end - drawn + least)
            drawn = end


def _joined(cells: list[Span]) -> list[Span]:
    return [Span(cell.text * len(list(run)), cell.meaning) for cell, run in groupby(cells)]
