"""The JSON of `irdebug lds`. docs/lds.md describes the fields."""

from collections.abc import Iterable, Mapping

from msgspec import UNSET, Struct, UnsetType, convert, structs

from irdebug.backend.lds.model import Barrier, Decision, KernelFrame, LdsReport, LookupTable, Slot
from irdebug.backend.lds.report import analyse
from irdebug.backend.lds.uses import CallStep, Reach, UseMap
from irdebug.backend.target import LdsOptions
from irdebug.demangle import demangle
from irdebug.features.lds.analysis.occupancy import Occupancy
from irdebug.features.lds.rows.frames import chosen_frames
from irdebug.features.lds.rows.presentation import Presentation
from irdebug.ir.module import Module
from irdebug.session.settings import Settings, Subject
from irdebug.view.rows import Row


class AddressTakenJson(Struct):
    name: str
    line: int


class CallJson(Struct):
    kind: str
    line: int
    address_taken: AddressTakenJson | None


class UseJson(Struct):
    name: str
    demangled: str
    access: str
    path: list[str]
    calls: list[CallJson]
    use_line: int | None


class VariableJson(UseJson):
    offset: int
    size: int
    align: int
    strategy: str
    region: str
    line: int | None


class PaddingJson(Struct):
    offset: int
    size: int


class OccupancyJson(Struct):
    work_group: int
    bytes: int
    waves: int
    most_waves: int
    limited_by: tuple[str, ...]
    bytes_to_free: int | None
    next_waves: int | None
    vgprs: int | None = None
    sgprs: int | None = None


class KernelJson(Struct):
    name: str
    demangled: str
    line: int
    bytes: int
    id: int | None
    variables: list[VariableJson]
    padding: list[PaddingJson]
    barriers: tuple[Barrier, ...]
    global_memory: list[VariableJson]
    occupancy: OccupancyJson | UnsetType


class RootJson(Struct):
    root: str
    variables: list[UseJson]


class VariantJson(Struct):
    cpu: str
    strategy: str
    limit: int
    error: str | None
    bytes: dict[str, int]


class LdsJson(Struct):
    triple: str
    cpu: str
    limit: int
    strategy: str
    error: str | None
    notes: tuple[str, ...]
    kernels: list[KernelJson]
    decisions: list[Decision]
    table: LookupTable
    uses: list[RootJson] | UnsetType
    comparison: list[VariantJson] | UnsetType
    ir: str | UnsetType


def document(module: Module, settings: Settings) -> LdsJson:
    """What `--json` prints with no flags but the target's."""
    function = settings[Subject].function
    how = Presentation(kernel=module.function(function).name if function else "")
    return report_json(analyse(module, settings.target, settings[LdsOptions].strategy), how)


def report_json(
    report: LdsReport,
    how: Presentation,
    with_uses: bool = False,
    figures: Mapping[str, Occupancy] | None = None,
    comparisons: Iterable[Iterable[LdsReport]] = (),
    ir: Iterable[Row] | None = None,
) -> LdsJson:
    return LdsJson(
        report.backend.triple,
        report.backend.cpu,
        report.limit,
        report.strategy,
        report.refusal or None,
        report.notes,
        [_kernel(report, frame, figures) for frame in chosen_frames(report, how)],
        list(report.decisions.values()),
        report.table,
        uses_json(report.uses, how) if with_uses or report.refusal else UNSET,
        [_variant(each) for reports in comparisons for each in reports] or UNSET,
        UNSET if ir is None else "".join(f"{row.text}\n" for row in ir),
    )


def _kernel(
    report: LdsReport, frame: KernelFrame, figures: Mapping[str, Occupancy] | None
) -> KernelJson:
    reach = report.uses.roots[frame.kernel]
    return KernelJson(
        frame.kernel,
        demangle(frame.kernel),
        frame.line,
        frame.bytes,
        frame.kernel_id,
        [_variable(slot, reach) for slot in frame.variables],
        [PaddingJson(gap.offset, gap.size) for gap in frame.spans if gap.region == "padding"],
        frame.barriers,
        [_variable(slot, reach) for slot in frame.in_global_memory],
        _occupancy(figures[frame.kernel]) if figures else UNSET,
    )


def _variable(slot: Slot, reach: Reach) -> VariableJson:
    fields = structs.asdict(_use(reach, slot.name)) | vars(slot) | {"line": slot.line or None}
    return convert(fields, VariableJson)


def _use(reach: Reach, name: str) -> UseJson:
    path, named = reach.path(name), (name, demangle(name), reach.access(name))
    if not path:
        return UseJson(*named, [], [], None)
    return UseJson(*named, path.functions, [_call(step) for step in path.steps], path.use.line)


def _call(step: CallStep) -> CallJson:
    taken = AddressTakenJson(step.taken.holder, step.taken.line) if step.taken else None
    return CallJson(step.call.kind, step.call.site.line, taken)


def _occupancy(found: Occupancy) -> OccupancyJson:
    registers = vars(found.registers) if found.registers else {}
    return convert(registers | vars(found), OccupancyJson)


def uses_json(uses: UseMap, how: Presentation) -> list[RootJson]:
    return [
        RootJson(reach.root, [_use(reach, name) for name in reach.variables])
        for reach in uses.roots.values()
        if how.keeps(reach.root, reach.variables)
    ]


def _variant(report: LdsReport) -> VariantJson:
    sizes = {name: frame.bytes for name, frame in report.frames.items()}
    refusal = report.refusal or None
    return VariantJson(report.backend.cpu, report.strategy, report.limit, refusal, sizes)
