"""Floating-point instructions on float and double. Any NaN is left to the stepper."""

from irdebug.interp.fast.exits import Declined
from irdebug.interp.fast.integers import RELATIONS, give, signed_int
from irdebug.interp.fast.variables import Int, Real
from irdebug.interp.fast.writer import Writer, emits
from irdebug.interp.ops.floating import EXACT_IN_DOUBLE
from irdebug.interp.values import ones
from irdebug.ir.types import FLOAT

_SYMBOLS = {"fadd": "+", "fsub": "-", "fmul": "*", "fdiv": "/"}


def _bans_infinity(w: Writer) -> bool:
    return bool(w.here.flags & {"fast", "ninf"})


def _operands(w: Writer) -> list[str]:
    codes = [w.take(Real, index).code for index in range(len(w.here.operands))]
    if _bans_infinity(w):
        w.bail_if(*[f"{code} - {code}" for code in codes])
    return codes


def _rounded(w: Writer, expression: str) -> str:
    if w.here.type != FLOAT:
        return expression
    w.emit(f"single[0] = {expression}")
    return "single[0]"


def _give(w: Writer, expression: str, *, may_be_nan: bool = True) -> None:
    result = w.result(Real)
    w.emit(f"{result.code} = {expression}")
    if _bans_infinity(w):
        w.bail_if(f"{result.code} - {result.code}")
    elif may_be_nan:
        w.bail_if(f"{result.code} != {result.code}")
    w.define(result)


@emits("fadd fsub fmul fdiv")
def arithmetic(w: Writer) -> None:
    a, b = _operands(w)
    _give(w, _rounded(w, f"{a} {_SYMBOLS[w.here.opcode]} {b}"))


@emits("llvm.fmuladd")
def multiply_add(w: Writer) -> None:
    a, b, c = _operands(w)
    _give(w, _rounded(w, f"{_rounded(w, f'{a} * {b}')} + {c}"))


@emits("llvm.sqrt")
def square_root(w: Writer) -> None:
    (a,) = _operands(w)
    w.bail_if(f"{a} < 0.0")
    _give(w, _rounded(w, f"sqrt({a})"), may_be_nan=False)


@emits("fneg llvm.fabs")
def change_sign(w: Writer) -> None:
    (a,) = _operands(w)
    _give(w, f"-{a}" if w.here.opcode == "fneg" else f"abs({a})", may_be_nan=False)


@emits("fpext fptrunc")
def resize(w: Writer) -> None:
    _give(w, _rounded(w, *_operands(w)), may_be_nan=False)


@emits("fcmp")
def compare(w: Writer) -> None:
    a, b = _operands(w)
    if not (relation := RELATIONS.get(w.here.predicate[1:])):
        raise Declined
    give(w, f"1 if {a} {relation} {b} else 0", 0, 1)


@emits("sitofp uitofp")
def from_integer(w: Writer) -> None:
    is_signed = w.here.opcode == "sitofp"
    a = signed_int(w) if is_signed or "nneg" in w.here.flags else w.take(Int)
    w.bail_if("nneg" in w.here.flags and f"{a.code} < 0")
    number = a.code if is_signed else a.unsigned
    # Rounding to double and then to float could differ from rounding once.
    w.bail_if(w.here.type == FLOAT and a.bits > 53 and f"abs({number}) > {EXACT_IN_DOUBLE}")
    _give(w, _rounded(w, f"{number} + 0.0"), may_be_nan=False)


@emits("fptosi fptoui")
def to_integer(w: Writer) -> None:
    a, result = w.take(Real).code, w.result(Int)
    if result.bits == 1:
        raise Declined
    low, high = (result.low, result.high) if w.here.opcode == "fptosi" else (0, ones(result.bits))
    w.bail_if(f"not {low - 1} < {a} < {high + 1}")
    give(w, f"int({a})", low, high)
