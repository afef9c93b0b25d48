"""Each kernel's frame, byte by byte."""

from collections.abc import Iterator, Sequence

from irdebug.backend.lds.model import Frame, Report, Slot
from irdebug.backend.lds.naming import shown
from irdebug.features.lds import show_bars
from irdebug.features.lds.rows import Page, Row, Span, Subject, row
from irdebug.features.lds.show_uses import path_steps, path_summary, use_rows

_ROOMY = 64  # columns from which the table has all its own
_PLACES = {
    "module": "module struct",
    "kernel": "kernel struct",
    "fixed": "absolute",
    "unlowered": "not lowered",
    "promoted": "from stack",
}
_ACCESS_MEANINGS = {"direct": "ok", "unused": "warning"}


def title(report: Report) -> str:
    return f"{report.backend.cpu}  {report.strategy}  limit {report.limit:,} B"


def remark_rows(report: Report, page: Page) -> Iterator[Row]:
    """What to know about the whole module."""
    if report.refusal:
        yield from page.prose(f"✗ LLVM refuses this module: {report.refusal}", "error")
    for note in report.notes:
        yield from page.prose(note, "warning")
    if report.refusal or report.notes:
        yield Row()


def chosen_frames(report: Report, page: Page) -> list[Frame]:
    frames = report.frames.values()
    kept = (f for f in frames if page.keeps(f.kernel, (slot.name for slot in f.variables)))
    return page.ordered(kept, lambda frame: (frame.kernel, frame.bytes, frame.line))


def frame_rows(report: Report, page: Page) -> Iterator[Row]:
    yield from remark_rows(report, page)
    if not report.uses.roots:
        text = "The module has no kernel: LDS belongs to functions marked amdgpu_kernel."
        yield from page.prose(text, "dim")
    elif report.refusal and not report.frames:
        yield from use_rows(report.uses, page)
    elif frames := chosen_frames(report, page):
        width = page.name_column((frame.kernel for frame in frames), 26)
        for frame in frames:
            if page.is_open and not page.is_open(Subject(frame.kernel)):
                yield _closed(frame, page, width)
            else:
                yield from _opened(report, frame, page)
                yield Row()
    elif report.frames:
        yield from page.nothing_matches()


def _closed(frame: Frame, page: Page, width: int) -> Row:
    subject = Subject(frame.kernel)
    size = Span(
        f" {frame.bytes:>7,} B {'✗' if frame.excess else ' '}", "error" if frame.excess else ""
    )
    name = Span(page.fitted(frame.kernel, width), "strong")
    bar = show_bars.meter(frame, max(page.width - width - 15, 4))
    return row(page.fold_mark(subject), name, size, " ", *bar, line=frame.line, subject=subject)


def _opened(report: Report, frame: Frame, page: Page) -> Iterator[Row]:
    subject = Subject(frame.kernel)
    like = Row(line=frame.line, subject=subject)
    total = (
        f"  {frame.bytes:,} of {frame.limit:,} B"
        if page.width >= _ROOMY
        else f"  {frame.bytes:,} B"
    )
    verdict = Span(f"  ✗ {frame.excess:,} over", "error") if frame.excess else Span("")
    if frame.bytes and not frame.excess:
        share = 100 * frame.bytes // frame.limit
        verdict = Span(f"  {share or '<1'}%", "dim")
    name = page.fitted(frame.kernel, max(page.width - len(total + verdict.text) - 2, 10)).rstrip()
    heading = (page.fold_mark(subject), Span(name, "strong"), Span(total), verdict)
    yield row(*heading, line=frame.line, subject=subject)
    for bar in _bars(frame, min(page.width - 2, 72)):
        yield row("  ", *bar, line=frame.line, subject=subject)
    yield from _table(report, frame, frame.spans, page)
    if frame.in_global_memory:
        yield from page.prose("In global memory, for each work-group:", "strong", 2, like)
        yield from _table(report, frame, frame.in_global_memory, page)
    yield from _barriers(report, frame)
    for text in _footnotes(frame):
        yield from page.prose(text, "dim", 2, like)


