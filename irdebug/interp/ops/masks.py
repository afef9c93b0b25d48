"""Which bits of an integer result could differ if the drawn bits of its operands did.

Each rule takes the operands' values and their masks of drawn bits. It may say too many bits,
never too few. -1 is all of them.
"""

from collections.abc import Callable, Sequence

from irdebug.interp.values import Value

MaskRule = Callable[[Sequence[Value], Sequence[int]], int]


def unchanged(values: Sequence[Value], drawn: Sequence[int]) -> int:
    return drawn[0]


def of_and(values: Sequence[int], drawn: Sequence[int]) -> int:
    (a, b), (in_a, in_b) = values, drawn
    return in_a & in_b | in_a & b | in_b & a


def of_or(values: Sequence[int], drawn: Sequence[int]) -> int:
    return of_and([~value for value in values], drawn)


def of_xor(values: Sequence[int], drawn: Sequence[int]) -> int:
    return drawn[0] | drawn[1]


def _of_add(values: Sequence[int], drawn: Sequence[int]) -> int:
    (a, b), (in_a, in_b) = values, drawn
    least, most = (a & ~in_a) + (b & ~in_b), (a | in_a) + (b | in_b)
    return least ^ most | in_a | in_b


def _of_sub(values: Sequence[int], drawn: Sequence[int]) -> int:
    (a, b), (in_a, in_b) = values, drawn
    least, most = (a & ~in_a) - (b | in_b), (a | in_a) - (b & ~in_b)
    return least ^ most | in_a | in_b


def _of_mul(values: Sequence[int], drawn: Sequence[int]) -> int:
    if all(drawn):
        either = drawn[0] | drawn[1]
        return either | -either
    factor, mask = (values[1], drawn[0]) if drawn[0] else (values[0], drawn[1])
    lowest = factor & -factor
    shifted = mask * lowest
    return shifted if factor == lowest else shifted | -shifted


def _of_udiv(values: Sequence[int], drawn: Sequence[int]) -> int:
    (a, b), (in_a, in_b) = values, drawn
    if in_b:
        return -1
    if b.bit_count() == 1:
        return in_a // b
    return (1 << ((a & ~in_a) // b ^ (a | in_a) // b).bit_length()) - 1


def _of_urem(values: Sequence[int], drawn: Sequence[int]) -> int:
    if drawn[1]:
        return -1
    reach = (1 << (values[1] - 1).bit_length()) - 1
    return drawn[0] & reach if values[1].bit_count() == 1 else reach


ARITHMETIC: dict[str, MaskRule] = {"add": _of_add, "sub": _of_sub, "mul": _of_mul}
UNSIGNED_DIVISION: dict[str, MaskRule] = {"udiv": _of_udiv, "urem": _of_urem}


def of_shift(move: Callable[[int, int], int]) -> MaskRule:
    return lambda values, drawn: -1 if drawn[1] else move(drawn[0], values[1])


def of_comparison(predicate: str, holds: Callable[[int, int], bool], flip: int) -> MaskRule:
    def equality(values: Sequence[int], drawn: Sequence[int]) -> int:
        return int(not (values[0] ^ values[1]) & ~(drawn[0] | drawn[1]))

    def order(values: Sequence[int], drawn: Sequence[int]) -> int:
        (a, b), (in_a, in_b) = (value ^ flip for value in values), drawn
        return int(holds(a & ~in_a, b | in_b) != holds(a | in_a, b & ~in_b))

    return equality if predicate in ("eq", "ne") else order
