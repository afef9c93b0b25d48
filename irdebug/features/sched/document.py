"""The JSON form of `irdebug sched`."""

from collections.abc import Sequence

from irdebug.features.sched import wording
from irdebug.features.sched.analysis.cpus import CpuTable
from irdebug.features.sched.analysis.model import EXIT, Edge, Node, Pick, Region
from irdebug.features.sched.analysis.query import Schedule
from irdebug.features.sched.analysis.verdicts import Verdict

Json = dict[str, object]


def schedule_json(
    schedule: Schedule, regions: Sequence[Region], verdicts: Sequence[Verdict], notes: Sequence[str]
) -> Json:
    numbers = {region: number for number, region in enumerate(regions)}
    return {
        "triple": schedule.triple,
        "cpu": schedule.cpu,
        "features": schedule.query.backend.features,
        "fusion": schedule.target.fusion,
        "notes": [*schedule.notes, *notes],
        "regions": [_region(region) for region in regions],
        "pairs": [_pair(verdict, numbers.get(verdict.pair.region)) for verdict in verdicts],
    }


def cpus_json(table: CpuTable) -> list[Json]:
    fields = ("first", "second", "line")
    answered: list[Json] = [
        {
            "cpu": cpu,
            "fused": [dict(zip(fields, p, strict=True)) for p in sorted(pairs)],
            "error": None,
        }
        for cpu, pairs in table.fused.items()
    ]
    return answered + [{"cpu": cpu, "fused": [], "error": why} for cpu, why in table.failed.items()]


def _id(node: int) -> int | str:
    return "exit" if node == EXIT else node


def _region(region: Region) -> Json:
    return {
        "function": region.function,
        "block": region.block,
        "machine_block": region.machine_block,
        "stage": region.stage,
        "scheduler": region.scheduler,
        "phase": region.phase or None,
        "reverted": region.reverted,
        "nodes": [_node(node) for node in region.nodes],
        "edges": [_edge(edge) for edge in region.edges],
        "order": region.order,
        "critical_path": [_id(node) for node in region.critical_path],
        "picks": [_pick(pick) for pick in region.picks],
    }


def _node(node: Node) -> Json:
    return {
        "id": _id(node.id),
        "opcode": node.opcode,
        "text": node.instruction.text,
        "line": node.line or None,
        "latency": node.latency,
        "depth": node.depth,
        "height": node.height,
    }


def _edge(edge: Edge) -> Json:
    return {
        "from": _id(edge.source),
        "to": _id(edge.target),
        "kind": edge.kind,
        "latency": edge.latency,
        "register": edge.register or None,
        "by_fusion": edge.by_fusion,
    }


def _pick(pick: Pick) -> Json:
    return {
        "node": pick.node,
        "side": pick.side or None,
        "reason": pick.reason or None,
        "queues": {q.side: {"ready": q.ready, "pending": q.pending} for q in pick.queues},
    }


def _pair(verdict: Verdict, region: int | None) -> Json:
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
