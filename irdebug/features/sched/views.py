"""Picks, verdicts, comparisons and the table of CPUs, laid out for a given width."""

from collections import defaultdict
from collections.abc import Iterable

from irdebug.features.sched import wording
from irdebug.features.sched.analysis import whatif
from irdebug.features.sched.analysis.cpus import CpuTable
from irdebug.features.sched.analysis.model import STAGES, Region
from irdebug.features.sched.analysis.query import Schedule
from irdebug.features.sched.analysis.verdicts import CLUSTERED, Verdict
from irdebug.features.sched.styled import Line, Span, fit, paragraph
from irdebug.text import counted

_MARKS = {
    whatif.SAME: Span(" "),
    whatif.CHANGED: Span("~", "dim"),
    whatif.MOVED: Span("↕", "ok"),
    whatif.ONLY: Span("+", "warning"),
}
_BRACKETS = {"first": "┏", "second": "┗", "": " "}
COMPARISON_LEGEND = "↕ moved   + only on this side   ~ other operands   ┏┗ fused"


def verdict_rows(verdict: Verdict, width: int, *, effects: bool = True) -> list[Line]:
    glyph, _, role = wording.VERDICT_LABELS[verdict.kind]
    sentences = [wording.verdict_sentence(verdict)]
    if effects and verdict.kind in CLUSTERED:
        sentences.append(wording.fusion_effects(verdict))
    title = paragraph(wording.pair_title(verdict), width, role, Span(f"{glyph} ", role))
    return title + paragraph(" ".join(sentences), width, lead=Span("  "))


def pick_rows(region: Region, index: int, width: int) -> list[Line]:
    """One pick: the winner and why, then what it was chosen from."""
    pick = region.picks[index]
    lead = Span(f"pick {index + 1}/{len(region.picks)}  ", "heading")
    cycle = "" if pick.cycle is None else f" It is ready at cycle {pick.cycle}."
    rows = paragraph(f"{lead.text}{wording.pick_sentence(region, pick)}{cycle}", width)
    rows[0] = [lead, Span(rows[0][1].text.removeprefix(lead.text))]
    for queue in pick.queues:
        for state, nodes in (("ready", queue.ready), ("pending", queue.pending)):
            names = ", ".join(wording.named(region, node) for node in nodes)
            rows += paragraph(names, width, lead=Span(f"  {queue.side} {state}: ", "dim"))
    if len(pick.leaders) > 1:
        steps = ", ".join(f"{node} ({reason})" for node, reason in pick.leaders)
        rows += paragraph(steps, width, lead=Span("  led in turn: ", "dim"))
    return rows


def replay_notes(region: Region, index: int) -> dict[int, Span]:
    """What each node is at the moment of a pick. Those still blocked are left out."""
    pick = region.picks[index]
    notes: dict[int, Span] = {}
    for queue in pick.queues:
        notes |= dict.fromkeys(queue.pending, Span("◌ pending", "dim"))
    for queue in pick.queues:
        notes |= dict.fromkeys(queue.ready, Span("○ ready", "ok"))
    for number, earlier in enumerate(region.picks[:index], 1):
        notes[earlier.node] = Span(f"✓ pick {number}", "dim")
    return notes | {pick.node: Span(f"▶ {pick.reason or 'picked'}", "key")}


def comparison_rows(
    sides: tuple[Schedule, Schedule], function: str, block: str, width: int
) -> list[Line]:
    """One IR block under two targets: each stage's order, then the assembly."""
    tables = {
        f"Order {wording.STAGE_NAMES[stage]}": [
            whatif.order(s, function, block, stage) for s in sides
        ]
        for stage in STAGES
    }
    tables["Assembly"] = [whatif.assembly(side, function, block) for side in sides]
    rows: list[Line] = []
    for title, (left, right) in tables.items():
        if left or right:
            aligned = whatif.align(left, right)
            summary = _difference(aligned) if left and right else "on one side only"
            rows.append([Span(title, "heading"), Span(f"  {summary}", "dim")])
            rows += [side_by_side(_item(a), _item(b), width) for a, b in aligned]
    return rows


