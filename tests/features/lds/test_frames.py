import re

import pytest

from irdebug.backend.lds.decisions import UNEXPLAINED
from irdebug.backend.lds.report import analyse, frame_of
from irdebug.backend.target import Target
from irdebug.debug.runs import _placement
from irdebug.errors import InputError
from irdebug.features.lds.rows.frames import frame_rows
from irdebug.features.lds.rows.presentation import Presentation

from support import DEMOS, clang, module

DEMO = (DEMOS / "lds.ll").read_text()


def report_of(ir, strategy="hybrid", **target):
    return analyse(module(ir), Target(**target), strategy)


def layout(frame):
    return [(slot.name or "padding", slot.offset, slot.size) for slot in frame.spans]


def text_of(report):
    return " ".join(" ".join(row.text for row in frame_rows(report, Presentation())).split())


def test_a_kernel_over_the_limit_still_gets_its_map(debian):
    frame = report_of(DEMO).frames["edges"]
    said = debian.run("llc-22", DEMO, "-mcpu=gfx90a").stderr
    assert f"local memory ({frame.bytes}) exceeds limit ({frame.limit})" in said
    assert [(slot.name, slot.strategy) for slot in frame.variables] == [
        ("ticket", "module"),
        ("median.window", "kernel"),
        ("edges.tile", "kernel"),
        ("sum.partial", "table"),
    ]


def test_the_layout_for_running_a_kernel():
    found = _placement(module(DEMO).function("histogram"), Target(), "hybrid")
    assert (found.offsets, found.dynamic_start) == ({"ticket": 0, "seen": 4, "bins": 16}, 16)
    with pytest.raises(InputError, match="@invert is not a kernel"):
        frame_of(analyse(module(DEMO), Target(), "hybrid"), "invert")


def test_the_module_strategy_charges_for_what_a_kernel_never_uses():
    frame = report_of(DEMO, strategy="module").frames["histogram"]
    unused = {slot.name for slot in frame.variables if slot.access == "unused"}
    assert unused == {"median.window", "sum.partial"}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_opencl_totals_are_those_of_llc(debian, level):
    source = """
        kernel void transpose(global float *data, local int *extra) {
            local float tile[16][17];
            local volatile char done[3];
            int x = __builtin_amdgcn_workitem_id_x(), y = __builtin_amdgcn_workitem_id_y();
            tile[y][x] = data[y * 16 + x] + extra[x];
            done[x % 3] = 1;
            __builtin_amdgcn_s_barrier();
            data[y * 16 + x] = tile[x][y];
        }
    """
    flags = ["-target", "amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-nogpulib", level]
    ir = clang(source, *flags, language="cl")
    report = report_of(ir)
    frame = report.frames["transpose"]
    assert frame.bytes == debian.sizes(ir)["transpose"]
    assert [slot.name for slot in frame.variables] == ["transpose.tile", "transpose.done"]
    assert report.decisions["transpose.tile"].reason != UNEXPLAINED
    assert "The launch adds the LDS behind %" in text_of(report)


def test_hip_names_are_demangled():
    source = """
        template <int N> __attribute__((global)) void scan(int *out) {
            __attribute__((shared)) volatile int sums[N];
            sums[*out] = 1;
        }
        template __attribute__((global)) void scan<64>(int *);
    """
    flags = ["--cuda-device-only", "--offload-arch=gfx942", "-nogpulib", "-nogpuinc", "-O1"]
    report = report_of(clang(source, *flags, language="hip"))
    assert report.backend.cpu == "gfx942"
    assert "0 256 scan<64>(int*)::sums direct" in text_of(report).replace("void ", "")


