"""Inline assembly, feature detection, and how bad values go through target intrinsics."""

import re
import subprocess

import pytest

from irdebug.interp import processor

from running import PROGRAMS, ending, finished, run
from support import clang, module, oracle, sweep
from twins import run_alike

X86 = "--target=x86_64-linux-gnu"


def function(result, body, triple="x86_64-linux-gnu"):
    lines = "\n".join(body.split(" | "))
    return f'target triple = "{triple}"\ndefine {result} @main() {{\n{lines}\nret {result} %r\n}}'


def stdout_of(source, *flags):
    report = run(clang(source, *flags))
    assert (report["status"], report["findings"]) == ("ok", [])
    return report["stdout"]


@pytest.mark.parametrize(
    ("call", "value"),
    [
        ('i32 asm "", "=r,0"(i32 7)', 7),
        ('i32 asm "", "=r,r,0,~{memory}"(i32 1, i32 7)', 7),
        ('i32 asm "", "={ax},{eax}"(i32 7)', 7),
        ('i32 asm "", "=r,0"(i64 4294967303)', 7),
        ('i32 asm "", "=r,0"(float 1.0)', 0x3F80_0000),
        (r'i32 asm "# ${0:k}; ud2\0A/* a\0Ab */ PAUSE; rep; nop // ud2", "=r,0"(i32 7)', 7),
        ('i32 asm "mfence", "=r,0"(i32 7)', 7),
        ('i32 asm "nop; incl $0", "=r,0"(i32 7)', "unsupported"),
        ('i32 asm "rep; stosb", "=r,0"(i32 7)', "unsupported"),
        ('i32 asm "cpuid; incl %eax", "={ax},0"(i32 0)', "unsupported"),
        ('i32 asm "movl $$0, %eax; cpuid; xchgl %ebx, $0", "=r"()', "unsupported"),
        ('i32 asm "cpuid", "={ax},0"(i32 0)', 7),
    ],
)
def test_assembly(call, value):
    assert str(ending(run(function("i32", f"%r = call {call}")))) == str(value)


@pytest.mark.parametrize(
    ("triple", "code", "status"),
    [
        ("aarch64-linux-gnu", "yield // wait", "ok"),
        ("aarch64-linux-gnu", "nop; brk #1", "unsupported"),
        ("arm64-apple-macos", "nop; a comment", "ok"),
    ],
)
def test_what_starts_a_comment_depends_on_the_target(triple, code, status):
    body = f'%r = call i32 asm "{code}", "=r,0"(i32 0)'
    assert run(function("i32", body, triple))["status"] == status


@pytest.mark.parametrize("call", ['asm "", "=r"()', 'asm "", "=r,0"(i32 poison)'])
def test_an_output_with_no_defined_input_is_drawn(call):
    report = run(function("i32", f"%r = call i32 {call}"))
    assert report["status"] == "ok"
    assert [finding["kind"] for finding in report["findings"]] == ["undef-observed"]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_barriers_as_benchmarks_write_them(level):
    source = r"""
        int printf(const char *, ...);
        int main(void) {
          long total = 0, *at = &total;
          for (int i = 0; i < 200; i++) {
            double half = i / 2.0;
            int a = i, b = 1;
            asm volatile("" : "+r,m"(a) : : "memory");
            asm volatile("" : "+m,r"(half) : : "memory");
            asm volatile("" : "+g"(at), "+m"(total));
            asm volatile("" : "=r"(a), "=r"(b) : "1"(a), "0"(b));
            asm goto("" : : : : never);
            *at += b - a + 2 * half;
          }
          printf("%ld", total);
          return 0;
        never:
          return 1;
        }"""
    assert stdout_of(source, X86, level) == str(sum(2 * i - 1 for i in range(200)))
    run_alike(module(clang(source, X86, level)))


def test_cpuid_and_the_builtin_tell_of_the_same_processor():
    asked = [name for name, found in processor.FEATURES.items() if found.builtin_bit is not None]
    asked += ["x86-64", "x86-64-v2", "x86-64-v3"]
    source = """
        #include <cpuid.h>
        int printf(const char *, ...);
        #define HAS(name) if (__builtin_cpu_supports(name)) printf(name " ");
        int main(void) {
          unsigned a, b, c, d, leaf1 = bit_SSE3 | bit_PCLMUL | bit_SSSE3 | bit_FMA | bit_CMPXCHG16B
            | bit_SSE41 | bit_SSE42 | bit_MOVBE | bit_POPCNT | bit_XSAVE | bit_OSXSAVE | bit_AVX
            | bit_F16C;
          __builtin_cpu_init();
          QUESTIONS HAS("avx512f") HAS("aes") HAS("rdrnd") HAS("x86-64-v4")
          __get_cpuid(1, &a, &b, &c, &d);
          printf("%d", c == leaf1 && d == (bit_FPU | bit_CX8 | bit_CMOV | bit_MMX | bit_FXSR
            | bit_SSE | bit_SSE2));
          __get_cpuid_count(7, 0, &a, &b, &c, &d);
          printf("%d", b == (bit_BMI | bit_AVX2 | bit_BMI2));
          __get_cpuid(0x80000001, &a, &b, &c, &d);
          printf("%d", c == (bit_LAHF_LM | bit_LZCNT) && d == bit_LM);
          printf("%d", __get_cpuid(13, &a, &b, &c, &d));
        }""".replace("QUESTIONS", " ".join(f'HAS("{name}")' for name in asked))
    assert stdout_of(source, X86).split() == [*asked, "1110"]


