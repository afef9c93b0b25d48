"""One allocation: its bytes, and the state of each."""

from typing import TYPE_CHECKING, Any, NamedTuple

from irdebug.interp.origins import Origin
from irdebug.ir.model import Instruction
from irdebug.ir.types import Type

if TYPE_CHECKING:
    from irdebug.interp.values import Pointer

# The mark of a byte.
PLAIN = 0
UNWRITTEN = 1  # drawn afresh at each load
TAINTED = 2  # has drawn or poison bits, which `MemoryObject.taints` tells
UNDRAWN = 3  # an undef initializer: drawn at the first load, and kept
POINTER_HEAD = 4  # the first byte of `MemoryObject.pointers[offset]`
POINTER_TAIL = 5
ALL_UNWRITTEN = bytes([UNWRITTEN])  # to be repeated

# Heap objects up to this size have `fields`, if an offset in them tells an address's alignment.
FIELDS_SIZE, FIELDS_ALIGNMENT = 128, 16

# The state of an object.
LIVE = 0
DORMANT = 1  # an alloca outside its lifetime markers
FREED = 2

quickly = tuple.__new__  # makes a NamedTuple at a third of the cost of its own constructor


class Moment(NamedTuple):
    step: int
    instruction: Instruction | None


_AT_START = Moment(0, None)


class ByteTaint(NamedTuple):
    drawn: int
    poison: int
    origin: Origin | None
    loose: bool


class MemoryObject:
    """Change one only after `Memory.touch`, which lets history undo the change."""

    __slots__ = (
        "allocated",
        "base",
        "constant",
        "data",
        "ended",
        "epoch",
        "exposed",
        "fields",
        "id",
        "kind",
        "marks",
        "name",
        "pointers",
        "size",
        "state",
        "taints",
        "type",
        "unwritten_by",
        "writable",
    )

    def __init__(self, id_: int, kind: str, name: str, base: int, size: int) -> None:
        self.id = id_  # the same in every replay
        self.kind = kind  # "stack", "global", "argument", "function", "block", or an allocator
        self.name = name
        self.base = base
        self.size = size
        self.type: Type | None = None  # that it was declared with
        self.constant = False
        self.allocated = _AT_START
        self.epoch = 0
        # The fast tier's own: that it may write here, and ready values (see fast/fields.py).
        self.writable: object = None
        self.fields: list[object] | None = None

        self.data = bytearray(size)
        self.marks: bytearray | None = None  # None while every byte is PLAIN
        # Entries of these two count only while the marks agree, so none is ever removed.
        self.pointers: dict[int, Pointer] = {}
        self.taints: dict[int, ByteTaint] = {}
        self.unwritten_by: tuple[tuple[range, Origin], ...] = ()  # recent copies of such bytes
        self.state = LIVE
        self.ended: Moment | None = None
        self.exposed = False  # its address became an integer, so an integer may point at it

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}, {self.size} bytes>"

    def ensure_marks(self) -> bytearray:
        if self.marks is None:
            self.marks = bytearray(self.size)
        return self.marks

    def drop_plain_marks(self) -> None:
        if self.marks and UNWRITTEN not in self.marks and self.marks == bytes(self.size):
            self.marks = None

    def forget_contents(self) -> None:
        self.marks = bytearray(ALL_UNWRITTEN) * self.size
        self.pointers, self.taints, self.unwritten_by = {}, {}, ()

    def save(self) -> tuple[Any, ...]:
        marks = None if self.marks is None else self.marks.copy()
        contents = (self.data.copy(), marks, self.pointers.copy(), self.taints.copy())
        return (*contents, self.unwritten_by, self.state, self.ended, self.exposed)

    def restore(self, saved: tuple[Any, ...]) -> None:
        """Take over what `save` returned, which must not be used again."""
        self.data, self.marks, self.pointers, self.taints = saved[:4]
        self.unwritten_by, self.state, self.ended, self.exposed = saved[4:]
        self.fields = self.fields and [None] * self.size


NOWHERE = MemoryObject(-1, "none", "null", 0, 0)  # what null and its offsets are based on
WILDCARD = MemoryObject(-2, "none", "an integer", 0, 0)  # stands for any exposed object