def test_allocas_that_move_to_lds_get_the_offsets_of_the_assembly(debian):
    ir = """
        @flag = addrspace(3) global i8 poison
        define amdgpu_kernel void @k(i32 %i) "amdgpu-flat-work-group-size"="64,64" {
          %first = alloca { i8, [3 x i32] }, align 4, addrspace(5)
          %second = alloca { i16, [5 x i32] }, align 4, addrspace(5)
          store i8 1, ptr addrspace(3) @flag
          %a = getelementptr inbounds i8, ptr addrspace(5) %first, i32 %i
          store i16 1, ptr addrspace(5) %a
          %b = getelementptr inbounds i8, ptr addrspace(5) %second, i32 %i
          store i32 1, ptr addrspace(5) %b
          ret void
        }
    """
    frame = report_of(ir, cpu="gfx1100").frames["k"]
    stored = dict(re.findall(r"ds_store_b(16|32) .* offset:(\d+)", debian.assembly(ir, "gfx1100")))
    promoted = {s.name: (s.offset, s.size, s.line) for s in frame.variables[1:]}
    assert promoted == {
        "k.first": (int(stored["16"]), 16 * 64, 3),
        "k.second": (int(stored["32"]), 24 * 64, 4),
    }
    assert frame.bytes == debian.sizes(ir, "gfx1100")["k"] == frame.variables[-1].end


def test_odd_names_aliasing_arrays_and_inlining():
    report = report_of(r"""
        @"a b\22" = addrspace(3) global [5 x i8] poison, align 1
        @wide = external addrspace(3) global [0 x i64], align 32
        @narrow = external addrspace(3) global [0 x i8]
        define internal void @inlined() alwaysinline {
          store i8 1, ptr addrspace(3) @"a b\22"
          ret void
        }
        define amdgpu_kernel void @"it's \1B[31m\C3\A9"() {
          call void @inlined()
          store i8 1, ptr addrspace(3) @wide
          store i8 1, ptr addrspace(3) @narrow
          ret void
        }
        define amdgpu_kernel void @"null"() { call void @inlined() ret void }
    """)
    assert layout(report.frames["it's \x1b[31mé"]) == [
        ('a b"', 0, 5),
        ("padding", 5, 27),
        ("wide", 32, 0),
        ("narrow", 32, 0),
    ]
    assert report.frames["null"].bytes == 5
    assert report.decisions['a b"'].reason.startswith("Once calls are inlined")
    assert (report.decisions['a b"'].declared_align, report.decisions['a b"'].align) == (1, 8)
    assert "Dynamic LDS starts at byte 32; these 2 arrays alias there." in text_of(report)
    assert "\x1b" not in text_of(report)


def test_a_call_through_an_alias(debian):
    ir = """
        @v = addrspace(3) global i64 poison
        @other = internal alias void (), ptr @f
        define internal void @f() { store i64 1, ptr addrspace(3) @v ret void }
        define amdgpu_kernel void @k() { call void @other() ret void }
    """
    report = report_of(ir)
    assert layout(report.frames["k"]) == [("v", 0, debian.sizes(ir)["k"])]
    assert report.uses.roots["k"].path("v").functions == ["k", "f"]


def test_named_barriers_have_the_ids_of_the_assembly(debian):
    ir = """
        @pair = addrspace(3) global [2 x target("amdgcn.named.barrier", 0)] poison
        @own = addrspace(3) global target("amdgcn.named.barrier", 0) poison
        define void @shared() {
          call void @llvm.amdgcn.s.barrier.join(ptr addrspace(3) @pair)
          ret void
        }
        define amdgpu_kernel void @a() { call void @shared() ret void }
        define amdgpu_kernel void @b() {
          call void @shared()
          call void @llvm.amdgcn.s.barrier.join(ptr addrspace(3) @own)
          ret void
        }
    """
    frame = report_of(ir, cpu="gfx1250").frames["b"]
    joined = re.findall(r"s_mov_b32 m0, (\d+)", debian.assembly(ir, "gfx1250"))
    assert [str(barrier.id) for barrier in frame.barriers] == joined == ["1", "3"]
    assert [(barrier.name, barrier.count) for barrier in frame.barriers] == [
        ("pair", 2),
        ("own", 1),
    ]
    assert (frame.bytes, frame.variables) == (0, ())


