"""The tables of x86 and NEON intrinsics on seeded operands, against the processor and QEMU.

A case is a call of what the compiler's headers declare, with braces as in a shell. Each A is an
operand of whatever type is wanted. The same IR then runs natively and in the interpreter.
"""

import math
import platform
import random
import re
import struct
import subprocess
from functools import cache
from pathlib import Path

import pytest

from irdebug.interp.intrinsics import neon, x86, x86_floating
from irdebug.interp.intrinsics.tables import expanded
from irdebug.interp.registry import without_types
from irdebug.ir.load import load_text

from running import finished
from support import clang, oracle, sweep

X86 = {
    "arithmetic": """
        _mm{,256}_{avg_epu8,avg_epu16,mulhi_epi16,mulhi_epu16,mulhrs_epi16,madd_epi16}(A,A)
        _mm{,256}_{maddubs_epi16,sad_epu8,sign_epi8,sign_epi16,sign_epi32}(A,A)
        _mm{,256}_pack{s,us}_epi{16,32}(A,A) _mm{,256}_h{add,sub}{_epi16,_epi32,s_epi16}(A,A)
        _mm{,256}_mpsadbw_epu8(A,A,{0,5,46,59}) _mm_minpos_epu16(A)""",
    "shifts": """
        _mm{,256}_s{ll,rl}{,v}_epi{32,64}(A,A) _mm{,256}_s{ll,rl,ra}_epi16(A,A)
        _mm{,256}_sra{,v}_epi32(A,A) _mm{,256}_s{ll,rl}i_epi{16,32,64}(A,A)
        _mm{,256}_srai_epi{16,32}(A,A)""",
    "choices": """
        _mm{,256}_shuffle_epi8(A,A) _mm256_permutevar8x32_{epi32,ps}(A,A)
        _mm{,256}_permutevar_p{s,d}(A,A) _mm{,256}_blendv_{epi8,ps,pd}(A,A,A)
        _mm{,256}_movemask_{epi8,ps,pd}(A) _mm{,256}_test{z,c,nzc}_p{s,d}(A,A)
        _mm_test{z,c,nzc}_si128(A,A) _mm256_test{z,c,nzc}_si256(A,A)""",
    "memory": """
        _mm_lddqu_si128(A) _mm256_lddqu_si256(A) _mm{,256}_maskload_{ps,pd,epi32,epi64}(A,A)
        (_mm{,256}_maskstore_{ps,pd,epi32,epi64}(A,A,A),0) (_mm_maskmoveu_si128(A,A,A),0)
        _mm_mask_i{32,64}gather_{ps,pd,epi32,epi64}(A,MIDDLE,NEAR(__m128i),A,{1,8})
        _mm256_mask_i32gather_{pd,epi64}(A,MIDDLE,NEAR(__m128i),A,4)
        _mm256_mask_i32gather_{ps,epi32}(A,MIDDLE,NEAR(__m256i),A,2)
        _mm256_mask_i64gather_{ps,pd,epi32,epi64}(A,MIDDLE,NEAR(__m256i),A,4)""",
    "bits": """
        {__bextr,_bzhi,_pdep,_pext}_u{32,64}(A,A) _mm_crc32_u{8,16,32,64}(A,A)
        _{addcarry,subborrow}_u{32,64}(A,A,A,A) _mm_clmulepi64_si128(A,A,{0,1,16,17})""",
    "comparisons": """
        _mm_{min,max}_{p,s}{s,d}(A,A) _mm256_{min,max}_p{s,d}(A,A)
        _mm_cmp_ss(A,A,{0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,17,30})
        _mm_cmp_sd(A,A,{1,4}) cmp_p{s,d}{,_256}(A,A,{2,4})
        _mm_{,u}comi{eq,neq,lt,le,gt,ge}_s{s,d}(A,A)""",
    "conversions": """
        _mm{,256}_round_p{s,d}(A,{0,1,10,3,7}) _mm_round_s{s,d}(A,A,{0,9,2})
        _mm_cvt{,t}s{s,d}_si{32,64}(A) _mm{,256}_cvt{,t}p{s,d}_epi32(A) _mm{,256}_cvtpd_ps(A)
        _mm_cvtsd_ss(A,A) _mm_cvtph_ps(_mm_cvtps_ph(A,0)) _mm256_cvtph_ps(_mm256_cvtps_ph(A,4))""",
    "floats": """
        _mm{,256}_{addsub,hadd,hsub}_p{s,d}(A,A) _mm{,256}_fm{addsub,subadd}_p{s,d}(A,A,A)
        _mm{,256}_dp_ps(A,A,{255,113,166}) _mm_dp_pd(A,A,{49,34}) _mm_insert_ps(A,A,{0,156,226})""",
}
NEON = {
    "arithmetic": """
        v{abd,hadd,rhadd,hsub,max,min,pmax,pmin}{_s8,q_s32,_u16,q_u8}(A,A)
        v{qadd,qsub}{_s8,q_s64,q_u16,b_s8,s_u32,d_u64}(A,A) v{mull,raddhn,rsubhn}_{s,u}{16,32}(A,A)
        v{abs,qabs,qneg}{_s8,q_s16,q_s64,d_s64}(A) vcls{_s8,q_s32}(A) vpadd{_s8,q_u32,q_s64}(A,A)
        vuqadd{_s8,q_s64,s_s32}(A,A) vsqadd{_u8,q_u64,h_u16}(A,A)""",
    "reductions": """
        v{addlv,paddl}{_s8,q_s16,q_s32,q_u8,_u16,_u32}(A) {s,u}{max,min,add}v_{8,16,32}(A)""",
    "products": """
        vqdmull{_s16,_s32,s_s32,h_s16}(A,A) vq{,r}dmulh{_s16,q_s32,s_s32}(A,A)
        vq{,r}dmulh{,q}_lane{,q}_s{16,32}(A,A,1) vqrdml{a,s}h{_s16,q_s32,s_s32}(A,A,A)
        vdot{,q}_{s,u}32(A,A,A) vusdot{,q}_s32(A,A,A) vmul{,q,l}_p8(A,A) vmull_p64(A,A)
        __crc32{,c}{b,h,w,d}(A,A)""",
    "shifts": """
        v{,q}{,r}shl{_s8,q_s32,d_s64,q_u8,_u16,q_u64}(A,A) vqshlu{_n_s8,q_n_s32,d_n_s64}(A,{0,5})
        v{,q}rshrn_n_{s,u}{16,64}(A,{1,8}) vqshrn_n_{s16,u32}(A,3) vq{,r}shrun_n_s{16,64}(A,{1,8})
        vqmovn{_s16,_u64,d_s64,d_u64,h_s16}(A) vqmovun{_s32,d_s64}(A) vrshrq_n_{s,u}8(A,{1,8})
        vsli{_n_u8,q_n_s64}(A,A,{0,7}) vsri{_n_u8,q_n_s64}(A,A,{1,8})""",
    "tables": "vqtbl{1,2,3,4}{,q}_u8(A,A) vqtbx{1,2,3,4}{,q}_u8(A,A,A) vtbl3_u8(A,A)",
    "floats": """
        v{,p}{max,min}{,nm}{_f32,q_f64,q_f16}(A,A) v{max,min}{,nm}v{_f32,q_f32,q_f64}(A)
        v{padd,abd,mulx,cage,cagt}{_f32,q_f64,q_f16}(A,A) v{abd,mulx,cage,cagt}{s_f32,d_f64}(A,A)
        vaddv{_f32,q_f32,q_f64}(A)""",
    "conversions": """
        vcvt{,a,m,n,p}{q_s32_f32,_u32_f32,q_s64_f64,d_u64_f64,_s16_f16}(A)
        vcvtq_n_{s32_f32,u64_f64,f32_s32,f32_u32,f64_s64,f64_u64,f16_s16}(A,{1,16})
        vcvt_f16_f32(A) vcvt_f32_f16(A)""",
    "memory": """
        vld{2,3,4}{,q}{,_dup}_u8(FROM(uint8_t)) vld{2,3,4}q_f32(FROM(float))
        vld1{,q}_u32_x{2,3,4}(FROM(uint32_t)) vld{2,3,4}q_lane_s16(FROM(short),A,5)
        (vst{2,3,4}{,q}_u8(TO(uint8_t),A),0) (vst1q_s16_x{2,3,4}(TO(short),A),0)
        (vst{2,3,4}_lane_f32(TO(float),A,1),0)""",
}
X86_FLAGS = ("--target=x86_64-linux-gnu", "-march=x86-64-v3", "-mpclmul")
NEON_FLAGS = ("--target=aarch64-linux-gnu", "-march=armv8.6-a+fp16+aes")
ROUNDS, ROWS, ROW, RECORD = 32, 251, 64, 80
FLOAT_CODES = {2: "e", 4: "f", 8: "d"}

