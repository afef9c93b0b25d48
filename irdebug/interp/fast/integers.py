"""Integer instructions. The range known of each operand decides which checks can be left out."""

from dataclasses import replace

from irdebug.interp.fast.exits import Declined
from irdebug.interp.fast.variables import Boxed, Int, Ptr, full_range, literal
from irdebug.interp.fast.writer import Writer, emits
from irdebug.interp.ops.integer import ARITHMETIC
from irdebug.interp.values import ones

# Python compares integers of up to 30 bits far quicker than longer ones.
_SHORT = ones(30)
RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def signed_int(w: Writer, index: int = 0) -> Int:
    """Any integer operand but an i1, which alone is held unsigned."""
    if (found := w.take(Int, index)).bits == 1:
        raise Declined
    return found


def _beyond(code: str, relation: str, bound: int, *, exactly: bool) -> str:
    short = max(-_SHORT, min(bound, _SHORT))
    precise = f" and {code} {relation} {bound}" if exactly and short != bound else ""
    return f"{code} {relation} {short}{precise}"


def give(w: Writer, expression: str, low: int, high: int, *, wraps: bool = True) -> Int:
    """Define the result. If it does not fit, it wraps, or else the stepper takes over."""
    result = w.result(Int)
    code, least, most = result.code, result.low, result.high
    w.emit(f"{code} = {expression}")
    outside = [_beyond(code, ">", most, exactly=not wraps)] if high > most else []
    outside += [_beyond(code, "<", least, exactly=not wraps)] if low < least else []
    if outside and wraps:
        wrapped = f"({code} + {-least} & {ones(result.bits)}) - {-least}"
        w.emit(f"if {' or '.join(outside)}: {code} = {wrapped}")
    else:
        w.bail_if(*outside)
        if max(low, least) < min(high, most):  # a range of one would be taken for a literal
            result = replace(result, low=max(low, least), high=min(high, most))
    w.define(result)
    return result


def _shift_amount(w: Writer) -> Int:
    amount = signed_int(w, 1)
    code, most = amount.code, amount.bits - 1
    if amount.high < 0 or amount.low > most:
        raise Declined
    w.bail_if(amount.low < 0 and f"{code} < 0", amount.high > most and f"{code} > {most}")
    if "exact" in w.here.flags:
        w.bail_if(f"{signed_int(w).code} & (1 << {code}) - 1")
    return replace(amount, low=max(amount.low, 0), high=min(amount.high, most))


