import pytest

from irdebug.backend.lds.uses import map_uses, parse_space
from irdebug.errors import InputError
from irdebug.features.lds.rows.presentation import Presentation
from irdebug.features.lds.rows.uses import path_text, use_rows

from support import module

CALLS = """
    @tile = addrspace(3) global [8 x i32] poison
    @deep = addrspace(3) global i32 poison
    @kept = addrspace(3) global i32 poison
    @count = addrspace(1) global i32 0
    @pointer = addrspace(1) global ptr addrspace(3) @kept
    @llvm.used = appending global [1 x ptr] [ptr @listed], section "llvm.metadata"
    define void @leaf() {
      store i32 0, ptr addrspace(3) @deep
      call void @hook()
      ret void
    }
    define void @hook() {
      call void @leaf()
      store i32 0, ptr addrspace(1) @count
      ret void
    }
    define void @listed() {
      store i32 0, ptr addrspace(3) @kept
      ret void
    }
    define void @install(ptr %slot) {
      store ptr @hook, ptr %slot
      ret void
    }
    define amdgpu_kernel void @pointer_call(ptr %f) {
      call void @outside()
      call void %f()
      ret void
    }
    define amdgpu_kernel void @real_call(ptr %f) {
      call void %f()
      call void @leaf()
      store i32 0, ptr addrspace(3) @deep
      ret void
    }
    define amdgpu_kernel void @expression() {
      store i32 0, ptr addrspacecast (ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i32 4) to ptr)
      call void @quiet(ptr null) [ "@deep"() ]
      ret void
    }
    define amdgpu_kernel void @external_call() {
      call void @outside()
      ret void
    }
    define amdgpu_kernel void @assembly() {
      call void asm "; @tile", ""()
      ret void
    }
    define amdgpu_kernel void @wrong_type() {
      call void @hook(i32 1)
      ret void
    }
    declare void @outside()
    declare void @quiet(ptr) nocallback
"""  # noqa: E501


def accesses(reach):
    return {name: reach.access(name) for name in reach.variables}


def test_a_call_through_a_pointer_reaches_functions_whose_address_is_taken():
    reach = map_uses(module(CALLS)).roots["pointer_call"]
    path = reach.path("deep")
    assert accesses(reach) == {"deep": "indirect"}  # llvm.used takes no address
    assert path_text(path) == "@pointer_call → call %f ⇢ @hook → @leaf"
    assert [step.call.site.line for step in path.steps] == [27, 13]
    assert (path.steps[0].taken.holder, path.steps[0].taken.line) == ("install", 22)
    assert path.use.line == 8


def test_real_calls_are_preferred_to_possible_ones():
    reach = map_uses(module(CALLS)).roots["real_call"]
    assert accesses(reach) == {"deep": "both"}
    assert path_text(reach.path("deep")) == "@real_call → @leaf"


def test_constant_expressions_count_and_strings_do_not():
    assert accesses(map_uses(module(CALLS)).roots["expression"]) == {"tile": "direct"}


@pytest.mark.parametrize(
    ("kernel", "kind"),
    [("external_call", "external"), ("assembly", "asm"), ("wrong_type", "mismatch")],
)
def test_other_unknown_calls(kernel, kind):
    reach = map_uses(module(CALLS)).roots[kernel]
    assert accesses(reach) == {"deep": "indirect"}
    assert reach.path("deep").steps[0].call.kind == kind


def test_any_address_space_from_any_root():
    assert accesses(map_uses(module(CALLS), 1, ["leaf"]).roots["leaf"]) == {"count": "indirect"}
    everything = map_uses(module(CALLS), None, ["@hook"])
    assert accesses(everything.roots["hook"]) == {"count": "direct", "deep": "indirect"}
    assert "llvm.used" not in everything.variables


def test_a_cpu_program_starts_from_main():
    program = module("""
        @total = global i32 0
        define void @add() { store i32 1, ptr @total ret void }
        define void @main() { call void @add() ret void }
    """)
    assert {root: accesses(reach) for root, reach in map_uses(program, None).roots.items()} == {
        "main": {"total": "indirect"}
    }


def test_the_matrix_follows_the_filter():
    rows = [row.text for row in use_rows(map_uses(module(CALLS)), Presentation(filter="TILE"))]
    assert rows[2:] == ["┌ @expression", "● @tile      32 B"]


def test_a_bad_filter_is_named():
    with pytest.raises(InputError, match="not 'shared'"):
        parse_space("shared", module(CALLS))
