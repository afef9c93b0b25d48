"""Data races: two work-items touch the same byte, one writes, and nothing orders the two.

Every access is compared with all that no barrier separates it from, so the verdict does not
depend on which of the two happened to run first.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from irdebug.gpu import lds
from irdebug.gpu.group import GLOBAL_FENCE, LOCAL_FENCE
from irdebug.gpu.handoffs import Handoffs
from irdebug.gpu.touches import Touch, is_atomic
from irdebug.interp.objects import MemoryObject, Moment
from irdebug.interp.reports import line_words
from irdebug.interp.stops import Report
from irdebug.interp.wording import cell_name

if TYPE_CHECKING:
    from irdebug.gpu.launch import Launch

KIND = "data-race"
Table = dict[int, tuple[Touch, ...]]  # by the number of a four-byte word


class Shadow(NamedTuple):
    reads: Table
    writes: Table

    def copy(self) -> "Shadow":
        return Shadow(self.reads.copy(), self.writes.copy())


class _Overwrite(NamedTuple):
    """Two unordered writes. They are a race unless the second changes nothing."""

    target: MemoryObject
    span: slice
    before: bytearray
    lines: tuple[int, int]
    report: Report


def _words(touch: Touch) -> range:
    return range(touch.address >> 2, touch.address + touch.size + 3 >> 2)


def _file(table: Table, word: int, touch: Touch) -> None:
    """Two work-items for each instruction are enough: one of them differs from any third."""
    item, _, instruction, address, size, _ = touch
    known, alike = table.get(word, ()), False
    for other in known:
        if other.instruction is instruction and other.address == address and other.size >= size:
            if alike or other.item == item:
                return
            alike = True
    table[word] = (*known, touch)


class RaceChecker:
    def __init__(self, launch: "Launch") -> None:
        self._launch = launch
        self.handoffs = Handoffs()
        # Since the last barrier that fenced each kind of memory.
        self.local, self._global = Shadow({}, {}), Shadow({}, {})
        # Reads of LDS while `local` has no write. A barrier usually comes before any does.
        self.unfiled: list[Touch] = []
        # This group's global accesses before that, as a linked list that snapshots share.
        self._retired: tuple[Shadow, Any] | None = None
        # Those of earlier groups. It only grows, so `_journal` is enough to take it back.
        self._earlier = Shadow({}, {})
        self._journal: list[tuple[Table, int]] = []
        self.overwrites: list[_Overwrite] = []

    def check(self, touch: Touch, target: MemoryObject, local: bool) -> None:
        if self.overwrites:
            self.judge_overwrites()
        if local and self.unfiled:
            self.file_reads()
        write = touch.write
        reads, writes = self.local if local else self._global
        for word in _words(touch):
            if write or word in writes or (not local and word in self._earlier.writes):
                self._compare(touch, target, word, local)
            _file(writes if write else reads, word, touch)

    def file_reads(self, at_least: int = 1) -> None:
        if len(self.unfiled) >= at_least:
            for touch in self.unfiled:
                for word in _words(touch):
                    _file(self.local.reads, word, touch)
            self.unfiled = []

    def _compare(self, touch: Touch, target: MemoryObject, word: int, local: bool) -> None:
        for other in self._rivals(touch, word, local):
            if other.item == touch.item or other.end <= touch.address or touch.end <= other.address:
                continue
            if is_atomic(touch.instruction) and is_atomic(other.instruction):
                continue
            first, second = sorted((touch.instruction.line, other.instruction.line))
            reported = (KIND, (first, second)) in self._launch.findings
            if not (reported or self.handoffs.orders(other, touch.item)):
                self._found(touch, other, target, (first, second))

    def _rivals(self, touch: Touch, word: int, local: bool) -> Iterator[Touch]:
        for reads, writes in (self.local,) if local else (self._global, self._earlier):
            yield from writes.get(word, ())
            if touch.write:
                yield from reads.get(word, ())

    def _found(
        self, touch: Touch, other: Touch, target: MemoryObject, lines: tuple[int, int]
    ) -> None:
        launch = self._launch
        start, stop = max(touch.address, other.address), min(touch.end, other.end)
        span = slice(start - target.base, stop - target.base)
        cell = cell_name(launch.layout, target, span.start)
        label, other_label = launch.shape.label(touch.item), launch.shape.label(other.item)
        here, there = (line_words(launch.module, t.instruction) for t in (touch, other))
        message = (
            f"data race on {cell}: {label} {touch.verb} it at {here} and "
            f"{other_label} {other.verb} it at {there}, "
            f"{self._what_is_missing(other, target)}"
        )
        note = (f"{other_label} {other.verb} it here", Moment(other.step, other.instruction))
        report = launch.report(KIND, message, notes=(note,))
        plain = not (is_atomic(touch.instruction) or is_atomic(other.instruction))
        if touch.write and other.write and plain:
            self.overwrites.append(_Overwrite(target, span, target.data[span], lines, report))
        else:
            launch.add_report(report, lines)

    def _what_is_missing(self, other: Touch, target: MemoryObject) -> str:
        group = self._launch.group
        if other.item not in group.items:
            return "and no barrier orders two work-groups"
        if other.step > group.phase_started:
            return "with no barrier between"
        flag = "CLK_LOCAL_MEM_FENCE" if target.kind == lds.KIND else "CLK_GLOBAL_MEM_FENCE"
        return f"and the barrier between them lacks {flag}"

    def judge_overwrites(self) -> None:
        """Call after the write has been made, and before the next."""
        for target, span, before, lines, report in self.overwrites:
            if target.data[span] != before:
                self._launch.add_report(report, lines)
        self.overwrites.clear()

    def barrier(self, fences: int) -> None:
        self.handoffs.barrier(self._launch.group)
        if fences & LOCAL_FENCE:
            self.local, self.unfiled = Shadow({}, {}), []
        if fences & GLOBAL_FENCE and any(self._global):
            self._retired, self._global = (self._global, self._retired), Shadow({}, {})

    def end_group(self) -> None:
        self.barrier(LOCAL_FENCE | GLOBAL_FENCE)
        self.handoffs.end_group()
        while self._retired:
            shadow, self._retired = self._retired
            for table, earlier in zip(shadow, self._earlier, strict=True):
                self._merge(table, earlier)

    def _merge(self, table: Table, earlier: Table) -> None:
        for word, touches in table.items():
            for touch in touches:
                known = earlier.get(word, ())
                if not (known and any(other[2:] == touch[2:] for other in known)):
                    earlier[word] = (*known, touch)
                    self._journal.append((earlier, word))

    def save(self) -> tuple[Any, ...]:
        copied = (self.local.copy(), self._global.copy(), self.handoffs.copy(), self.unfiled[:])
        return (copied, self._retired, len(self._journal))

    def load(self, saved: tuple[Any, ...]) -> None:
        copied, self._retired, length = saved
        self.local, self._global, self.handoffs, self.unfiled = (part.copy() for part in copied)
        self.overwrites.clear()
        while len(self._journal) > length:
            table, word = self._journal.pop()
            table[word] = table[word][:-1]