PROGRAM = """
#include <%(header)s>
alignas(64) static const unsigned char pools[] = "%(pools)s";
// What a call returned or stored, and the size of its lanes if they are floats.
struct alignas(16) Record { unsigned char stored[8], returned[64], float_size; };
Record records[%(rounds)d][%(count)d];
static unsigned turn;
#define INLINE __attribute__((always_inline))
template <class T> constexpr int float_size() {
  if constexpr (requires(T t) { t.val; }) return 0;
  else if constexpr (requires(T t) { t[0]; }) return float_size<__decay(decltype(T()[0]))>();
  else return __is_floating_point(T) ? sizeof(T) : 0;
}
INLINE static const void *row(int pool) {
  turn = turn * 1103515245 + 12345;
  return pools + 64 * (pool * %(rows)d + (turn >> 8) %% %(rows)d);
}
struct Any {
  Record *record;
  template <class T> INLINE operator T *() const { return (T *)record->stored; }
  template <class T> INLINE operator const T *() const { return (const T *)row(0); }
  template <class T> requires(!__is_pointer(T)) INLINE operator T() const {
    return *(const T *)row(float_size<T>() ? __builtin_ctz(float_size<T>()) : 0);
  }
};
template <class T> INLINE void keep(Record *record, T value) {
  if constexpr (float_size<T>()) record->float_size = float_size<T>();
  __builtin_memcpy(record->returned, &value, sizeof value);
}
#define A (Any{record})
#define FROM(T) (const T *)row(0)
#define TO(T) (T *)record->stored
// Older versions of clang call these, where this one writes plain IR.
#ifdef __x86_64__
#define COMPARISON(T, name, intrinsic) T name(T, T, char) asm("llvm.x86." intrinsic);
COMPARISON(__m128, cmp_ps, "sse.cmp.ps") COMPARISON(__m256, cmp_ps_256, "avx.cmp.ps.256")
COMPARISON(__m128d, cmp_pd, "sse2.cmp.pd") COMPARISON(__m256d, cmp_pd_256, "avx.cmp.pd.256")
#else
#define REDUCTIONS(name) \\
  int name##_8(int8x8_t) asm("llvm.aarch64.neon." #name ".i32.v8i8"); \\
  int name##_16(int16x8_t) asm("llvm.aarch64.neon." #name ".i32.v8i16"); \\
  int name##_32(int32x4_t) asm("llvm.aarch64.neon." #name ".i32.v4i32");
REDUCTIONS(smaxv) REDUCTIONS(sminv) REDUCTIONS(saddv)
REDUCTIONS(umaxv) REDUCTIONS(uminv) REDUCTIONS(uaddv)
#endif
#define MIDDLE (pools + 512)
#define NEAR(T) (((T)A & 15) - 8)
extern "C" void run() {
  for (auto &round : records) {
    Record *record = round;
    %(calls)s
  }
}
"""
# Neither needs a C library.
STARTS = {
    X86_FLAGS: """call run; mov $1, %eax; mov $1, %edi; lea records(%rip), %rsi; mov ${size}, %edx
        syscall; mov $60, %eax; xor %edi, %edi; syscall""",
    NEON_FLAGS: """bl run; mov x8, 64; mov x0, 1; ldr x1, =records; ldr x2, ={size}
        svc 0; mov x8, 93; mov x0, 0; svc 0""",
}


