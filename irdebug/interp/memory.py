"""All objects of a run: their addresses, their lifetimes, and undoing changes to them."""

from bisect import bisect_right, insort
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from irdebug.interp.objects import FREED, MemoryObject, Moment
from irdebug.interp.stops import LimitReached

_base = attrgetter("base")
_NO_BYTES = bytearray()
_NO_ENTRIES: dict[int, Any] = {}
_SAVED_OBJECT_BYTES = 1000
_LISTED_OBJECT_BYTES = 50


def least_aligned(lowest: int, alignment: int) -> int:
    """The first address with this alignment and no better, so that luck hides no fault."""
    return lowest + (alignment - lowest) % (2 * alignment)


@dataclass
class MemoryMark:
    """The memory at a checkpoint: its counters, and each object as it was before it changed."""

    counters: tuple[int, int, int]
    listed: dict[int, MemoryObject]
    exposed: list[MemoryObject]
    undo: dict[MemoryObject, tuple[Any, ...]] = field(default_factory=dict)
    saved_bytes: int = 0  # about what it all takes; tells history how dear checkpoints are

    def keep(self, changed: MemoryObject, saved: tuple[Any, ...]) -> None:
        self.undo[changed] = saved
        self.saved_bytes += len(saved[0]) + len(saved[1] or b"") + _SAVED_OBJECT_BYTES

    def absorb(self, later: "MemoryMark") -> None:
        """Take over the changes of the following mark, which is being dropped."""
        next_id = self.counters[0]
        for changed, saved in later.undo.items():
            if changed.id < next_id and changed not in self.undo:
                self.keep(changed, saved)


class Memory:
    def __init__(self, pointer_bits: int, limit: int) -> None:
        self.limit = limit
        # Stacks grow upwards from `stack_base`; all else lies below, and is never reused.
        self.stack_base = 0x7FFC_0000_0100 if pointer_bits > 47 else 3 << pointer_bits - 2
        self.stack_end = 1 << min(pointer_bits, 47)
        self.next_id = 0
        self.next_address = 0x10000 if pointer_bits > 24 else 0x10
        self.used = 0
        self.listed: dict[int, MemoryObject] = {}  # live objects that no frame owns, by id
        self.exposed: list[MemoryObject] = []  # by address
        self.epoch = 0
        self._newest: MemoryMark | None = None

    def allocate(self, kind: str, name: str, size: int, alignment: int) -> MemoryObject:
        """A zeroed object outside the stack."""
        base = least_aligned(self.next_address, alignment)
        self._check_room(name, size, base, self.stack_base)
        self.next_address = base + size + 1  # the gap keeps one-past-the-end out of the next
        created = self.create(kind, name, base, size)
        if kind not in ("function", "block"):
            self.listed[created.id] = created
        return created

    def allocate_on_stack(self, name: str, size: int, alignment: int, top: int) -> MemoryObject:
        base = least_aligned(top, alignment)
        self._check_room(name, size, base, self.stack_end)
        return self.create("stack", name, base, size)

    def _check_room(self, name: str, size: int, base: int, end: int) -> None:
        if self.limit and self.used + size > self.limit:
            needs = f"{name} needs {size:,} bytes, with {self.used:,} in use"
            raise LimitReached("max-mem", f"{needs}; the limit is {self.limit:,} (--max-mem)")
        if base + size >= end:
            raise LimitReached("max-mem", f"{name} ({size:,} bytes) does not fit the address space")

    def create(self, kind: str, name: str, base: int, size: int) -> MemoryObject:
        created = MemoryObject(self.next_id, kind, name, base, size)
        created.epoch = self.epoch
        self.next_id += 1
        self.used += size
        return created

    def free(self, freed: MemoryObject, moment: Moment) -> None:
        freed.fields = None
        self.touch(freed)
        freed.state, freed.ended = FREED, moment
        freed.data, freed.marks = _NO_BYTES, None
        freed.pointers = freed.taints = _NO_ENTRIES
        self.used -= freed.size
        self.listed.pop(freed.id, None)
        if freed.exposed:
            self.exposed.remove(freed)

    def expose(self, target: MemoryObject) -> None:
        if not target.exposed and target.id >= 0 and target.state != FREED:
            self.touch(target)
            target.exposed = True
            insort(self.exposed, target, key=_base)

    def exposed_at(self, address: int, bits: int) -> MemoryObject | None:
        """The exposed object that holds the address or ends at it."""
        index = bisect_right(self.exposed, address, key=_base) - 1
        if index >= 0 and address <= self.exposed[index].base + self.exposed[index].size:
            return self.exposed[index]
        # A narrow address space sees only the low bits of each base.
        narrow = (o for o in self.exposed if o.base >> bits)
        return next((o for o in narrow if 0 <= address - o.base % (1 << bits) <= o.size), None)

    # History

    def touch(self, target: MemoryObject) -> None:
        """Call before any change to an object."""
        target.writable = None
        if target.fields:
            target.fields = [None] * target.size
        if target.epoch != self.epoch and self._newest:
            target.epoch = self.epoch
            self._newest.keep(target, target.save())

    def mark(self) -> MemoryMark:
        counters = (self.next_id, self.next_address, self.used)
        mark = MemoryMark(counters, self.listed.copy(), self.exposed.copy())
        self._record_into(mark)
        return mark

    def rewind(self, mark: MemoryMark) -> None:
        """Go back to the newest mark. To reach an older one, rewind to each between."""
        for changed, saved in mark.undo.items():
            changed.restore(saved)
        mark.undo.clear()
        self.next_id, self.next_address, self.used = mark.counters
        self.listed, self.exposed = mark.listed.copy(), mark.exposed.copy()
        self._record_into(mark)

    def _record_into(self, mark: MemoryMark) -> None:
        self.epoch += 1
        self._newest = mark
        mark.saved_bytes = _LISTED_OBJECT_BYTES * len(mark.listed)
