"""Arranges a function's blocks for a language that has loops but no goto.

A block with one way in is written inside its predecessor. The others are heads: each has a
number, a jump sets `b` to it, and the heads of a loop have numbers in one unbroken range.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from irdebug.interp.fast.exits import Declined
from irdebug.ir import Block, Function

# Python allows 100 levels of indentation, and 20 of loops.
_DEEPEST_INLINED = 24
_DEEPEST_LOOP = 12

Graph = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class LoopNest:
    members: list["LoopNest | str"]  # the first is a head, and only it is jumped back to


def heads_of(members: Sequence[LoopNest | str]) -> Iterator[str]:
    for member in members:
        yield from heads_of(member.members) if isinstance(member, LoopNest) else [member]


def successors(block: Block) -> tuple[str, ...]:
    # Exceptions are not supported, so an invoke only ever takes its normal edge.
    return block.successors[:1] if block.instructions[-1].opcode == "invoke" else block.successors


def arrange(function: Function) -> list[LoopNest | str]:
    """The heads, in the order to write them."""
    graph = {block.name: successors(block) for block in function.blocks}
    order = _reverse_postorder(graph, [function.blocks[0].name])
    owners = _owners(function, graph, order)
    between: dict[str, list[str]] = {name: [] for name in order if owners[name] == name}
    for name in order:
        between[owners[name]] += [target for target in graph[name] if target in between]
    return _nest(between, list(between), 0)


def _owners(function: Function, graph: Graph, order: list[str]) -> dict[str, str]:
    """The head that each block is written under."""
    ways_in = Counter(target for name in order for target in graph[name])
    owners, depths = {order[0]: order[0]}, {order[0]: 0}
    for name in order:
        if name not in owners:
            owners[name], depths[name] = name, 0
        targets = graph[name]
        depth = depths[name] + (len(targets) - 1).bit_length()
        is_switch = function.block_named[name].instructions[-1].opcode == "switch"
        # A switch's default is never inlined: the search for a case ends there in many places.
        for target in targets[1:] if is_switch else targets:
            if ways_in[target] == 1 and depth <= _DEEPEST_INLINED:
                owners[target], depths[target] = owners[name], depth
    return owners


def _reverse_postorder(graph: Graph, roots: Sequence[str]) -> list[str]:
    order, seen = [], set()
    path = [("", iter(roots))]
    while path:
        name, targets = path[-1]
        following = next((t for t in targets if t in graph and t not in seen), None)
        if following is None:
            order.append(name)
            path.pop()
        else:
            seen.add(following)
            path.append((following, iter(graph[following])))
    return order[-2::-1]


def _components(graph: Graph, names: list[str]) -> Iterator[list[str]]:
    """Those that are strongly connected, sources first. Importing networkx would cost 0.2 s."""
    within = {name: graph[name] for name in names}
    remaining: dict[str, list[str]] = {name: [] for name in names}
    for name in names:
        for target in graph[name]:
            remaining.get(target, []).append(name)
    position = {name: index for index, name in enumerate(names)}
    for name in _reverse_postorder(within, names):
        if component := _reverse_postorder(remaining, [name]):
            for member in component:
                del remaining[member]
            yield sorted(component, key=position.__getitem__)


def _nest(graph: Graph, names: list[str], depth: int) -> list[LoopNest | str]:
    if depth > _DEEPEST_LOOP:
        raise Declined
    return [
        LoopNest([first, *_nest(graph, rest, depth + 1)])
        if rest or first in graph[first]
        else first
        for first, *rest in _components(graph, names)
    ]
