"""The conditions under which a clean value may break what attributes or metadata promise."""

from irdebug.interp.checks.promises import PROMISES, Ranges
from irdebug.interp.fast.exits import Declined
from irdebug.interp.fast.integers import outside_ranges
from irdebug.interp.fast.variables import Boxed, Int, Ptr, Real, Variable
from irdebug.ir import Attributes


def breaches(value: Variable, stated: Attributes, ranges: Ranges | None = None) -> list[str]:
    ranges = ranges or ([stated.range] if stated.range else [])
    words = (PROMISES | {"nofpclass"}) & stated.words.keys()
    if isinstance(value, Int):
        return [outside_ranges(value, ranges)] if ranges else []
    if isinstance(value, Ptr):
        return _of_pointer(value, stated)
    if isinstance(value, Real):
        if not set(stated.text("nofpclass").split()) <= {"nan", "inf"}:
            raise Declined
        return [f"{value.code} - {value.code}"] if "nofpclass" in words else []
    assert isinstance(value, Boxed)
    if ranges or words - {"noundef"} or (words and value.fresh):
        raise Declined
    return [f"worst_taint({value.code})"] if words else []


def _of_pointer(value: Ptr, stated: Attributes) -> list[str]:
    target, offset, found = value.object, value.offset, []
    if "nonnull" in stated and not (value.size and value.inside):
        found.append(f"not {value.address}")
    if stated.number("align") > value.alignment:
        found.append(f"{value.address} & {stated.number('align') - 1}")
    for word in ("dereferenceable", "dereferenceable_or_null"):
        if size := stated.number(word):
            unreadable = f"{target}.state or {offset} < 0 or {offset} + {size} > {target}.size"
            not_null = f"{target} is not NOWHERE and " if word.endswith("null") else ""
            found.append(f"{not_null}({unreadable})")
    return found
