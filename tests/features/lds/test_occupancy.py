import pytest

from irdebug.backend.lds.report import analyse
from irdebug.backend.target import Target
from irdebug.features.lds.analysis.occupancy import LaunchSize, occupancy

from support import DEMOS, module

# Bytes of LDS, a register that the kernel must own, and more attributes.
KERNELS = {
    "light": (64, "v1", ""),
    "tiled": (22000, "v1", ""),
    "huge": (60000, "v1", ""),
    "vectors": (64, "v199", ""),
    "scalars": (64, "s99", ""),
    "mixed": (17000, "v99", ""),
    "capped": (64, "v1", '"amdgpu-waves-per-eu"="2,3"'),
}


def source(kernels, work_group):
    return 'target triple = "amdgcn-amd-amdhsa"\n' + "".join(
        f"""
        @{name}.data = addrspace(3) global [{size} x i8] poison
        define amdgpu_kernel void @{name}()
            "amdgpu-flat-work-group-size"="{work_group},{work_group}" {more} {{
          store volatile i8 0, ptr addrspace(3) @{name}.data
          call void asm sideeffect "s_nop 0", "~{{{register}}}"()
          ret void
        }}"""
        for name, (size, register, more) in kernels.items()
    )


def llc_waves(debian, kernels, work_group, cpu):
    said = debian.per_kernel("; Occupancy", source(kernels, work_group), cpu)
    return {name: int(waves) for name, waves in said.items()}


@pytest.mark.parametrize(
    ("cpu", "work_group"), [("gfx90a", 256), ("gfx942", 64), ("gfx950", 192), ("gfx1100", 128)]
)
def test_waves_and_steps_are_those_of_llc(debian, cpu, work_group):
    report = analyse(module(source(KERNELS, work_group)), Target(cpu=cpu), "hybrid")
    found = occupancy(report, LaunchSize())
    assert {k: each.waves for k, each in found.items()} == llc_waves(
        debian, KERNELS, work_group, cpu
    )
    causes = [found[name].limited_by for name in ("light", "huge", "vectors", "capped")]
    assert causes == [(), ("lds",), ("registers",), ("attribute",)]

    # Freeing what we say reaches the next step, and one byte less does not.
    trimmed, expected = {}, {}
    for name, each in found.items():
        if each.bytes_to_free:
            size, *rest = KERNELS[name]
            trimmed[f"{name}_enough"] = (size - each.bytes_to_free, *rest)
            trimmed[f"{name}_short"] = (size - each.bytes_to_free + 1, *rest)
            expected |= {f"{name}_enough": each.next_waves, f"{name}_short": each.waves}
    assert expected and llc_waves(debian, trimmed, work_group, cpu) == expected


def test_a_launch_with_dynamic_bytes_and_another_size(debian):
    report = analyse(module(source(KERNELS, 256)), Target(cpu="gfx90a"), "hybrid")
    found = occupancy(report, LaunchSize(128, 10000))
    same = llc_waves(debian, {"light": (10064, "v1", "")}, 128, "gfx90a")
    assert found["light"].waves == same["light"]
    assert (found["huge"].waves, found["huge"].bytes_to_free) == (0, 70000 - 65536)


def test_one_kernel_over_the_limit_does_not_hide_the_registers_of_the_others():
    found = occupancy(
        analyse(module((DEMOS / "lds.ll").read_text()), Target(), "hybrid"), LaunchSize()
    )
    assert (found["edges"].waves, found["edges"].bytes_to_free) == (0, 2064)
    assert found["brightness"].registers.vgprs > 0
