"""Numbers as a user types them."""

from irdebug.errors import InputError
from irdebug.interp.values import floats, ones
from irdebug.ir import FloatType, IntType
from irdebug.options import parse_number


def number_bits(type_: IntType | FloatType, text: str) -> int:
    """The bits of a number of the type. An integer may be signed or unsigned."""
    if isinstance(type_, FloatType):
        return _float_bits(type_, text)
    number = parse_number(text)
    if not -(1 << type_.bits - 1) <= number <= ones(type_.bits):
        raise InputError(f"{text} does not fit {type_}.")
    return number & ones(type_.bits)


def _float_bits(type_: FloatType, text: str) -> int:
    if type_.name == "ppc_fp128":
        raise InputError(f"numbers of type {type_} are not supported.")
    try:
        return floats.to_bits(type_, floats.exact(type_).parse(text))
    except ValueError:
        raise InputError(f"'{text}' is not a floating-point number.") from None
