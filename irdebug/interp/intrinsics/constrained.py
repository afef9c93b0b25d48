"""Constrained floating point. The rounding mode is always the default, and nothing traps."""

from irdebug.interp import Unsupported
from irdebug.interp.intrinsics.floating import FUNCTIONS
from irdebug.interp.registry import Handler, Site, borrowed, intrinsic
from irdebug.ir.operands import Metadata

_INSTRUCTIONS = "fadd fsub fmul fdiv frem fptrunc fpext fptosi fptoui sitofp uitofp fcmp".split()
_INTRINSICS = "fmuladd powi ldexp lrint llrint lround llround maxnum minnum maximum minimum".split()
_PLAIN_FORMS = {
    **{name: name for name in _INSTRUCTIONS},
    **{name: f"llvm.{name}" for name in (*FUNCTIONS, *_INTRINSICS)},
    "fcmps": "fcmp",
}
_TO_NEAREST = ("round.dynamic", "round.tonearest")


@intrinsic(*[f"experimental.constrained.{name}" for name in _PLAIN_FORMS])
def constrained(site: Site) -> Handler:
    name, operands = _PLAIN_FORMS[site.callee.split(".")[3]], site.instruction.operands
    words = [operand.text.strip('!"') for operand in operands if isinstance(operand, Metadata)]
    if words[0].startswith("round.") and words[0] not in _TO_NEAREST:
        raise Unsupported(f"the rounding mode {words[0]}")
    types = [operand.type for operand in operands[: -len(words)]]
    plain = borrowed(site, name, site.type, *types, predicate=words[0] if name == "fcmp" else "")
    return lambda machine, *given: plain(machine, *given[: len(types)])
