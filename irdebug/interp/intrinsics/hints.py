"""Intrinsics that compute nothing: assumptions, markers, traps and constants."""

from collections.abc import Sequence

from irdebug.interp import Machine
from irdebug.interp.checks.promises import dereferenceable
from irdebug.interp.ops.varargs import start_list
from irdebug.interp.registry import Handler, Site, intrinsic, raising, returning
from irdebug.interp.stops import Aborted, Kind, UndefinedBehavior, Unsupported
from irdebug.interp.taint import defined, new_poison, passed_on
from irdebug.interp.values import NULL, Pointer, Value, ones
from irdebug.interp.values.wording import show_pointer

intrinsic(
    "donothing sideeffect prefetch pseudoprobe var.annotation codeview.annotation fake.use",
    "experimental.noalias.scope.decl invariant.end va_end clear_cache pcmarker",
    "instrprof.increment instrprof.increment.step instrprof.cover",
)(returning(None))
intrinsic("is.constant allow.runtime.check allow.ubsan.check")(returning(0))
intrinsic(*[f"experimental.convergence.{at}" for at in ("entry", "loop", "anchor")])(returning(0))
intrinsic("get.rounding experimental.widenable.condition")(returning(1))
intrinsic("invariant.start returnaddress frameaddress")(returning(NULL))


@intrinsic("expect expect.with.probability ssa.copy annotation ptr.annotation arithmetic.fence")
@intrinsic("launder.invariant.group strip.invariant.group threadlocal.address")
def identity(site: Site) -> Handler:
    return lambda machine, value, *_: passed_on(machine, value)


@intrinsic("vscale")
def vscale(site: Site) -> Handler:
    value = site.layout.vscale
    if value >> site.layout.bits(site.type):
        reason = f"a vscale of {value} does not fit {site.type}: that gives poison"
        return lambda machine: new_poison(machine, reason)
    return lambda machine: value


@intrinsic("objectsize")
def objectsize(site: Site) -> Handler:
    """ "Unknown" is always a right answer."""
    unknown = ones(site.layout.bits(site.type))
    return lambda machine, pointer, wants_least, *_: 0 if wants_least else unknown


@intrinsic("trap debugtrap ubsantrap")
def trap(site: Site) -> Handler:
    return raising(Aborted, Kind.TRAP, f"the program called @{site.callee}")


@intrinsic("va_start")
def va_start(site: Site) -> Handler:
    return start_list


@intrinsic("assume")
def assume(site: Site) -> Handler:
    def run(machine: Machine, condition: Value, *bundled: Value) -> None:
        if not defined(machine, condition, "the assumption", Kind.FALSE_ASSUMPTION):
            origin = getattr(condition, "origin", None)
            raise UndefinedBehavior(Kind.FALSE_ASSUMPTION, "the assumption is false", origin)
        for bundle in site.instruction.bundles:
            count = len(bundle.operands)
            _check_bundle(machine, bundle.tag, bundled[:count])
            bundled = bundled[count:]

    return run


def _check_bundle(machine: Machine, tag: str, given: Sequence[Value]) -> None:
    if tag not in ("align", "nonnull", "noundef", "dereferenceable", "dereferenceable_or_null"):
        return
    what = f'an operand of the assumption "{tag}"'
    value, *numbers = (defined(machine, operand, what, Kind.FALSE_ASSUMPTION) for operand in given)
    if tag != "noundef" and type(value) is not Pointer:
        raise Unsupported(f'the assumption "{tag}" of anything but a pointer')
    if tag.startswith("dereferenceable"):
        dereferenceable(tag, numbers[0], "the assumed pointer")(machine, value)
    elif tag == "nonnull" and value.is_null:
        raise UndefinedBehavior(Kind.FALSE_ASSUMPTION, "the pointer assumed to be nonnull is null")
    elif tag == "align":
        alignment, address = numbers[0], value.address() - sum(numbers[1:]) & ones(64)
        # Only null has an alignment that is no power of two.
        if address % alignment if alignment.bit_count() == 1 else address:
            message = f"{show_pointer(value)} lacks the assumed align {alignment}"
            raise UndefinedBehavior(Kind.FALSE_ASSUMPTION, message)
