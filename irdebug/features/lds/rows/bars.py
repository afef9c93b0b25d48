"""Byte maps. Each kind of byte has its own glyph, so that they read without colour."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice, repeat

from irdebug.backend.lds.model import KernelFrame, Slot
from irdebug.view import Span

_HUES = 6
_FILLS = "█▓▒"
_FREE, _LIMIT = ("·", "dim"), ("┃", "error")


def swatches(slots: Sequence[Slot]) -> list[Span]:
    """One cell of each slot's fill."""
    found, used = [], 0
    for slot in slots:
        if slot.region == "padding":
            found.append(("░", "dim"))
        elif not slot.size:
            found.append(("→", "accent"))
        elif slot.access == "unused":
            found.append(("╳", "warning"))
        else:
            found.append((_FILLS[used % len(_FILLS)], f"series{used % _HUES}"))
            used += 1
    return found


def gauge(frame: KernelFrame, width: int) -> list[Span]:
    """The frame in proportion to the GPU's limit, which is marked if the frame runs past it."""
    room = width - 1 if frame.excess else width  # the limit's mark takes a cell
    scale = room / max(frame.bytes, frame.limit)
    cells = list(islice(_cells(frame.spans, scale), room))
    if frame.bytes and not cells:
        cells = [("▏", "series0")]
    if frame.excess:
        cells.insert(min(round(frame.limit * scale), room - 1), _LIMIT)
    return _joined(cells + [_FREE] * (width - len(cells)))


def meter(frame: KernelFrame, width: int) -> list[Span]:
    """The total alone against the limit, quiet enough for a long list of kernels."""
    filled = min(-(-frame.bytes * width // frame.limit), width)
    used = ("━" * filled, "error" if frame.excess else "series0")
    return [used, *_joined([_FREE] * (width - filled))]


def magnified(frame: KernelFrame, width: int) -> list[Span]:
    """The frame alone. Where there is room, even the smallest slot gets a cell."""
    slots = frame.spans
    sized = sum(slot.size > 0 for slot in slots)
    least = 1 if sized <= width // 2 else 0
    return _joined(list(_cells(slots, (width - sized * least) / max(s.end for s in slots), least)))


def _cells(slots: Sequence[Slot], scale: float, least: int = 0) -> Iterator[Span]:
    drawn = 0
    for slot, swatch in zip(slots, swatches(slots), strict=True):
        if slot.size:
            end = max(round(slot.end * scale), drawn)
            yield from repeat(swatch, end - drawn + least)
            drawn = end


def _joined(cells: list[Span]) -> list[Span]:
    return [(glyph * len(list(run)), meaning) for (glyph, meaning), run in groupby(cells)]
