"""Bank conflicts of LDS accesses, under a model that is stated and not measured."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from irdebug.gpu.shape import Shape
from irdebug.gpu.touches import Touch, is_atomic
from irdebug.ir import Instruction

BANKS, BANK_BYTES = 32, 4
_WIDEST = 16  # bytes that one lane moves at once
MODEL = (
    f"Model, not checked on hardware: {BANKS} banks of {BANK_BYTES} bytes. A wave is served 32 "
    "lanes at a time (16 for 8-byte accesses, 8 for wider ones). Lanes that share a word do not "
    "conflict, unless the access is atomic."
)


@dataclass(frozen=True)
class WaveAccess:
    """One execution of an instruction by the lanes of a wave that have got that far."""

    shape: Shape
    touches: Sequence[Touch]

    @property
    def instruction(self) -> Instruction:
        return self.touches[0].instruction

    @cached_property
    def loads(self) -> list[int]:
        """For each bank, the turns that it needs for the worst set of lanes served together."""
        size = min(self.touches[0].size, _WIDEST)
        together = 32 if size <= 4 else 16 if size <= 8 else 8
        wanted = [
            (self.shape.lane(touch.item) // together, word)
            for touch in self.touches
            for word in range(touch.address >> 2, touch.address + size + 3 >> 2)
        ]
        distinct = wanted if is_atomic(self.instruction) else dict.fromkeys(wanted)
        turns = Counter((batch, word % BANKS) for batch, word in distinct)
        (worst, _), _ = turns.most_common(1)[0]
        return [turns[worst, bank] for bank in range(BANKS)]

    @property
    def ways(self) -> int:
        """1 is no conflict."""
        return max(self.loads)


def wave_accesses(shape: Shape, phase: Iterable[Touch]) -> list[WaveAccess]:
    """Lanes are taken to be in step: the nth execution by one goes with the nth by another."""
    counts: dict[tuple[int, Instruction, bool], int] = defaultdict(int)
    together: dict[tuple[int, Instruction, bool, int], list[Touch]] = defaultdict(list)
    for touch in phase:
        item, _, instruction, _, _, write = touch
        counts[item, instruction, write] = nth = counts[item, instruction, write] + 1
        together[shape.wave(item), instruction, write, nth].append(touch)
    return [WaveAccess(shape, touches) for touches in together.values()]


def wave_access_of(shape: Shape, phase: Iterable[Touch], touch: Touch) -> WaveAccess | None:
    """The one that a touch is part of."""
    mates, instruction = shape.wave_mates(touch.item), touch.instruction
    alike = (other for other in phase if other.instruction is instruction and other.item in mates)
    return next((a for a in wave_accesses(shape, alike) if touch in a.touches), None)


def worst_by_instruction(accesses: Iterable[WaveAccess]) -> list[WaveAccess]:
    """In the order of the text."""
    worst: dict[Instruction, WaveAccess] = {}
    for access in accesses:
        known = worst.setdefault(access.instruction, access)
        if (access.ways, len(access.touches)) > (known.ways, len(known.touches)):
            worst[access.instruction] = access
    return sorted(worst.values(), key=lambda access: access.instruction.line)
