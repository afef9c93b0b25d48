"""Arguments to try, written as for --arg: boundary values, then random ones, then poison."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, product
from random import Random

from irdebug.errors import InputError
from irdebug.interp.values import floats, ones, signed
from irdebug.interp.values.shapes import member_types
from irdebug.interp.values.wording import show_float
from irdebug.ir import Function, Parameter
from irdebug.ir import operands as op
from irdebug.ir import types as ty

Case = tuple[str, ...]

_FLOATS = (0.0, 1.0, -1.0, -0.0, 0.5, math.inf, -math.inf, math.nan)
_BUFFER_LENGTHS = (4, 4, 16, 64)
_MOST_MEMBERS = 256


def generate(functions: Sequence[Function], count: int, seed: int) -> list[Case]:
    """At most `count` distinct cases. Where all inputs fit in that, all are there."""
    parameters = functions[0].parameters
    values = _Values(functions, Random(seed))
    basic = product(*map(values.boundaries, parameters))
    mixed = (tuple(map(values.argument, parameters)) for _ in range(count * 2))
    if covers_all(functions[0], count):
        mixed = (case for case in product(*(_every(p.type) for p in parameters)))
    clean = list(dict.fromkeys(chain(islice(basic, max(count // 3, 1)), mixed)))
    poisoned = list(islice(_with_poison(parameters, clean), count // 10))
    return clean[: count - len(poisoned)] + poisoned


def covers_all(function: Function, count: int) -> bool:
    types = [parameter.type for parameter in function.parameters]
    widths = [type_.bits for type_ in types if isinstance(type_, ty.IntType)]
    return len(widths) == len(types) and 1 << sum(widths) <= count - count // 10


def _every(type_: ty.Type) -> list[str]:
    assert isinstance(type_, ty.IntType)
    return [_integer(bits, type_.bits) for bits in range(1 << type_.bits)]


def _with_poison(parameters: Sequence[Parameter], clean: list[Case]) -> Iterator[Case]:
    seen = set()
    for case in clean:
        for index, parameter in enumerate(parameters):
            poisoned = (*case[:index], "poison", *case[index + 1 :])
            if "noundef" not in parameter.attributes and poisoned not in seen:
                seen.add(poisoned)
                yield poisoned


def _integer(bits: int, width: int) -> str:
    bits &= ones(width)
    if width == 1:
        return "true" if bits else "false"
    return str(signed(bits, width)) if width <= 128 else hex(bits)


def _limits(width: int) -> list[int]:
    return [0, 1, -1, 2, 1 << width - 1, ones(width - 1)]


class _Values:
    def __init__(self, functions: Sequence[Function], random: Random) -> None:
        self._random, self._layout = random, functions[0].module.layout
        instructions = [i for function in functions for i in function.instructions]
        operands = (operand for i in instructions for operand in i.operands)
        # A function's own constants are where its behaviour turns.
        self._constants = sorted(
            {o.value for o in operands if isinstance(o, op.Bits) and isinstance(o.type, ty.IntType)}
        )
        indexed = [i.element_type for i in instructions if i.opcode == "getelementptr"]
        accessed = [i.type for i in instructions if i.opcode == "load"]
        accessed += [i.operands[0].type for i in instructions if i.opcode == "store"]
        # Optimised code indexes by bytes, whatever it loads.
        guesses = [t for t in indexed if t and t != ty.I8] * 4 + accessed
        numbers = (t.scalar for t in guesses if isinstance(t.scalar, ty.IntType | ty.FloatType))
        self._element = next(iter(Counter(numbers).most_common(1)), (ty.I32,))[0]

    def boundaries(self, parameter: Parameter) -> list[str]:
        type_ = parameter.type
        if isinstance(type_, ty.IntType):
            return list(dict.fromkeys(_integer(n, type_.bits) for n in _limits(type_.bits)))
        if isinstance(type_, ty.FloatType):
            return [repr(number) for number in _FLOATS]
        if isinstance(type_, ty.PointerType):
            return [f"{self._element}:1,2,3,0" if self._element != ty.I1 else "i8:1,0,1,0", "null"]
        return ["zeroinitializer"]

    def argument(self, parameter: Parameter) -> str:
        if not isinstance(parameter.type, ty.PointerType):
            return self._value(parameter.type, in_constant=False)
        length = self._random.choice(_BUFFER_LENGTHS)
        cells = [self._value(self._element, in_constant=False) for _ in range(length)]
        if self._element == ty.I8:
            cells[-1] = "0"  # it may be a string
        return f"{self._element}:{','.join(cells)}"

    def _value(self, type_: ty.Type, in_constant: bool) -> str:
        if isinstance(type_, ty.IntType):
            return _integer(self._bits(type_.bits), type_.bits)
        if isinstance(type_, ty.FloatType):
            return self._float(type_, in_constant)
        if isinstance(type_, ty.PointerType):
            return "null"
        members = member_types(self._layout, type_)
        if members is None or len(members) > _MOST_MEMBERS:
            raise InputError(f"Values of the type {type_} cannot be generated. Give --arg.")
        if isinstance(type_, ty.VectorType) and type_.scalable:
            return f"splat ({type_.element} {self._value(type_.element, True)})"
        listed = ", ".join(f"{member} {self._value(member, True)}" for member in members)
        if isinstance(type_, ty.StructType):
            return f"<{{{listed}}}>" if type_.packed else f"{{{listed}}}"
        return f"[{listed}]" if isinstance(type_, ty.ArrayType) else f"<{listed}>"

    def _bits(self, width: int) -> int:
        random = self._random
        nearby = random.choice((-1, 0, 0, 1))
        match random.randrange(8):
            case 0:
                return random.choice(_limits(width)) + nearby
            case 1 | 2 if self._constants:
                return random.choice(self._constants) * random.choice((1, 1, 1, -1)) + nearby
            case 3:
                return (1 << random.randrange(width)) + nearby
            case 4:
                return random.randrange(-8, 8)
            case 5:
                return random.randrange(_BUFFER_LENGTHS[-1] + 1)  # it may be a length
        return random.getrandbits(width)

    def _float(self, type_: ty.FloatType, in_constant: bool) -> str:
        random = self._random
        if floats.is_wide(type_):
            return "zeroinitializer" if in_constant else str(random.randrange(-99, 99) / 8)
        special, half = random.choice(_FLOATS), random.randrange(-16, 16) / 2
        anything = floats.from_bits(type_, random.getrandbits(type_.bits))
        # From 1 up, with a full fraction: sums of these are rounded.
        above_one = floats.to_bits(type_, 1.0) + random.getrandbits(type_.bits * 3 // 4)
        number = random.choice((special, half, anything, floats.from_bits(type_, above_one)))
        if in_constant:
            return f"0x{floats.to_bits(ty.DOUBLE, math.nan if number != number else number):016X}"
        return show_float(type_, number)
