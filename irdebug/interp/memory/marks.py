"""What is known of each stored byte besides its bits."""

from typing import NamedTuple

from irdebug.interp.origins import Origin

PLAIN = 0
UNWRITTEN = 1  # drawn afresh at each load
TAINTED = 2  # has drawn or poison bits, which the object's ByteTaint for it tells
UNDRAWN = 3  # an undef initializer: drawn at the first load, and kept
POINTER_HEAD = 4  # the first byte of a stored pointer
POINTER_TAIL = 5


class ByteTaint(NamedTuple):
    drawn: int
    poison: int
    origin: Origin | None
    loose: bool


def pointer_marks(size: int) -> bytes:
    return bytes([POINTER_HEAD] + [POINTER_TAIL] * (size - 1))
