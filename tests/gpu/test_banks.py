"""The model of bank conflicts."""

import pytest

from irdebug.gpu import banks
from irdebug.gpu.shape import Shape
from irdebug.gpu.touches import Touch
from irdebug.ir.model import Instruction
from irdebug.ir.types import I32


@pytest.mark.parametrize(
    ("stride", "size", "flags", "ways"),
    [
        (4, 4, (), 1),
        (0, 4, (), 1),
        (0, 4, ("monotonic",), 32),
        (1, 1, (), 1),
        (8, 4, (), 2),
        (8, 8, (), 1),
        (16, 16, (), 1),
        (64, 4, (), 16),
        (128, 16, (), 8),
    ],
)
def test_the_bank_model(stride, size, flags, ways):
    load = Instruction("load", I32, flags=frozenset(flags))
    touches = [Touch(lane, lane, load, lane * stride, size, False) for lane in range(64)]
    [access] = banks.wave_accesses(Shape((1, 1, 1), (64, 1, 1), 1, 64), touches)
    assert access.ways == ways