def _bars(frame: Frame, width: int) -> Iterator[list[Span]]:
    if frame.bytes:
        yield show_bars.gauge(frame, width)
    if 0 < frame.bytes < frame.limit // 2 and sum(slot.size > 0 for slot in frame.spans) > 1:
        label = f" {frame.bytes:,} B"
        yield [*show_bars.magnified(frame, width - len(label)), Span(label, "dim")]


def _table(report: Report, frame: Frame, slots: Sequence[Slot], page: Page) -> Iterator[Row]:
    if not slots:
        return
    roomy = page.width >= _ROOMY
    figures = max(len(f"{max(slot.end for slot in slots):,}"), 6 if roomy else 4)
    others = 2 * figures + (38 if roomy else 15)
    width = max(page.name_column((slot.name for slot in slots), others), 8)
    if roomy:
        columns = (
            f"{'offset':>{figures}} {'size':>{figures}} {'variable':<{width}} access   align  place"
        )
        yield row(Span(f"    {columns}", "dim"), line=frame.line, subject=Subject(frame.kernel))
    for slot, swatch in zip(slots, show_bars.swatches(slots), strict=True):
        if not (page.matches(frame.kernel) or page.matches(slot.name)):
            continue
        numbers = f" {slot.offset:>{figures},} {slot.size:>{figures},} "
        if slot.region == "padding":
            text = f"padding {slot.note}" if roomy else "padding"
            yield row("  ", swatch, Span(numbers + text, "dim"), line=frame.line)
            continue
        access = Span(f" {slot.access:<8}", _ACCESS_MEANINGS.get(slot.access, "accent"))
        place = Span(f" {slot.align:>5}  {_place(slot)}" if roomy else "", "dim")
        subject = Subject(frame.kernel, slot.name)
        cells = (swatch, numbers, page.fitted(slot.name, width), access, place)
        head = row("  ", *cells, line=slot.line or frame.line, subject=subject)
        yield head
        yield from _details(report, slot, head, page, 2 * figures + 6 if roomy else 4)


def _place(slot: Slot) -> str:
    if slot.strategy == "table":
        return "via table"
    return _PLACES.get(slot.region, slot.region)


def _details(report: Report, slot: Slot, head: Row, page: Page, indent: int) -> Iterator[Row]:
    assert head.subject
    reach = report.uses.roots[head.subject.kernel]
    if slot.note:
        yield from page.prose(slot.note, "dim", indent, head)
    if slot.access == "unused":
        text = "never used here; it comes with the module struct"
        yield from page.prose(text, "warning", indent, head)
    if page.is_open and page.is_open(head.subject) and slot.name in report.decisions:
        yield from page.prose(report.decisions[slot.name].reason, "dim", indent, head)
        yield from path_steps(reach, slot.name, page, indent)
    elif (path := reach.path(slot.name)) and path.steps:
        yield from path_summary(path, slot.name, page, indent)


def _barriers(report: Report, frame: Frame) -> Iterator[Row]:
    for barrier in frame.barriers:
        last = barrier.id + barrier.count - 1
        ids = f"ids {barrier.id}-{last}" if barrier.count > 1 else f"id {barrier.id}"
        access = Span(barrier.access, _ACCESS_MEANINGS.get(barrier.access, "accent"))
        yield row(
            Span(f"  ◆ barrier {ids:<8}", "dim"),
            f" {shown(barrier.name)} ",
            access,
            line=report.decisions[barrier.name].line,
        )


def _footnotes(frame: Frame) -> Iterator[str]:
    dynamic = [slot for slot in frame.variables if not slot.size and slot.offset == frame.bytes]
    if dynamic:
        shared = f"; these {len(dynamic)} arrays alias there" if len(dynamic) > 1 else ""
        yield f"Dynamic LDS starts at byte {frame.bytes:,}{shared}."
    if frame.pointer_arguments:
        yield f"The launch adds the LDS behind {', '.join(frame.pointer_arguments)}."
