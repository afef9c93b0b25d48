"""Why each variable is where it is, and the IR on both sides of the lowering."""

from collections.abc import Iterator
from difflib import unified_diff

from irdebug.backend.lds.model import Decision, Report
from irdebug.backend.lds.naming import shown
from irdebug.features.lds.rows import Page, Row, Span, Subject, row
from irdebug.features.lds.show_frames import remark_rows
from irdebug.ir.module import Module
from irdebug.text import one_line

SIDES = ("diff", "before", "after")
_STRATEGY_MEANINGS = {
    "module": "series0",
    "kernel": "series1",
    "table": "series2",
    "dynamic": "series3",
}


def decision_rows(report: Report, page: Page) -> Iterator[Row]:
    yield from remark_rows(report, page)
    kept = [decision for decision in report.decisions.values() if _wanted(report, decision, page)]
    width = page.name_column((decision.name for decision in kept), 22)
    for decision in page.ordered(kept, lambda d: (d.name, d.size, d.line)):
        yield from _decision(decision, page, width)
    if page.filter and not kept:
        yield from page.nothing_matches()
    elif not (kept or report.refusal):
        yield from page.prose("There is no LDS variable to decide about.", "dim")
    yield from _lookup_table(report, page)


def _wanted(report: Report, decision: Decision, page: Page) -> bool:
    frame = report.frames.get(page.kernel)
    if frame:
        held = [slot.name for slot in (*frame.variables, *frame.in_global_memory)]
        if decision.name not in held + [barrier.name for barrier in frame.barriers]:
            return False
    return page.matches(decision.name)


def _decision(decision: Decision, page: Page, width: int) -> Iterator[Row]:
    head = row(
        Span(page.fitted(decision.name, width), "strong"),
        f" {decision.size:>7,} B  ",
        Span(decision.strategy, _STRATEGY_MEANINGS.get(decision.strategy, "warning")),
        line=decision.line,
        subject=Subject(variable=decision.name),
    )
    yield head
    yield from page.prose(decision.reason, "", 2, head)
    if decision.align > decision.declared_align and decision.strategy not in ("unused", "barrier"):
        raised = f"Alignment raised from {decision.declared_align} to {decision.align}"
        yield from page.prose(f"{raised}, which allows wider loads and stores.", "dim", 2, head)


def _lookup_table(report: Report, page: Page) -> Iterator[Row]:
    table = report.table
    rows = {
        kernel: [
            f"{shown(name)} at {address:,}"
            for name, address in zip(table.columns, addresses, strict=True)
            if address is not None
            and _looks_up(report, kernel, name)
            and (page.matches(kernel) or page.matches(name))
        ]
        for kernel, addresses in table.rows.items()
        if page.keeps(kernel, table.columns)
    }
    if any(rows.values()):
        yield Row()
        yield row(Span("Lookup table", "strong"), Span("  by kernel id", "dim"))
    for kernel, entries in rows.items():
        frame = report.frames[kernel]
        head = row(Span(f"  {frame.kernel_id} ", "dim"), shown(kernel), line=frame.line)
        if entries:
            yield head
            yield from page.prose(", ".join(entries), "dim", 4, head)


def _looks_up(report: Report, kernel: str, name: str) -> bool:
    """Dynamic variables share one column, so it also has an address for those a kernel lacks."""
    return name in report.uses.roots[kernel].indirect


def ir_rows(report: Report, side: str, page: Page) -> Iterator[Row]:
    """The IR "before" or "after" the lowering, or their "diff"."""
    before, after = (_ir_lines(module, page.kernel) for module in (report.before, report.after))
    if not before or (side != "before" and not after):
        yield from remark_rows(report, page)
    elif side != "diff":
        yield from (row(one_line(line)) for line in (before if side == "before" else after))
    elif before == after:
        yield from page.prose("The lowering changes nothing.", "dim")
    else:
        meanings = {"+": "added", "-": "removed", "@": "dim"}
        for line in unified_diff(before, after, "before lowering", "after lowering", lineterm=""):
            yield row(Span(one_line(line), meanings.get(line[0], "")))


def _ir_lines(module: Module | None, kernel: str) -> list[str]:
    if module and kernel in module.functions:
        function = module.functions[kernel]
        return module.printed_lines[function.printed_line : function.printed_end + 1]
    return module.printed.strip("\n").split("\n") if module else []