def test_a_module_that_is_already_lowered_keeps_its_totals():
    first = report_of(DEMO)
    again = report_of(first.after.printed)
    assert {k: f.bytes for k, f in again.frames.items()} == {
        k: f.bytes for k, f in first.frames.items()
    }
    assert layout(again.frames["brightness"])[0] == ("llvm.amdgcn.module.lds", 0, 4)
    assert "already lowered" in again.notes[0]


def test_mixed_addresses_are_refused_with_the_names_and_the_use_map():
    report = report_of("""
        target triple = "amdgcn-amd-amdhsa"
        @pinned = addrspace(3) global i32 poison, !absolute_symbol !0
        @loose = addrspace(3) global i32 poison
        define amdgpu_kernel void @k() {
          store i32 0, ptr addrspace(3) @pinned
          store i32 0, ptr addrspace(3) @loose
          ret void
        }
        !0 = !{i32 0, i32 1}
    """)
    assert "cannot mix absolute and non-absolute" in report.refusal
    assert "With one: @pinned. Without: @loose." in text_of(report)
    assert "┌ @k ● @loose 4 B ● @pinned 4 B" in text_of(report)


def test_variables_that_are_not_lowered_say_why(debian):
    ir = """
        @set = addrspace(3) global i32 7
        @fixed = addrspace(3) constant i16 poison
        @idle = addrspace(3) global i32 poison
        @far = addrspace(3) global i32 poison
        define void @lonely() { store i32 0, ptr addrspace(3) @far ret void }
        define amdgpu_kernel void @k() {
          store i32 0, ptr addrspace(3) @set
          %x = load volatile i16, ptr addrspace(3) @fixed
          ret void
        }
    """
    report = report_of(ir)
    reasons = {name: decision.reason for name, decision in report.decisions.items()}
    assert "initial value" in reasons["set"] and "constant" in reasons["fixed"]
    assert "No instruction" in reasons["idle"] and "@lonely" in reasons["far"]
    assert {slot.name for slot in report.frames["k"].variables} == {"set", "fixed"}
    assert report.refusal and report.refusal in debian.run("llc-22", ir, "-mcpu=gfx90a").stderr


def test_the_sanitizer_moves_variables_to_global_memory(debian):
    ir = """
        @near = internal addrspace(3) global [40 x i8] poison, align 4
        @far = internal addrspace(3) global i32 poison, align 4
        define void @f() sanitize_address { store i32 0, ptr addrspace(3) @far ret void }
        define amdgpu_kernel void @k() sanitize_address {
          store i8 0, ptr addrspace(3) @near
          call void @f()
          ret void
        }
        !llvm.module.flags = !{!0}
        !0 = !{i32 4, !"nosanitize_address", i32 1}
    """
    report = report_of(ir)
    frame = report.frames["k"]
    lowered = debian.run("opt-22", ir, "-S", "-passes=amdgpu-sw-lower-lds").stdout
    records = re.findall(r"md.item { i32 (\d+), i32 (\d+), i32 \d+ }", lowered)[1:]
    assert [(str(slot.offset), str(slot.size)) for slot in frame.in_global_memory] == records
    assert [slot.name for slot in frame.in_global_memory] == ["near", "far"]
    assert layout(frame) == [("llvm.amdgcn.sw.lds.k", 0, debian.sizes(ir)["k"])]
    assert "moved the variables to global memory" in text_of(report)


def test_an_alignment_that_llvm_breaks_is_pointed_out(debian):
    """The struct's type moves the under-aligned i64, and with it the field after it."""
    ir = """
        @first = addrspace(3) global [69 x i8] poison, align 64
        @loose = external addrspace(3) global i64, align 1
        @last = addrspace(3) global [46 x i8] poison, align 64
        define amdgpu_kernel void @k() {
          store volatile i8 0, ptr addrspace(3) @first
          store volatile i8 0, ptr addrspace(3) @loose
          store volatile i16 0, ptr addrspace(3) @last, align 1
          ret void
        }
    """
    report = report_of(ir)
    last = report.frames["k"].variables[-1]
    assert last.offset % 64 and f"offset:{last.offset}" in debian.assembly(ir)
    assert report.notes == ("In @k, LLVM breaks the alignment of @last.",)
