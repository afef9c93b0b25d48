"""The JSON form of `irdebug sched`. Where the model has 0 or "" for nothing, this has null."""

from collections.abc import Mapping
from typing import Any

from msgspec import UNSET, Struct, UnsetType, convert, field

from irdebug.features.sched import FusionOptions, wording
from irdebug.features.sched.analysis.cpus import CpuTable, Fusion
from irdebug.features.sched.analysis.model import EXIT
from irdebug.features.sched.analysis.query import schedule_of
from irdebug.features.sched.analysis.verdicts import Verdict
from irdebug.features.sched.report import ScheduleExcerpt
from irdebug.ir.module import Module
from irdebug.session.settings import Settings, Subject

NodeId = int | str


def _id(node: NodeId) -> NodeId:
    return "exit" if node == EXIT else node


class DagNodeJson(Struct):
    id: NodeId
    opcode: str
    text: str
    line: int | None
    latency: int
    depth: int
    height: int

    def __post_init__(self) -> None:
        self.id, self.line = _id(self.id), self.line or None


class DagEdgeJson(Struct):
    source: NodeId = field(name="from")
    target: NodeId = field(name="to")
    kind: str
    latency: int
    register: str | None
    by_fusion: bool

    def __post_init__(self) -> None:
        self.source, self.target = _id(self.source), _id(self.target)
        self.register = self.register or None


class PickJson(Struct):
    node: int
    side: str | None
    reason: str | None
    queues: Mapping[str, Any]

    def __post_init__(self) -> None:
        self.side, self.reason = self.side or None, self.reason or None


class RegionJson(Struct):
    function: str
    block: str
    machine_block: int
    stage: str
    scheduler: str
    phase: str | None
    reverted: bool
    nodes: list[DagNodeJson]
    edges: list[DagEdgeJson]
    order: list[int]
    critical_path: list[NodeId]
    picks: list[PickJson]

    def __post_init__(self) -> None:
        self.phase, self.critical_path = self.phase or None, list(map(_id, self.critical_path))


class CpuJson(Struct):
    cpu: str
    fused: list[Fusion]
    error: str | None


class ScheduleJson(Struct):
    triple: str
    cpu: str
    features: str
    fusion: bool
    notes: list[str]
    regions: list[RegionJson]
    pairs: list[dict[str, object]]
    assembly: str | UnsetType = UNSET
    versus: "ScheduleJson | UnsetType" = UNSET
    cpu_table: list[CpuJson] | UnsetType = UNSET


def document(module: Module, settings: Settings) -> ScheduleJson:
    fusion, function = settings[FusionOptions].fusion, settings[Subject].function
    return schedule_json(ScheduleExcerpt(schedule_of(module, settings.target, fusion, function)))


def schedule_json(excerpt: ScheduleExcerpt) -> ScheduleJson:
    schedule = excerpt.schedule
    numbers = {region: number for number, region in enumerate(excerpt.regions)}
    return ScheduleJson(
        schedule.triple,
        schedule.cpu,
        schedule.query.backend.features,
        schedule.fusion,
        [*schedule.notes, *excerpt.notes],
        convert(excerpt.regions, list[RegionJson], from_attributes=True),
        [_pair(verdict, numbers.get(verdict.pair.region)) for verdict in excerpt.verdicts],
    )


def cpus_json(table: CpuTable) -> list[CpuJson]:
    answered = [CpuJson(cpu, sorted(pairs), None) for cpu, pairs in table.fused.items()]
    return answered + [CpuJson(cpu, [], complaint) for cpu, complaint in table.failed.items()]


def _pair(verdict: Verdict, region: int | None) -> dict[str, object]:
    pair = verdict.pair
    first, second = (
        {"id": _id(node) if verdict.shown else None, "opcode": own.opcode, "line": own.line or None}
        for node, own in zip(pair.nodes, (pair.first, pair.second), strict=True)
    )
    return {
        "function": pair.function,
        "block": pair.block,
        "stage": pair.stage,
        "region": region,
        "first": first,
        "second": second,
        "verdict": verdict.kind,
        "features": verdict.features,
        "message": wording.verdict_sentence(verdict),
    }
