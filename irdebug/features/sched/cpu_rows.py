"""The table of which CPUs fuse which pairs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from irdebug.features.sched.analysis.cpus import CpuTable, Fusion
from irdebug.view import Row, Span
from irdebug.view.wrapping import paragraph


def cpu_rows(table: CpuTable, width: int, current: str) -> list[Row]:
    rows = list(_grid(table, width, current)) if table.pairs else []
    if not rows and table.answered == table.total:
        rows = paragraph("No CPU of this target fuses a pair in this code.", width)
    by_complaint = defaultdict(list)
    for cpu, complaint in table.failed.items():
        by_complaint[complaint].append(cpu)
    for complaint, cpus in by_complaint.items():
        rows += [Row(), *paragraph(f'LLVM says "{complaint}" for {" ".join(cpus)}', width, "dim")]
    return rows


def _grid(table: CpuTable, width: int, current: str) -> Iterator[Row]:
    """A column for each pair of opcodes, and a row for each group of CPUs that agree."""
    columns: dict[str, list[Fusion]] = defaultdict(list)
    for pair in table.pairs:
        columns[f"{pair.first} + {pair.second}"].append(pair)
    for number, (opcodes, pairs) in enumerate(columns.items(), 1):
        lines = ", ".join(str(pair.line) for pair in pairs if pair.line)
        where = f" ({'lines' if len(pairs) > 1 else 'line'} {lines})" if lines else ""
        yield from paragraph(opcodes + where, width, "fusion", (f"{number:>2} ", "strong"))
    numbers = "".join(f"{number:>2} " for number in range(1, len(columns) + 1))
    yield from (Row(), Row([(numbers, "strong"), (" CPUs", "dim")]))
    for fused, cpus in table.groups:
        shares = ([pair in fused for pair in pairs] for pairs in columns.values())
        marks = "".join(" ● " if all(s) else " ◐ " if any(s) else " · " for s in shares)
        yield from _cpu_list(cpus, current, width, (f"{marks} ", "fusion" if fused else "dim"))
    yield Row()
    yield from paragraph("● fused   ◐ on some of those lines   · not fused", width, "dim")


def _cpu_list(cpus: Iterable[str], current: str, width: int, lead: Span) -> Iterator[Row]:
    names = " ".join(f"[{cpu}]" if cpu == current else cpu for cpu in cpus)
    for row in paragraph(names, width, lead=lead):
        indent, (text, _) = row.spans
        before, own, after = text.partition(f"[{current}]")
        yield Row([indent, (before, ""), (own, "key"), (after, "")])
