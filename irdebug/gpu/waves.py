"""Which lanes of a wave go next, when it is stepped as a whole."""

from collections.abc import Iterator
from functools import lru_cache

from irdebug.gpu.launch import Launch
from irdebug.ir import Function


def active_lanes(launch: Launch, item: int) -> list[int]:
    """Those of the item's wave that are furthest behind. The others wait for them to catch up."""
    group = launch.group
    places: dict[tuple[tuple[Function, int], ...], list[int]] = {}
    for lane in filter(group.can_run, launch.shape.wave_mates(item)):
        place = tuple([(frame.code.function, frame.pc) for frame in group.thread(lane).frames])
        places.setdefault(place, []).append(lane)
    if len(places) < 2:
        return next(iter(places.values()), [])
    return places[min(places, key=lambda place: [_progress(*level) for level in place])]


def _progress(function: Function, pc: int) -> tuple[int, int]:
    return _block_ranks(function)[function.instructions[pc].block], pc


@lru_cache(maxsize=64)
def _block_ranks(function: Function) -> dict[str, int]:
    """An order in which both arms come before their join, and a whole loop before its exit."""
    import networkx

    graph: networkx.DiGraph[str] = networkx.DiGraph({b.name: b.successors for b in function.blocks})
    distances = networkx.shortest_path_length(graph, function.blocks[0].name)
    position = {block.name: index for index, block in enumerate(function.blocks)}

    def ordered(blocks: set[str]) -> Iterator[str]:
        loops = networkx.condensation(networkx.DiGraph(graph.subgraph(blocks)))
        members = {node: loops.nodes[node]["members"] for node in loops}
        for node in networkx.lexicographical_topological_sort(
            loops, key=lambda node: min(map(position.__getitem__, members[node]))
        ):
            header = min(members[node], key=lambda block: (distances[block], position[block]))
            yield header
            if body := members[node] - {header}:
                yield from ordered(body)

    return {block: rank for rank, block in enumerate(ordered(set(distances)))}
