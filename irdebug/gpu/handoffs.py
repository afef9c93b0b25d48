"""The order that release and acquire put between work-items, as with a lock or a ready flag."""

from copy import copy
from dataclasses import dataclass

from irdebug.gpu.group import Group
from irdebug.gpu.touches import Touch, acquires, releases


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Past:
    """Accesses that are known to have happened. Joining two is cheap; asking walks the graph."""

    step: int  # nothing in it is later
    parents: tuple["Past", ...]
    items: range = range(0)  # it holds all that these work-items did up to `step`

    def holds(self, touch: Touch) -> bool:
        seen, pending = set(), [self]
        while pending:
            past = pending.pop()
            if past.step >= touch.step and past not in seen:
                if touch.item in past.items:
                    return True
                seen.add(past)
                pending += past.parents
        return False


def _joined(*pasts: Past | None) -> Past | None:
    present = tuple(dict.fromkeys(filter(None, pasts)))
    if len(present) > 1:
        return Past(max(past.step for past in present), present)
    return present[0] if present else None


class Handoffs:
    def __init__(self) -> None:
        self._published: dict[int, Past] = {}  # by the address of an atomic
        # The rest is by work-item, for the running group.
        self._acquired: dict[int, Past] = {}
        self._glimpsed: dict[int, Past] = {}  # through relaxed reads: an acquire fence takes it
        self._fenced: dict[int, Past] = {}  # by a release fence: relaxed writes publish it

    def copy(self) -> "Handoffs":
        twin = copy(self)
        vars(twin).update({name: table.copy() for name, table in vars(self).items()})
        return twin

    def orders(self, earlier: Touch, item: int) -> bool:
        return item in self._acquired and self._acquired[item].holds(earlier)

    def atomic(self, touch: Touch, group: Group) -> None:
        item, flags = touch.item, touch.instruction.flags
        if touch.instruction.opcode != "store":
            seen = self._acquired if acquires(flags) else self._glimpsed
            _add(seen, item, self._published.get(touch.address))
        if touch.write and releases(flags):
            _add(self._published, touch.address, self._past_of(item, touch.step, group))
        elif touch.write:
            _add(self._published, touch.address, self._fenced.get(item))

    def fence(self, flags: frozenset[str], item: int, step: int, group: Group) -> None:
        if acquires(flags):
            _add(self._acquired, item, self._glimpsed.pop(item, None))
        if releases(flags):
            self._fenced[item] = self._past_of(item, step, group)

    def _past_of(self, item: int, step: int, group: Group) -> Past:
        before_barrier = Past(group.phase_started, (), group.items)
        parents = tuple(filter(None, (before_barrier, self._acquired.get(item))))
        return Past(step, parents, range(item, item + 1))

    def barrier(self, group: Group) -> None:
        """A barrier is a fence too, and what one has acquired then holds for all."""
        if shared := _joined(*self._acquired.values(), *self._glimpsed.values()):
            self._acquired, self._glimpsed = dict.fromkeys(group.items, shared), {}

    def end_group(self) -> None:
        self._acquired, self._glimpsed, self._fenced = {}, {}, {}


def _add(table: dict[int, Past], key: int, past: Past | None) -> None:
    if past and (joined := _joined(table.get(key), past)):
        table[key] = joined
