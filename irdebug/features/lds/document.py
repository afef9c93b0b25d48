"""The JSON of `irdebug lds`. docs/lds.md describes the fields."""

from collections.abc import Mapping, Sequence

from irdebug.backend.lds.model import Frame, Report, Slot
from irdebug.backend.lds.uses import Reach, Step, UseMap
from irdebug.demangle import demangle
from irdebug.features.lds.analysis.occupancy import Occupancy
from irdebug.features.lds.rows import Page
from irdebug.features.lds.show_decisions import ir_rows
from irdebug.features.lds.show_frames import chosen_frames

Json = dict[str, object]


def document(
    report: Report,
    page: Page,
    figures: Mapping[str, Occupancy] | None,
    comparisons: Sequence[Sequence[Report]],
    with_uses: bool,
    ir_side: str | None,
) -> Json:
    found: Json = {
        "triple": report.backend.triple,
        "cpu": report.backend.cpu,
        "limit": report.limit,
        "strategy": report.strategy,
        "error": report.refusal or None,
        "notes": report.notes,
        "kernels": [_kernel(report, frame, figures) for frame in chosen_frames(report, page)],
        "decisions": _decisions(report),
        "table": {"columns": report.table.columns, "rows": report.table.rows},
    }
    if with_uses or report.refusal:
        found["uses"] = use_map(report.uses, page)
    if comparisons:
        found["comparison"] = [_variant(each) for reports in comparisons for each in reports]
    if ir_side:
        found["ir"] = "".join(f"{row.text}\n" for row in ir_rows(report, ir_side, page))
    return found


def _kernel(report: Report, frame: Frame, figures: Mapping[str, Occupancy] | None) -> Json:
    reach = report.uses.roots[frame.kernel]
    gaps = (slot for slot in frame.spans if slot.region == "padding")
    found: Json = {
        "name": frame.kernel,
        "demangled": demangle(frame.kernel),
        "line": frame.line,
        "bytes": frame.bytes,
        "id": frame.kernel_id,
        "variables": [_slot(slot, reach) for slot in frame.variables],
        "padding": [{"offset": gap.offset, "size": gap.size} for gap in gaps],
        "barriers": [
            {"name": b.name, "id": b.id, "count": b.count, "access": b.access}
            for b in frame.barriers
        ],
        "global_memory": [_slot(slot, reach) for slot in frame.in_global_memory],
    }
    if figures:
        found["occupancy"] = _occupancy(figures[frame.kernel])
    return found


def _slot(slot: Slot, reach: Reach) -> Json:
    return {
        **_use(reach, slot.name),
        "offset": slot.offset,
        "size": slot.size,
        "align": slot.align,
        "access": slot.access,
        "strategy": slot.strategy,
        "region": slot.region,
        "line": slot.line or None,
    }


def _use(reach: Reach, variable: str) -> Json:
    path = reach.path(variable)
    return {
        "name": variable,
        "demangled": demangle(variable),
        "access": reach.access(variable),
        "path": path.functions if path else [],
        "calls": [_call(step) for step in path.steps] if path else [],
        "use_line": path.use.line if path else None,
    }


def _call(step: Step) -> Json:
    taken = step.taken and {"name": step.taken.holder, "line": step.taken.line}
    return {"kind": step.call.kind, "line": step.call.site.line, "address_taken": taken}


def use_map(uses: UseMap, page: Page) -> list[Json]:
    return [
        {"root": reach.root, "variables": [_use(reach, name) for name in reach.variables]}
        for reach in uses.roots.values()
        if page.keeps(reach.root, reach.variables)
    ]


def _decisions(report: Report) -> list[Json]:
    return [
        {
            "name": decision.name,
            "line": decision.line,
            "size": decision.size,
            "declared_align": decision.declared_align,
            "align": decision.align,
            "strategy": decision.strategy,
            "reason": decision.reason,
        }
        for decision in report.decisions.values()
    ]


def _variant(report: Report) -> Json:
    return {
        "cpu": report.backend.cpu,
        "strategy": report.strategy,
        "limit": report.limit,
        "error": report.refusal or None,
        "bytes": {name: frame.bytes for name, frame in report.frames.items()},
    }


def _occupancy(found: Occupancy) -> Json:
    registers = found.registers
    return {
        "work_group": found.work_group,
        "bytes": found.bytes,
        "waves": found.waves,
        "most_waves": found.most,
        "limited_by": found.limited_by,
        "bytes_to_free": found.bytes_to_free,
        "next_waves": found.next_waves,
        "vgprs": registers and registers.vgprs,
        "sgprs": registers and registers.sgprs,
    }
