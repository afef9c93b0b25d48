"""Totals set side by side, and occupancy."""

from collections.abc import Iterator, Mapping, Sequence

from irdebug.backend.lds.model import KernelFrame, LdsReport
from irdebug.backend.lds.naming import shown
from irdebug.features.lds.analysis.occupancy import Occupancy
from irdebug.features.lds.rows.frames import chosen_frames, remark_rows
from irdebug.features.lds.rows.presentation import Presentation, Topic, row
from irdebug.text import counted
from irdebug.view import Row, Span

_CAUSES = {"lds": "LDS", "registers": "registers", "attribute": '"amdgpu-waves-per-eu"'}


def comparison_rows(reports: Sequence[LdsReport], how: Presentation) -> Iterator[Row]:
    by_strategy = len({report.strategy for report in reports}) > 1
    labels = [report.strategy if by_strategy else report.backend.cpu for report in reports]
    fullest = max(reports, key=lambda report: len(report.frames))
    frames = chosen_frames(fullest, how)
    cell = max(8, *(len(label) + 1 for label in labels))
    room = how.width - cell * len(reports)
    # Where the figures leave no room for a name, it goes on a row above them.
    names = (frame.kernel for frame in frames)
    width = max(how.name_column(names, how.width - room), 5) if room >= 10 else 0
    yield row(" " * width, *((f"{label} ".rjust(cell), "strong") for label in labels))
    for frame in frames:
        like = Row(line=frame.line, about=Topic(frame.kernel))
        if not width:
            yield from how.prose(shown(frame.kernel), "", 0, like)
        totals = _totals([report.frames.get(frame.kernel) for report in reports], cell)
        name = how.fitted(frame.kernel, width) if width else ""
        yield row(name, *totals, line=frame.line, about=like.about)
    if not width:
        yield row(("limit", "dim"))
    limits = "".join(f"{report.limit:,} ".rjust(cell) for report in reports)
    yield row((("limit".ljust(width) if width else "") + limits, "dim"))
    yield Row()
    yield from how.prose("Bytes of LDS. * is the least, ✗ over the limit, - refused.", "dim")
    for label, report in zip(labels, reports, strict=True):
        if report.refusal:
            yield from how.prose(f"LLVM refuses {label}: {report.refusal}", "warning")


def _totals(frames: list[KernelFrame | None], width: int) -> Iterator[Span]:
    sizes = {frame.bytes for frame in frames if frame}
    for frame in frames:
        if not frame:
            yield ("- ".rjust(width), "dim")
        elif frame.excess:
            yield (f"{frame.bytes:,}✗".rjust(width), "error")
        elif len(sizes) > 1 and frame.bytes == min(sizes):
            yield (f"{frame.bytes:,}*".rjust(width), "ok")
        else:
            yield (f"{frame.bytes:,} ".rjust(width), "")


def occupancy_rows(
    report: LdsReport, figures: Mapping[str, Occupancy], how: Presentation
) -> Iterator[Row]:
    yield from remark_rows(report, how)
    for frame in chosen_frames(report, how):
        found = figures[frame.kernel]
        name = (how.fitted(frame.kernel, how.width).rstrip(), "strong")
        head = row(name, line=frame.line, about=Topic(frame.kernel))
        meaning = "ok" if found.waves == found.most_waves else "warning" if found.waves else "error"
        pips = ("■" * found.waves, meaning), ("□" * (found.most_waves - found.waves), "dim")
        waves = (f" {found.waves} of {found.most_waves} waves per SIMD", meaning)
        yield head
        yield row("  ", *pips, waves, line=frame.line, about=head.about)
        yield from how.prose(_verdict(found, frame), "", 2, head)
        for text in _circumstances(found, frame):
            yield from how.prose(text, "dim", 2, head)
        yield Row()


def _verdict(found: Occupancy, frame: KernelFrame) -> str:
    if not found.limited_by:
        return "That is the most for this work-group size."
    causes = " and ".join(_CAUSES[cause] for cause in found.limited_by)
    too_large = f"It cannot launch: the limit is {frame.limit:,} B."
    text = f"Limited by {causes}." if found.waves else too_large
    if found.bytes_to_free is None:
        return text
    waves = counted(found.next_waves or 0, "wave")
    return f"{text} Free {counted(found.bytes_to_free, 'byte')} to reach {waves}."


def _circumstances(found: Occupancy, frame: KernelFrame) -> Iterator[str]:
    dynamic = found.bytes - frame.bytes
    lds = f"{frame.bytes:,} B" + (f" + {dynamic:,} B dynamic" if dynamic else "")
    yield f"{counted(found.work_group, 'work-item')} with {lds}: LDS allows {found.lds_waves}."
    if registers := found.registers:
        counts = f"{counted(registers.vgprs, 'VGPR')} and {counted(registers.sgprs, 'SGPR')}"
        yield f"{counts} allow {registers.waves}."
    elif found.waves:
        yield "LLVM gave no register counts, so the real figure may be lower."
    least, most = found.allowed
    if not least <= found.work_group <= most:
        sizes = f"{most:,}" if least == most else f"{least:,} to {most:,}"
        yield f"The kernel is compiled for {sizes} work-items, so this launch is not valid."
