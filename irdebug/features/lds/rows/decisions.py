"""Why each variable is where it is, and the IR on both sides of the lowering."""

from collections.abc import Iterable, Iterator

from irdebug.backend.lds.model import Decision, LdsReport
from irdebug.backend.lds.naming import shown
from irdebug.features.lds.rows.frames import remark_rows
from irdebug.features.lds.rows.presentation import Presentation, Topic, row
from irdebug.text import one_line
from irdebug.view import Row

_DIFF_MEANINGS = {"+": "added", "-": "removed", "@": "dim"}
_STRATEGY_MEANINGS = {
    name: f"series{index}" for index, name in enumerate(("module", "kernel", "table", "dynamic"))
}


def decision_rows(report: LdsReport, how: Presentation) -> Iterator[Row]:
    yield from remark_rows(report, how)
    kept = [decision for decision in report.decisions.values() if _wanted(report, decision, how)]
    width = how.name_column((decision.name for decision in kept), 22)
    for decision in how.ordered(kept, lambda d: (d.name, d.size, d.line)):
        yield from _decision(decision, how, width)
    if how.filter and not kept:
        yield from how.nothing_matches()
    elif not (kept or report.refusal):
        yield from how.prose("There is no LDS variable to decide about.", "dim")
    yield from _lookup_table(report, how)


def _wanted(report: LdsReport, decision: Decision, how: Presentation) -> bool:
    frame = report.frames.get(how.kernel)
    if frame:
        held = [slot.name for slot in (*frame.variables, *frame.in_global_memory)]
        if decision.name not in held + [barrier.name for barrier in frame.barriers]:
            return False
    return how.matches(decision.name)


def _decision(decision: Decision, how: Presentation, width: int) -> Iterator[Row]:
    head = row(
        (how.fitted(decision.name, width), "strong"),
        f" {decision.size:>7,} B  ",
        (decision.strategy, _STRATEGY_MEANINGS.get(decision.strategy, "warning")),
        line=decision.line,
        about=Topic(variable=decision.name),
    )
    yield head
    yield from how.prose(decision.reason, "", 2, head)
    if decision.align > decision.declared_align and decision.strategy not in ("unused", "barrier"):
        raised = f"Alignment raised from {decision.declared_align} to {decision.align}"
        yield from how.prose(f"{raised}, which allows wider loads and stores.", "dim", 2, head)


def _lookup_table(report: LdsReport, how: Presentation) -> Iterator[Row]:
    table = report.table
    rows = {
        kernel: [
            f"{shown(name)} at {address:,}"
            for name, address in zip(table.columns, addresses, strict=True)
            if address is not None and _looks_up(report, kernel, name) and how.matches(kernel, name)
        ]
        for kernel, addresses in table.rows.items()
        if how.keeps(kernel, table.columns)
    }
    if any(rows.values()):
        yield Row()
        yield row(("Lookup table", "strong"), ("  by kernel id", "dim"))
    for kernel, entries in rows.items():
        frame = report.frames[kernel]
        head = row((f"  {frame.kernel_id} ", "dim"), shown(kernel), line=frame.line)
        if entries:
            yield head
            yield from how.prose(", ".join(entries), "dim", 4, head)


def _looks_up(report: LdsReport, kernel: str, name: str) -> bool:
    """Dynamic variables share one column, so it also has an address for those a kernel lacks."""
    return name in report.uses.roots[kernel].indirect


def ir_rows(
    report: LdsReport, side: str, lines: list[str] | None, how: Presentation
) -> Iterable[Row]:
    """`lines` are those of `ir_lines` for that side."""
    if lines is None:
        return remark_rows(report, how)
    if not lines:
        return how.prose("The lowering changes nothing.", "dim")
    meanings = _DIFF_MEANINGS if side == "diff" else {}
    return (row((one_line(line), meanings.get(line[:1], ""))) for line in lines)
