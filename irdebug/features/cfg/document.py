"""The JSON of `irdebug cfg`. Null stands where LLVM was not asked, or gave no answer."""

from irdebug.backend.codegen import resolve
from irdebug.backend.target import Target
from irdebug.features.cfg.analysis.divergence import Divergence, Reason
from irdebug.features.cfg.analysis.exits import Exit, Unification, block_text
from irdebug.features.cfg.analysis.graph import Graph, graph_of
from irdebug.features.cfg.analysis.query import GpuFlow, chosen_functions, gpu_flow, is_for_gpu
from irdebug.features.cfg.analysis.uniformity import Subject
from irdebug.ir.module import Function, Module

Json = dict[str, object]


def flow_for(module: Module, target: Target) -> GpuFlow:
    if is_for_gpu(module, target):
        return gpu_flow(module, target)
    if target.triple or target.cpu or target.features:
        resolve(module, target)  # they change nothing here, but a misspelling should show
    return GpuFlow(target.triple or module.triple, target.cpu)


def document(module: Module, target: Target) -> Json:
    on_gpu, flow = is_for_gpu(module, target), flow_for(module, target)
    described = [function_json(f, flow, on_gpu) for f in chosen_functions(module, target)]
    return {"triple": flow.triple, "cpu": flow.cpu, "functions": described}


def function_json(function: Function, flow: GpuFlow, on_gpu: bool) -> Json:
    graph = graph_of(function)
    divergence = flow.divergence.get(function.name)
    found = flow.unification.get(function.name)
    return {
        "name": function.name,
        "blocks": [
            {
                "name": block.name,
                "line": block.line,
                "successors": graph.successors(block.name),
                "divergent": divergence.has_branch(block.name) if divergence else None,
            }
            for block in function.blocks
        ],
        "loops": _loops(graph),
        "divergence": _divergence(divergence) if divergence else None,
        "exits_rewritten": found.rewritten if found else None if on_gpu else False,
        "unification": _unification(found) if found else None,
        "note": flow.notes.get(function.name),
    }


def _loops(graph: Graph) -> list[Json]:
    return [
        {
            "header": loop.header,
            "entries": loop.entries,
            "blocks": graph.in_order(loop.blocks),
            "depth": loop.depth,
            "endless": loop.endless,
        }
        for loop in graph.loops
    ]


def _subject(subject: Subject) -> Json:
    return {"branch" if subject.is_branch else "value": subject.name}


def _reason(reason: Reason) -> Json:
    cause = _subject(reason.cause) if reason.cause else None
    details = {"line": reason.line, "kind": reason.kind, "cause": cause, "message": reason.text}
    return _subject(reason.subject) | details


def _divergence(divergence: Divergence) -> list[Json]:
    subjects = [*map(Subject, divergence.values), *(Subject(b, True) for b in divergence.branches)]
    return [_reason(divergence.reason(subject)) for subject in subjects]


def _exit(exit_: Exit) -> Json:
    return {
        "block": exit_.block,
        "line": exit_.line or None,
        "kind": exit_.kind,
        "fate": exit_.fate,
        "divergent_branch": exit_.branch or None,
        "message": f"{exit_.what} {exit_.why}",
    }


def _side(function: Function) -> list[Json]:
    graph = graph_of(function)
    return [
        {"name": b.name, "successors": graph.successors(b.name), "text": "\n".join(block_text(b))}
        for b in function.blocks
    ]


def _unification(found: Unification) -> Json:
    exits = [_exit(exit_) for exit_ in found.exits]
    return {"exits": exits, "before": _side(found.before), "after": _side(found.after)}