def integer_row(rng):
    bits = rng.choice([8, 8, 16, 32, 64, 64])
    top = 1 << bits - 1
    kinds = [
        lambda: rng.getrandbits(bits),
        lambda: rng.choice([0, 1, -1, top, top - 1, top + 1]),
        lambda: rng.randrange(70),
        lambda: rng.randrange(-bits - 2, bits + 2),
        lambda: 0,
    ]
    chosen = rng.sample(kinds, rng.choice([1, 2]))
    lanes = (rng.choice(chosen)() % (2 * top) for _ in range(8 * ROW // bits))
    return b"".join(lane.to_bytes(bits // 8, "little") for lane in lanes)


def float_row(rng, size):
    limits = [2.0**15, 6e4] if size == 2 else [2.0**31, 2.0**31 - 0.5, 2.0**32, 2.0**63, 2.0**64]
    kinds = [
        lambda: rng.choice([0.0, 1.0, math.inf, math.nan, 6e-8, 0.49999999999999994, *limits]),
        lambda: rng.randrange(12) / 2,
        lambda: rng.random() * 2 ** rng.randrange(-4, 6 * size),
    ]
    chosen = rng.sample(kinds, rng.choice([1, 2]))
    lanes = [rng.choice(chosen)() * rng.choice([1, -1]) for _ in range(ROW // size)]
    return struct.pack(f"<{len(lanes)}{FLOAT_CODES[size]}", *lanes)


@cache
def pools():
    rng = random.Random(0)
    rows = [integer_row(rng) for _ in range(ROWS)]
    rows += [float_row(rng, size) for size in FLOAT_CODES for _ in range(ROWS)]
    return "".join(f"\\{byte:o}" for byte in b"".join(rows))


def ir_of(flags, calls, rounds):
    """Not optimised, as that would replace some of the intrinsics."""
    source = PROGRAM % {
        "header": "immintrin.h" if flags == X86_FLAGS else "arm_neon.h>\n#include <arm_acle.h",
        "rows": ROWS,
        "pools": pools(),
        "rounds": rounds,
        "count": len(calls),
        "calls": "\n".join(f"keep(record, {call}); record++;" for call in calls),
    }
    plain = ("-std=c++20", "-ffreestanding", "-w", "-O1", "-Xclang", "-disable-llvm-passes")
    text = clang(source, *flags, *plain, "-fno-strict-aliasing", language="c++")
    command = [oracle("opt-22"), "-S", "-passes=always-inline,sroa,globaldce"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def natively(flags, text, size, folder):
    (folder / "calls.ll").write_text(text)
    (folder / "start.s").write_text(f".globl _start\n_start: {STARTS[flags].format(size=size)}\n")
    link = ["-nostdlib", "-static", f"--ld-path={oracle('ld.lld-22')}", "calls.ll", "start.s"]
    subprocess.run([oracle("clang-22"), *flags, "-w", *link], cwd=folder, check=True)
    emulator = [oracle("qemu-aarch64"), "-cpu", "max"] if flags == NEON_FLAGS else []
    return subprocess.run([*emulator, folder / "a.out"], capture_output=True, check=True).stdout


def comparable(record):
    """A NaN's sign and payload are not modelled, unless it is a mask of all ones."""
    size = record[72]
    if not size:
        return record.hex(" ", -4)
    lanes = [record[at : at + size] for at in range(8, 72, size)]
    numbers = [struct.unpack(f"<{FLOAT_CODES[size]}", lane)[0] for lane in lanes]
    return [
        "ones" if set(lane) == {255} else repr(n) for lane, n in zip(lanes, numbers, strict=True)
    ]


def check(flags, cases, rounds, folder):
    calls = expanded(cases)
    text = ir_of(flags, calls, rounds)
    machine = finished(load_text(text, "calls.ll"), entry="run")
    assert not machine.outcome.error, machine.outcome.error.message
    assert not machine.findings
    records = machine.program.objects["records"]
    assert records.is_plain(0, records.size)
    ours, theirs = records.read_bytes(0, records.size), natively(flags, text, records.size, folder)
    assert len(theirs) == len(ours) == rounds * len(calls) * RECORD
    different = {}
    for number, at in enumerate(range(0, len(ours), RECORD)):
        pair = [comparable(side[at : at + RECORD]) for side in (ours, theirs)]
        if pair[0] != pair[1]:
            different[calls[number % len(calls)]] = pair
    assert not different


def require_x86_64_v3():
    listing = Path("/proc/cpuinfo")
    features = listing.read_text().split() if listing.exists() else []
    if platform.machine() != "x86_64" or not {"avx2", "bmi2", "fma", "f16c"} <= set(features):
        pytest.skip("this processor lacks x86-64-v3")


@pytest.mark.parametrize("family", sweep(X86, sample=["choices"]))
def test_x86(family, tmp_path):
    require_x86_64_v3()
    check(X86_FLAGS, X86[family], ROUNDS, tmp_path)


@pytest.mark.parametrize("family", sweep(NEON, sample=["reductions"]))
def test_neon(family, tmp_path):
    check(NEON_FLAGS, NEON[family], ROUNDS, tmp_path)


def names_in(prefix, *tables):
    return {prefix + name for table in tables for name in expanded(" ".join(table))}


@pytest.mark.sweep
def test_the_cases_reach_every_entry():
    targets = [(X86_FLAGS, X86), (NEON_FLAGS, NEON)]
    texts = [ir_of(flags, expanded(" ".join(cases.values())), 1) for flags, cases in targets]
    called = {without_types(name) for name in re.findall(r"@(llvm\.[\w.]+)", "".join(texts))}
    entries = names_in("llvm.x86.", x86.TABLE, x86_floating.TABLE)
    entries |= names_in("llvm.aarch64.neon.", neon.TABLE)
    entries |= names_in("llvm.aarch64.", neon.SCALAR_TABLE)
    assert not entries - called