def test_rust_asks_the_same_processor():
    source = """
        #[no_mangle]
        pub fn ask() -> u32 {
            unsafe { std::hint::black_box(std::arch::x86_64::__cpuid_count(7, 0)).ebx }
        }"""
    command = [oracle("rustc"), "-O", "--crate-type=lib", "--emit=llvm-ir=-", "-"]
    done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    if "x86_64" not in done.stdout:
        pytest.skip("this rustc is not for x86-64")
    assert str(ending(run(done.stdout, entry="ask"))) == str(processor.cpuid(7, 0)[1])


@pytest.mark.parametrize("counter", ["x86.rdtsc", "readcyclecounter"])
def test_a_cycle_is_a_step(counter):
    body = f"%a = add i8 1, 1 | %r = call i64 @llvm.{counter}()"
    assert run(function("i64", body))["exit_code"] == 2


def test_target_clones_choose_avx2():
    source = r"""
        int printf(const char *, ...);
        __attribute__((target("avx512f"))) int width(void) { return 512; }
        __attribute__((target("avx2"))) int width(void) { return 256; }
        __attribute__((target("default"))) int width(void) { return 128; }
        int main(void) { printf("%d", width()); }"""
    assert stdout_of(source, X86) == "256"


P, U = "poison", "undef"


def vector(lane, *values):
    return f"<{len(values)} x {lane}> <{', '.join(f'{lane} {value}' for value in values)}>"


def bytes16(*first):
    return vector("i8", *first, *[0] * (16 - len(first)))


def states(value):
    """A letter for each lane: clean, drawn or poison."""
    lanes = value if isinstance(value, tuple) else [value]
    return "".join({"Poison": "p", "Drawn": "d"}.get(type(lane).__name__, "c") for lane in lanes)


I4, F4 = "<4 x i32>", "<4 x float>"


@pytest.mark.parametrize(
    ("result", "name", "operands", "expected"),
    [
        (I4, "x86.sse2.pmadd.wd", [vector("i16", P, 1, 1, U, 1, 1, 1, 1)] * 2, "pdcc"),
        (I4, "x86.sse2.psrl.d", [vector("i32", 1, U, P, 1), vector("i32", 1, 0, P, P)], "cdpc"),
        (I4, "x86.sse2.psrl.d", [vector("i32", 1, 1, 1, 1), vector("i32", 1, P, 0, 0)], "pppp"),
        (I4, "x86.sse2.psrli.d", [vector("i32", U, 1, 1, 1), "i32 32"], "cccc"),
        (
            "<16 x i8>",
            "x86.ssse3.pshuf.b.128",
            [bytes16(1, P, U), bytes16(1, 2, -127, P, U)],
            "pdcpd",
        ),
        ("i32", "x86.sse2.pmovmskb.128", [bytes16(1, P)], "p"),
        ("i32", "x86.sse41.ptestz", [vector("i64", 1, U), vector("i64", 1, -1)], "c"),
        ("i32", "x86.sse41.ptestz", [vector("i64", 2, U), vector("i64", 1, -1)], "d"),
        (
            F4,
            "x86.sse.max.ss",
            [vector("float", 1.0, 1.0, P, U), vector("float", 1.0, P, P, P)],
            "ccpd",
        ),
        (
            F4,
            "x86.sse41.round.ss",
            [vector("float", P, 1.0, 1.0, 1.0), vector("float", 1.0, P, P, P), "i32 0"],
            "cccc",
        ),
        (F4, "x86.sse41.dpps", [vector("float", 1.0, 1.0, 1.0, P)] * 2 + ["i8 127"], "cccc"),
        (
            F4,
            "x86.sse41.blendvps",
            [
                vector("float", P, 1.0, P, 1.0),
                vector("float", 2.0, P, 2.0, 2.0),
                vector("float", -1.0, 1.0, 1.0, U),
            ],
            "ccpd",
        ),
        ("i32", "x86.sse.cvttss2si", [vector("float", 1.0, P, P, P)], "c"),
        (I4, "aarch64.neon.addp", [vector("i32", 1, P, 1, 1), vector("i32", 1, 1, U, 1)], "pccd"),
        (I4, "aarch64.neon.sqshl", [vector("i32", 1, P, U, 1), vector("i32", 1, 1, 1, P)], "cpdp"),
        ("<16 x i8>", "aarch64.neon.tbl1", [bytes16(1, P, U), bytes16(1, 2, 99, P)], "pdcp"),
    ],
)
def test_bad_values_reach_only_the_lanes_that_depend_on_them(result, name, operands, expected):
    text = function(result, f"%r = call {result} @llvm.{name}({', '.join(operands)})")
    outcome = finished(module(text.replace("@main", "@f")), entry="f").outcome
    assert not outcome.error
    found = states(outcome.value)
    assert found == expected.ljust(len(found), "c")


