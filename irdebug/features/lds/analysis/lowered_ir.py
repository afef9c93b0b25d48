"""The IR on both sides of LLVM's lowering of LDS."""

from irdebug.backend.lds.model import LdsReport
from irdebug.ir import Module
from irdebug.ir.diffs import hunks

SIDES = ("diff", "before", "after")


def ir_lines(report: LdsReport, side: str, kernel: str = "") -> list[str] | None:
    """None if LLVM did not get that far. The diff is a unified one, and empty for no change."""
    before, after = (_lines(module, kernel) for module in (report.before, report.after))
    if not before or (side != "before" and not after):
        return None
    if side != "diff":
        return before if side == "before" else after
    lines = [] if before == after else ["--- before lowering", "+++ after lowering"]
    for hunk in hunks(before, after, key=str):
        lines += [hunk.header, *(sign + text for sign, text in hunk.lines)]
    return lines


def _lines(module: Module | None, kernel: str) -> list[str]:
    if module and kernel in module.functions:
        function = module.functions[kernel]
        return module.printed_lines[function.printed_line : function.printed_end + 1]
    return module.printed.strip("\n").split("\n") if module else []
