"""Happens-before, as vector clocks.

A thread's time goes up whenever it releases. Its clock has, for each thread, the latest time of
that thread's that it is known to follow. The rules for atomics and fences are those of C++
[intro.races] and [atomics.fences], which the LangRef's orderings refer to.
"""

from copy import copy
from typing import NamedTuple

from irdebug.interp.memory.objects import Access
from irdebug.interp.threads.shadow import WordTable, words

Clock = tuple[int, ...]  # by thread; it is 0 beyond its end
ACQUIRING = frozenset({"acquire", "acq_rel", "seq_cst"})
RELEASING = frozenset({"release", "acq_rel", "seq_cst"})


def joined(one: Clock, other: Clock) -> Clock:
    return (*map(max, one, other), *one[len(other) :], *other[len(one) :]) if other else one


class _Release(NamedTuple):
    """What an acquire of these bytes comes to follow."""

    start: int
    stop: int
    clock: Clock
    releasers: frozenset[int]


class Ordering:
    def __init__(self) -> None:
        self.clocks: dict[int, Clock] = {0: (1,)}
        self.releases = WordTable()
        self._fenced: dict[int, Clock] = {}  # each thread's clock at its last release fence
        self._unfenced: dict[int, Clock] = {}  # what its next acquire fence will acquire

    def copy(self) -> "Ordering":
        twin = copy(self)
        vars(twin).update({name: part.copy() for name, part in vars(self).items()})
        return twin

    def _tick(self, item: int) -> Clock:
        """Returns the clock from before."""
        clock = self.clocks[item]
        self.clocks[item] = (*clock[:item], clock[item] + 1, *clock[item + 1 :])
        return clock

    def order(self, earlier: int, later: int) -> None:
        given = self._tick(earlier)
        self.clocks[later] = joined(self.clocks.get(later) or (0,) * later + (1,), given)

    def follows_all(self, item: int) -> bool:
        """Whether it follows all that the others did. Each ticks as it ends, and when joined."""
        clock, others = self.clocks[item], self.clocks.items()
        return all(i < len(clock) and clock[i] >= other[i] - 1 for i, other in others)

    def read(self, item: int, place: Access, *, acquires: bool = True) -> None:
        """Other sizes count too: libstdc++ reads both counts of a shared_ptr at once."""
        target, start, size = place
        clocks = self.clocks if acquires else self._unfenced
        for word in words(start, size):
            for found in self.releases.page(target, word).get(word, ()):
                if found.start < start + size and start < found.stop:
                    clocks[item] = joined(clocks.get(item, ()), found.clock)

    def write(
        self, item: int, place: Access, *, releases: bool = True, overwrites: bool = False
    ) -> None:
        """A read-modify-write continues a release sequence; in C11, so does its own thread."""
        target, start, size = place
        given = self._tick(item) if releases else self._fenced.get(item, ())
        for word in words(start, size):
            page = self.releases.page(target, word)
            kept, clock, releasers = [], given, frozenset([item] if given else [])
            for found in page.get(word, ()):
                if (found.start, found.stop) != (start, start + size):
                    kept.append(found)
                elif not overwrites or item in found.releasers:
                    clock, releasers = joined(clock, found.clock), releasers | found.releasers
            page[word] = (*kept, _Release(start, start + size, clock, releasers))

    def fence(self, item: int, orderings: frozenset[str]) -> None:
        if orderings & ACQUIRING:
            self.clocks[item] = joined(self.clocks[item], self._unfenced.pop(item, ()))
        if orderings & RELEASING:
            self._fenced[item] = self._tick(item)