def test_a_search_may_read_unwritten_bytes_after_what_it_finds():
    source = """
        #include <emmintrin.h>
        int printf(const char *, ...);
        int main(void) {
          char text[16];
          __builtin_memcpy(text, "abc", 4);
          __m128i ends = _mm_cmpeq_epi8(_mm_loadu_si128((void *)text), _mm_setzero_si128());
          int mask = _mm_movemask_epi8(ends);
          if (mask) printf("%d", __builtin_ctz(mask));
          return 0;
        }"""
    assert stdout_of(source, X86, "-ffreestanding") == "3"


@pytest.mark.parametrize(("last", "expected"), [(0, "0"), (-1, "out-of-bounds")])
def test_a_masked_load_touches_only_the_lanes_that_are_on(last, expected):
    mask = vector("i32", -1, 0, 0, last)
    body = (
        "%p = alloca i32 | store i32 0, ptr %p"
        f" | %v = call {I4} @llvm.x86.avx2.maskload.d(ptr %p, {mask})"
        f" | %r = extractelement {I4} %v, i32 3"
    )
    assert str(ending(run(function("i32", body)))) == expected


@pytest.mark.parametrize(
    ("result", "call"),
    [
        (F4, f"llvm.x86.sse.rcp.ps({F4} zeroinitializer)"),
        (F4, f"llvm.aarch64.neon.frsqrte.v4f32({F4} zeroinitializer)"),
        ("<3 x i32>", "llvm.aarch64.neon.addp.v3i32(<3 x i32> undef, <3 x i32> undef)"),
    ],
)
def test_the_rest_is_unsupported_by_name(result, call):
    error = run(function(result, f"%r = call {result} @{call}"))["error"]
    assert error["message"] == f"the intrinsic @{re.match(r'[^(]+', call)[0]} is not supported"


TRIPLES = "x86_64-linux-gnu aarch64-linux-gnu arm64-apple-macos x86_64-apple-macos".split()


@pytest.mark.parametrize("level", sweep(["-O0", "-O2"], sample=["-O0"]))
@pytest.mark.parametrize("triple", sweep(TRIPLES, sample=TRIPLES[:3]))
def test_va_arg_of_each_class_of_type(triple, level):
    source = (PROGRAMS / "variable_arguments.c").read_text()
    assert stdout_of(source, f"--target={triple}", level, "-ffreestanding") == "20 1.5 types\n"


@pytest.mark.parametrize("members", ["long a, b;", "long a;"])
@pytest.mark.parametrize(("triple", "status"), [(TRIPLES[0], "unsupported"), (TRIPLES[1], "ok")])
def test_a_small_struct_with_align_16_is_never_a_fault(triple, status, members):
    source = """
        struct __attribute__((aligned(16))) Small { MEMBERS };
        long second(int count, ...) {
          __builtin_va_list list;
          __builtin_va_start(list, count);
          __builtin_va_arg(list, int);
          return __builtin_va_arg(list, struct Small).a;
        }
        int main(void) { return second(2, 0, (struct Small){7}); }"""
    report = run(clang(source.replace("MEMBERS", members), f"--target={triple}"))
    assert (report["status"], report["exit_code"]) == (status, 7 if status == "ok" else 1)


def test_a_switch_that_chooses_a_string():
    source = """
        int puts(const char *);
        __attribute__((noinline)) const char *name(int n) {
          switch (n) { case 0: return "a"; case 1: return "b"; case 2: return "c"; }
          return "none";
        }
        int main(void) { for (volatile int n = 0; n < 4; n++) puts(name(n)); }"""
    assert "llvm.load.relative" in clang(source, X86, "-O2", "-fPIC")
    assert stdout_of(source, X86, "-O2", "-fPIC").split() == ["a", "b", "c", "none"]


def test_strict_floating_point_gives_what_the_plain_forms_do():
    source = r"""
        int printf(const char *, ...);
        int main(void) {
          for (int i = -3; i < 4; i++) {
            double x = i * 0.7 + 0.25;
            float y = x / (unsigned)(i + 9) - 1;
            printf("%a %a %d %d %ld %d ", x * x + y, __builtin_fma(x, x, y), x < y, x != y,
                   __builtin_lround(x), (int)x);
            printf("%a %a %a\n", __builtin_floor(x), __builtin_fmax(x, y), __builtin_powi(x, i));
          }
        }"""
    flags = (X86, "-fno-math-errno")
    assert "constrained.fcmps" in clang(source, *flags, "-ffp-model=strict")
    strict = stdout_of(source, *flags, "-ffp-model=strict")
    assert strict == stdout_of(source, *flags)


def test_another_rounding_mode_is_unsupported():
    call = (
        "%r = call float @llvm.experimental.constrained.fadd(float 1.0, float 1.0, "
        'metadata !"round.upward", metadata !"fpexcept.ignore")'
    )
    assert "round.upward" in run(function("float", call))["error"]["message"]
