"""`getelementptr`, and casts of pointers."""

from dataclasses import replace
from math import gcd

from irdebug.interp.fast.exits import Declined
from irdebug.interp.fast.integers import give, signed_int
from irdebug.interp.fast.variables import Int, Ptr, literal
from irdebug.interp.fast.writer import Writer, emits
from irdebug.interp.ops.address import terms_of
from irdebug.interp.values import ones
from irdebug.ir import PointerType


def _offsets(w: Writer) -> tuple[list[Int], int]:
    """What each index adds, and a number that divides them all."""
    offsets, divisor = [], 0
    for index, (_, scale, field_offset) in enumerate(terms_of(w.layout, w.here), 1):
        given = signed_int(w, index)
        if field_offset is not None or given.low == given.high:
            fixed = given.low * scale if field_offset is None else field_offset
            offsets += [Int(literal(fixed), 0, fixed, fixed)] if fixed else []
            divisor = gcd(divisor, fixed)
            # An index that adds nothing can still make `inbounds` look at the base.
            if given.low and not fixed:
                raise Declined
        elif scale:
            code = f"{given.code} * {scale}" if scale > 1 else given.code
            offsets.append(Int(code, 0, given.low * scale, given.high * scale))
            divisor = gcd(divisor, scale)
        else:
            raise Declined
    return offsets, divisor


def _result_from(w: Writer, base: Ptr) -> Ptr:
    result = w.result(Ptr)
    if base.size is not None:
        return replace(base, offset=result.offset)
    w.emit(f"{result.object} = {base.object}")
    return replace(result, alignment=base.alignment, inside=base.inside)


@emits("getelementptr")
def element_address(w: Writer) -> None:
    base, (offsets, divisor) = w.take(Ptr), _offsets(w)
    result = _result_from(w, base)
    name, size = result.offset, f"{base.object}.size" if base.size is None else base.size
    alignment = gcd(base.alignment, divisor)
    if not offsets:
        w.emit(f"{name} = {base.offset}")
    elif w.here.flags:
        _stay_in_bounds(w, base, name, offsets, str(size))
    else:
        assert isinstance(w.here.type, PointerType)
        mask = ones(w.layout.index_bits(w.here.type.address_space))
        w.emit(f"x = {' + '.join([base.offset] + [offset.code for offset in offsets])}")
        wrapped = f"wrapped_offset({base.parts}, x, {mask})"
        w.emit(f"{name} = x if x >= 0 and x <= {size} else {wrapped}")
    inside = bool(w.here.flags) if offsets else base.inside
    w.define(replace(result, alignment=alignment, inside=inside))


def _stay_in_bounds(w: Writer, base: Ptr, name: str, offsets: list[Int], size: str) -> None:
    """No flag is broken by an address that is in bounds after each index."""
    if not base.inside:
        w.bail_if(f"{base.offset} < 0", offsets[0].low < 0 and f"{base.offset} > {size}")
    start = base.offset
    for offset in offsets:
        w.bail_if("nuw" in w.here.flags and offset.low < 0 and f"{offset.code} < 0")
        w.emit(f"{name} = {offset.code}" if start == "0" else f"{name} = {start} + {offset.code}")
        may_fall = offset.low < 0 and "nuw" not in w.here.flags
        w.bail_if(may_fall and f"{name} < 0", offset.high > 0 and f"{name} > {size}")
        start = name


@emits("addrspacecast")
def same_pointer(w: Writer) -> None:
    base = w.take(Ptr)
    result = _result_from(w, base)
    w.emit(f"{result.offset} = {base.offset}")
    w.define(result)


@emits("ptrtoint")
def to_integer(w: Writer) -> None:
    pointer, bits = w.take(Ptr), min(w.site.lane_bits(), w.result(Int).bits)
    if w.result(Int).bits == 1:
        raise Declined
    w.emit(f"x = {pointer.address} & {ones(bits)}")
    w.emit(f"if not {pointer.object}.exposed: memory.expose({pointer.object})")
    give(w, "x", 0, ones(bits))
