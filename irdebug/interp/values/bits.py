"""Scalars and vectors as strings of bits, for `bitcast` and for memory."""

from collections.abc import Iterator
from typing import NamedTuple

from irdebug.interp.memory.objects import NOWHERE, WILDCARD
from irdebug.interp.origins import Origin
from irdebug.interp.values import Drawn, Pointer, Poison, Value, floats, ones
from irdebug.ir import DataLayout, FloatType, PointerType, Type, VectorType


class Raw(NamedTuple):
    bits: int
    drawn: int = 0  # masks over `bits`
    poison: int = 0
    drawn_origin: Origin | None = None
    poison_origin: Origin | None = None
    loose: bool = False


def scalar_bits(layout: DataLayout, type_: Type, clean: Value) -> int:
    if isinstance(type_, FloatType):
        return floats.to_bits(type_, clean)
    return int(clean.address(layout.bits(type_)) if isinstance(type_, PointerType) else clean)


def scalar_from_bits(type_: Type, bits: int) -> Value:
    if isinstance(type_, FloatType):
        return floats.from_bits(type_, bits)
    return Pointer(WILDCARD if bits else NOWHERE, bits) if isinstance(type_, PointerType) else bits


def _lane_shifts(layout: DataLayout, type_: Type) -> Iterator[int]:
    shifts = range(0, layout.bits(type_), layout.bits(type_.scalar))
    return iter(shifts) if layout.byte_order == "little" else reversed(shifts)


def to_raw(layout: DataLayout, type_: Type, value: Value) -> Raw:
    lanes = value if isinstance(type_, VectorType) else (value,)
    bits = drawn = poison = 0
    drawn_origin = poison_origin = None
    loose = True
    for lane, shift in zip(lanes, _lane_shifts(layout, type_), strict=True):
        if type(lane) is Poison:
            poison |= ones(layout.bits(type_.scalar)) << shift
            poison_origin = poison_origin or lane.origin
            continue
        if type(lane) is Drawn:
            drawn |= lane.mask << shift
            drawn_origin = drawn_origin or lane.origin
            loose, lane = loose and lane.loose, lane.value
        bits |= scalar_bits(layout, type_.scalar, lane) << shift
    return Raw(bits, drawn, poison, drawn_origin, poison_origin, loose)


def from_raw(layout: DataLayout, type_: Type, raw: Raw) -> Value:
    """One poison bit makes its whole lane poison."""
    lane_mask, lanes = ones(layout.bits(type_.scalar)), []
    for shift in _lane_shifts(layout, type_):
        lane = scalar_from_bits(type_.scalar, raw.bits >> shift & lane_mask)
        if raw.poison >> shift & lane_mask:
            lane = Poison(raw.poison_origin)
        elif drawn := raw.drawn >> shift & lane_mask:
            lane = Drawn(lane, drawn, raw.drawn_origin, raw.loose)
        lanes.append(lane)
    return tuple(lanes) if isinstance(type_, VectorType) else lanes[0]