@emits("add sub mul shl")
def arithmetic(w: Writer) -> None:
    opcode, flags = w.here.opcode, w.here.flags
    symbol, exact = ARITHMETIC[opcode]
    a, b = signed_int(w), _shift_amount(w) if opcode == "shl" else signed_int(w, 1)
    if "nuw" in flags:
        corners = [exact(x, y) for x in a.unsigned_range for y in b.unsigned_range]
        if min(corners) < 0 or max(corners) > ones(a.bits):
            risky = [f"{v.code} < 0" for v in (a, b) if v.low < 0] if opcode == "add" else []
            violated = f"({a.unsigned} {symbol} {b.unsigned}) >> {a.bits}"
            w.bail_if(f"({' or '.join(risky)}) and {violated}" if risky else violated)
    corners = [exact(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    give(w, f"{a.code} {symbol} {b.code}", min(corners), max(corners), wraps="nsw" not in flags)


@emits("lshr ashr")
def shift_right(w: Writer) -> None:
    a, amount = signed_int(w), _shift_amount(w)
    logical = w.here.opcode == "lshr"
    ends = a.unsigned_range if logical else (a.low, a.high)
    corners = [end >> by for end in ends for by in (amount.low, amount.high)]
    give(w, f"{a.unsigned if logical else a.code} >> {amount.code}", min(corners), max(corners))


@emits("and or xor")
def bitwise(w: Writer) -> None:
    a, b, opcode = w.take(Int), w.take(Int, 1), w.here.opcode
    low, high = full_range(a.bits)
    never_negative = [v.high for v in (a, b) if v.low >= 0]
    if opcode == "and" and never_negative:
        low, high = 0, min(never_negative)
    elif len(never_negative) == 2:
        low, high = 0, ones(max(never_negative).bit_length())
    w.bail_if("disjoint" in w.here.flags and f"{a.code} & {b.code}")
    symbol = {"and": "&", "or": "|", "xor": "^"}[opcode]
    give(w, f"{a.code} {symbol} {b.code}", low, high)


@emits("udiv urem")
def unsigned_division(w: Writer) -> None:
    a, b = signed_int(w), signed_int(w, 1)
    most, (least_divisor, most_divisor) = a.unsigned_range[1], b.unsigned_range
    w.bail_if("exact" in w.here.flags and f"{a.unsigned} % {b.unsigned}")
    if w.here.opcode == "udiv":
        give(w, f"{a.unsigned} // {b.unsigned}", 0, most // max(least_divisor, 1))
    else:
        give(w, f"{a.unsigned} % {b.unsigned}", 0, min(most, most_divisor))


@emits("sdiv srem")
def signed_division(w: Writer) -> None:
    a, b = signed_int(w), signed_int(w, 1)
    least, most = full_range(a.bits)
    w.bail_if(b.low < 0 and a.low == least and f"{b.code} == -1 and {a.code} == {least}")
    w.bail_if("exact" in w.here.flags and f"{a.code} % {b.code}")
    # Python rounds down, which is towards zero only where the signs agree.
    symbol = "//" if w.here.opcode == "sdiv" else "%"
    agree = f"{a.code} >= 0" if b.low >= 0 else f"{a.code} ^ {b.code} >= 0"
    expression = f"{a.code} {symbol} {b.code} if {agree} else -(-{a.code} {symbol} {b.code})"
    if symbol == "%":
        most = min(most, max(-b.low, b.high))
        least = -most
    give(w, expression, 0 if min(a.low, b.low) >= 0 else least, most)


def _comparable(w: Writer, index: int, *, is_signed: bool, ordered: bool) -> str:
    found = w.operand(index)
    if isinstance(found, Ptr) and not is_signed:
        bits = w.site.lane_bits()
        return found.address if bits >= 64 else f"({found.address} & {ones(bits)})"
    found = signed_int(w, index) if is_signed else w.take(Int, index)
    return found.unsigned if ordered and not is_signed else found.code


@emits("icmp")
def compare(w: Writer) -> None:
    predicate = w.here.predicate
    same_sign = "samesign" in w.here.flags
    if same_sign:
        w.bail_if(f"{signed_int(w).code} ^ {signed_int(w, 1).code} < 0")
    if isinstance(null := w.operand(1), Ptr) and null.parts == "NOWHERE, 0" and len(predicate) == 2:
        address = _comparable(w, 0, is_signed=False, ordered=False)
        pointer = w.take(Ptr)
        if w.site.lane_bits() >= 64:  # no object is at 0, so spare the load of its base
            address = f"{pointer.object} is not NOWHERE and ({pointer.offset} >= 0 or {address})"
        give(w, f"0 if {address} else 1" if predicate == "eq" else f"1 if {address} else 0", 0, 1)
        return
    is_signed, ordered = predicate[0] == "s" or same_sign, len(predicate) == 3
    a, b = (_comparable(w, i, is_signed=is_signed, ordered=ordered) for i in (0, 1))
    give(w, f"1 if {a} {RELATIONS[predicate[-2:]]} {b} else 0", 0, 1)


@emits("trunc")
def truncate(w: Writer) -> None:
    a, bits, flags = signed_int(w), w.result(Int).bits, w.here.flags
    w.bail_if("nuw" in flags and f"{a.code} >> {bits}")
    if bits > 1:
        give(w, a.code, a.low, a.high, wraps="nsw" not in flags)
    elif "nsw" in flags:
        raise Declined
    else:
        give(w, f"{a.code} & 1", 0, 1)


@emits("zext")
def zero_extend(w: Writer) -> None:
    if "nneg" in w.here.flags:
        a = signed_int(w)
        w.bail_if(a.low < 0 and f"{a.code} < 0")
        give(w, a.code, 0, max(a.high, 0))
    else:
        a = w.take(Int)
        give(w, a.unsigned, *a.unsigned_range)


@emits("sext")
def sign_extend(w: Writer) -> None:
    a = w.take(Int)
    if a.bits == 1:
        give(w, f"-{a.code}", -1, 0)
    else:
        give(w, a.code, a.low, a.high)


@emits("select")
def select(w: Writer) -> None:
    condition, a, b = w.take(Int), w.operand(1), w.operand(2)
    if isinstance(a, Boxed) or isinstance(b, Boxed) or w.here.flags & {"fast", "ninf"}:
        raise Declined
    if isinstance(a, Int) and isinstance(b, Int):
        chosen = f"{a.code} if {condition.code} else {b.code}"
        give(w, chosen, min(a.low, b.low), max(a.high, b.high))
        return
    with w.block(f"if {condition.code}"):
        w.assign(a)
    with w.block("else"):
        w.assign(b)


@emits("llvm.smax llvm.smin llvm.umax llvm.umin")
def extremum(w: Writer) -> None:
    a, b, name = signed_int(w), signed_int(w, 1), w.unit.emitter_name(w.here)
    left, right = (a.code, b.code) if name[5] == "s" else (a.unsigned, b.unsigned)
    relation = ">" if name.endswith("max") else "<"
    chosen = f"{a.code} if {left} {relation} {right} else {b.code}"
    give(w, chosen, min(a.low, b.low), max(a.high, b.high))


@emits("llvm.abs")
def magnitude(w: Writer) -> None:
    a = signed_int(w)
    give(w, f"abs({a.code})", 0, max(-a.low, a.high), wraps=not w.take(Int, 1).high)


@emits("llvm.ctpop")
def count_ones(w: Writer) -> None:
    a = signed_int(w)
    give(w, f"({a.unsigned}).bit_count()", 0, a.bits)


@emits("llvm.fshl llvm.fshr")
def funnel_shift(w: Writer) -> None:
    high, low, amount = signed_int(w), signed_int(w, 1), signed_int(w, 2)
    bits, joined = high.bits, f"({high.code} << {high.bits} | {low.unsigned})"
    by = f"{amount.unsigned} % {bits}"
    down = f"{bits} - {by}" if w.unit.emitter_name(w.here) == "llvm.fshl" else by
    give(w, f"{joined} >> {down}", -1 << 2 * bits, 1 << 2 * bits)


@emits("llvm.assume")
def assume(w: Writer) -> None:
    if w.here.bundles:
        raise Declined
    w.bail_if(f"not {w.take(Int).code}")


@emits("freeze llvm.expect")
def identity(w: Writer) -> None:
    if isinstance(value := w.operand(0), Boxed):
        raise Declined
    w.assign(value)


def outside_ranges(value: Int, ranges: list[tuple[int, int]]) -> str:
    """The condition that it lies in none of the half-open ranges, which may wrap."""
    mask = ones(value.bits)
    return " and ".join(
        f"{value.code} - {literal(low)} & {mask} >= {high - low & mask}"
        if not 0 <= low < high <= full_range(value.bits)[1]
        else f"({value.code} < {low} or {value.code} >= {high})"
        for low, high in ranges
    )
