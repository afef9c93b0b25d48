import pytest

from irdebug.backend.codegen import catalog, resolve
from irdebug.backend.target import Target
from irdebug.errors import InputError

from support import module

TUNED = """
    target triple = "x86_64-unknown-linux-gnu"
    define void @base() #0 { ret void }
    define void @tuned() #1 { ret void }
    attributes #0 = { noinline optnone "target-cpu"="x86-64" "target-features"="+popcnt,-avx" }
    attributes #1 = { "target-cpu"="haswell" "tune-cpu"="znver2" "target-features"="+avx2" }
"""


def groups(backend, **how):
    return [line.partition("= ")[2] for line in backend.lines(**how) if line.startswith("attr")]


def test_a_cpu_replaces_the_functions_own_and_the_features_that_came_with_it():
    backend = resolve(module(TUNED), Target(cpu="atom", features="-cx8,bmi"))
    assert groups(backend, drop_optnone=True) == [
        '{ noinline "target-cpu"="atom" "target-features"="+popcnt,-cx8,+bmi" }',
        '{ "target-cpu"="atom" }',
    ]


def test_without_flags_each_function_keeps_its_cpu():
    backend = resolve(module(TUNED), Target())
    assert [backend.cpu_of(f) for f in backend.module.defined_functions] == ["x86-64", "haswell"]
    assert "optnone" in backend.text()


def test_another_architecture_drops_the_target_attributes():
    backend = resolve(module(TUNED), Target(triple="riscv64-unknown-linux-gnu"))
    assert "haswell" not in backend.text()
    assert "not a recognized" not in backend.codegen(backend.text()).checked("compile").log


def test_a_gfx_cpu_implies_the_gpu():
    backend = resolve(module("define void @f() { ret void }"), Target(cpu="gfx1100"))
    assert backend.triple == backend.module.triple == "amdgcn-amd-amdhsa"


def test_the_catalog_is_llvms():
    known = catalog("x86_64-unknown-linux-gnu")
    assert "znver4" in known.cpus
    assert "fused" in known.features["macrofusion"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (Target(cpu="skylak"), "no CPU skylak .* Did you mean skylake"),
        (Target(cpu="help"), "no CPU help"),
        (Target(features="+macrofuson"), "no feature macrofuson .* mean macrofusion"),
        (Target(triple="arch64-linux"), "no back end .* Did you mean aarch64"),
    ],
)
def test_what_llvm_does_not_know_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        resolve(module(TUNED), options)