def comparison_heading(sides: tuple[Schedule, Schedule], width: int) -> list[Line]:
    titles, counts = [], []
    for side in sides:
        triple = f"{side.triple}  " if sides[0].triple != sides[1].triple else ""
        titles.append([Span(triple + wording.target_title(side), "strong")])
        before, after = (sum(len(r.pairs) for r in side.regions if r.stage == s) for s in STAGES)
        text = f"{counted(before, 'pair')} before allocation, {after} after"
        counts.append([Span(text, "dim")])
    return [side_by_side(left, right, width) for left, right in (titles, counts)]


def side_by_side(left: Line, right: Line, width: int) -> Line:
    half = (width - 2) // 2
    return [*fit(left, half), Span(" │", "dim"), *fit([Span(" "), *right], width - 2 - half)]


def _item(item: whatif.Item | None) -> Line:
    if item is None:
        return []
    mark = _MARKS[item.state]
    role = "fusion" if item.role else "" if item.state == whatif.CHANGED else mark.role
    return [mark, Span(_BRACKETS[item.role], "fusion"), Span(item.text, role)]


def _difference(aligned: whatif.Aligned) -> str:
    moved = sum(left is not None and left.state == whatif.MOVED for left, _ in aligned)
    only = sum(item is not None and item.state == whatif.ONLY for row in aligned for item in row)
    parts = [f"{moved} moved"] * bool(moved) + [f"{only} on one side only"] * bool(only)
    return ", ".join(parts) or "same order"


def cpu_rows(table: CpuTable, width: int, current: str = "") -> list[Line]:
    """A column for each pair of opcodes, and a row for each group of CPUs that agree."""
    lines: dict[tuple[str, str], list[int]] = defaultdict(list)
    for first, second, line in table.pairs:
        lines[first, second].append(line)
    rows: list[Line] = []
    for number, (opcodes, own) in enumerate(lines.items(), 1):
        where = ", ".join(str(line) for line in own if line)
        text = " + ".join(opcodes) + (f" (line{'s' * (len(own) > 1)} {where})" if where else "")
        rows += paragraph(text, width, "fusion", Span(f"{number:>2} ", "strong"))
    if lines:
        numbers = "".join(f"{number:>2} " for number in range(1, len(lines) + 1))
        rows += [[], [Span(numbers, "strong"), Span(" CPUs", "dim")]]
    elif table.answered == table.total:
        rows += paragraph("No CPU of this target fuses a pair in this code.", width)
    for pairs, cpus in table.groups if lines else ():
        shares = ([(*opcodes, line) in pairs for line in own] for opcodes, own in lines.items())
        marks = "".join(" ● " if all(s) else " ◐ " if any(s) else " · " for s in shares)
        rows += _cpu_list(cpus, current, width, Span(f"{marks} ", "fusion" if pairs else "dim"))
    if lines:
        rows += [[], *paragraph("● fused   ◐ on some of those lines   · not fused", width, "dim")]
    return rows + _failures(table, width)


def _cpu_list(cpus: Iterable[str], current: str, width: int, lead: Span) -> list[Line]:
    names = " ".join(f"[{cpu}]" if cpu == current else cpu for cpu in cpus)
    rows = []
    for first, text in paragraph(names, width, lead=lead):
        before, own, after = text.text.partition(f"[{current}]")
        rows.append([first, Span(before), Span(own, "key"), Span(after)])
    return rows


def _failures(table: CpuTable, width: int) -> list[Line]:
    by_complaint = defaultdict(list)
    for cpu, complaint in table.failed.items():
        by_complaint[complaint].append(cpu)
    rows: list[Line] = []
    for complaint, cpus in by_complaint.items():
        rows += [[], *paragraph(f'LLVM says "{complaint}" for {" ".join(cpus)}', width, "dim")]
    return rows
