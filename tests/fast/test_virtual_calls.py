"""An override may ask for a larger object than the virtual call promises."""

import pytest

from support import module
from twins import run_alike

CALLING = """
    @method = global ptr @override
    define i32 @override(ptr dereferenceable(16) %this) { ret i32 1 }
    define i32 @main() {
    entry:
      %large = alloca [16 x i8]
      %last = alloca [LAST x i8]
      br label %loop
    loop:
      %i = phi i32 [0, %entry], [%next, %loop]
      %is_last = icmp eq i32 %i, 500
      %object = select i1 %is_last, ptr %last, ptr %large
      %callee = load ptr, ptr @method
      %one = call i32 %callee(ptr dereferenceable(8) %object)
      %next = add i32 %i, %one
      br i1 %is_last, label %done, label %loop
    done:
      ret i32 0
    }
"""


@pytest.mark.parametrize(("size", "kind"), [(16, None), (8, "not-dereferenceable")])
def test_generated_code_makes_the_call_and_checks_the_larger_promise(size, kind):
    machine = run_alike(module(CALLING.replace("LAST", str(size))))
    error = machine.outcome.error
    assert (error and error.kind.value) == kind
    assert machine.tier.steps > 0.95 * machine.steps
