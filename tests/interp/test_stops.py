"""Each way that a run can end, with its status and kind."""

import tracemalloc

import pytest

from running import ending, finished, run
from support import DEMOS, cli, cli_json, module

DECLARATIONS = """
@fixed = constant i32 1
@percent_d = constant [3 x i8] c"%d\\00"
@unended = constant [2 x i8] c"ab"
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare ptr @_Znam(i64)
declare void @_ZdlPv(ptr)
declare void @free(ptr)
declare i64 @strlen(ptr)
declare i32 @printf(ptr, ...)
declare ptr @popen(ptr, ptr)
declare i32 @fork()
declare void @__cxa_throw(ptr, ptr, ptr)
declare double @strcmp(double)
declare void @abort()
define ptr @local() {
  %gone = alloca i32
  ret ptr %gone
}
define i32 @second(i32 %n, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %first = va_arg ptr %list, i32
  %second = va_arg ptr %list, i32
  ret i32 %second
}
define void @forever() {
  call void @forever()
  ret void
}
"""
HEAP = "%p = call ptr @malloc(i64 8); "
ENDINGS = {
    "ub division-by-zero": "%r = urem <2 x i8> splat (i8 1), <i8 1, i8 0>",
    "ub division-overflow": "%r = sdiv i8 -128, -1",
    "ub out-of-bounds": HEAP + "%q = getelementptr i8, ptr %p, i64 8; store i8 0, ptr %q",
    "ub out-of-bounds in a string": "%n = call i64 @strlen(ptr @unended)",
    "ub out-of-bounds in the arguments": "%n = call i32 (i32, ...) @second(i32 0, i32 1)",
    "ub misaligned": "%p = alloca i64, align 4; store i64 0, ptr %p, align 8",
    "ub write-to-constant": "%old = atomicrmw add ptr @fixed, i32 1 seq_cst",
    "ub use-after-free": HEAP + "%q = call ptr @realloc(ptr %p, i64 4); store i8 0, ptr %p",
    "ub use-after-return": "%p = call ptr @local(); store i8 0, ptr %p",
    "ub use-after-return of a stack restored": "%s = call ptr @llvm.stacksave(); %p = alloca i8; "
    "call void @llvm.stackrestore(ptr %s); store i8 0, ptr %p",
    "ub double-free": HEAP + "call void @free(ptr %p); call void @free(ptr %p)",
    "ub invalid-free": "call void @free(ptr @fixed)",
    "ub mismatched-free": "%p = call ptr @_Znam(i64 8); call void @_ZdlPv(ptr %p)",
    "ub invalid-pointer": HEAP + "%n = ptrtoaddr ptr %p to i64; %q = inttoptr i64 %n to ptr; "
    "store i8 0, ptr %q",
    "ub overlapping-copy": HEAP + "%q = getelementptr i8, ptr %p, i64 1; "
    "call void @llvm.memcpy(ptr %q, ptr %p, i64 2, i1 false)",
    "ub false-assumption": 'call void @llvm.assume(i1 true) ["nonnull"(ptr null)]',
    "ub format-mismatch": "call i32 (ptr, ...) @printf(ptr @percent_d, double 1.0)",
    "ub unwritten-string": HEAP + "%n = call i64 @strlen(ptr %p)",
    "ub null-pointer": "%v = call <2 x i8> @llvm.masked.load(ptr null, <2 x i1> <i1 0, i1 1>, "
    "<2 x i8> poison)",
    "ub vector-length": "%v = call <1 x i32> @llvm.vp.load(ptr @fixed, <1 x i1> <i1 1>, i32 2)",
    "ub overflow": "%n = call i2 @llvm.experimental.cttz.elts(<8 x i1> zeroinitializer, i1 0)",
    "ub division-by-poison": "%r = call i8 @llvm.sdiv.fix(i8 1, i8 poison, i32 2)",
    "ub division-by-zero of poison": "%r = call i8 @llvm.sdiv.fix(i8 poison, i8 0, i32 2)",
    "ub out-of-bounds by a vast length": "%n = shl i20000 1, 19998; "
    "call void @llvm.memset(ptr @fixed, i8 0, i20000 %n, i1 false)",
    "aborted abort": "call void @abort()",
    "aborted trap": "call void @llvm.trap()",
    "unsupported unsupported programs": "call ptr @popen(ptr @percent_d, ptr @percent_d)",
    "unsupported unsupported processes": "call i32 @fork()",
    "ub invalid-exception": "call void @__cxa_throw(ptr null, ptr null, ptr null)",
    "unsupported unsupported assembly": 'call void asm "rdtsc", ""()',
    "unsupported unsupported prototype": "call double @strcmp(double 1.0)",
    "unsupported unsupported bundle": 'call void @llvm.assume(i1 true) ["nonnull"(i32 1)]',
    "limit value-size": "%v = call <vscale x 400000 x i8> @llvm.stepvector()",
    "limit value-size by a cast": "%v = bitcast i2000000 0 to <2000000 x i1>",
    "limit max-stack-depth": "call void @forever()",
    "limit max-mem": "%p = alloca i8, i64 1152921504606846976",
    "limit max-steps": "br label %spin; spin: br label %spin; after:",
}


def main_with(body):
    return DECLARATIONS + "define void @main() {\n" + body.replace("; ", "\n") + "\nret void\n}"


@pytest.mark.parametrize("case", ENDINGS)
def test_how_a_run_ends(case):
    report = run(main_with(ENDINGS[case]), max_steps=200_000, max_stack_depth=2000)
    assert [report["status"], ending(report)] == case.split()[:2]


@pytest.mark.parametrize(
    "body",
    [
        HEAP + "%n = ptrtoint ptr %p to i64; %q = inttoptr i64 %n to ptr; store i8 0, ptr %q",
        "call void @llvm.memcpy(ptr null, ptr null, i64 0, i1 false); call void @free(ptr null)",
        "%v = call <2 x i8> @llvm.masked.load(ptr null, <2 x i1> zeroinitializer, <2 x i8> poison)",
        "%f = freeze i1 undef; br i1 %f, label %next, label %next; next:",
        "%n = call i32 (i32, ...) @second(i32 0, i32 1, i32 2); %r = udiv i32 1, %n",
    ],
)
def test_what_is_allowed_raises_nothing(body):
    report = run(main_with(body))
    assert (report["status"], report["findings"]) == ("ok", [])


def test_a_report_tells_where_the_object_began_and_ended(tmp_path):
    path = tmp_path / "freed.ll"
    path.write_text(main_with(HEAP + "call void @free(ptr %p); store i8 0, ptr %p"))
    done = cli("run", path)
    assert done.returncode == 1
    assert "heap1 was allocated here:\n    33 | %p = call ptr @malloc(i64 8)" in done.stderr
    assert "it was freed here:\n    34 | call void @free(ptr %p)" in done.stderr


def test_recursion_ten_thousand_deep():
    text = """
        define i32 @depth(i32 %n) {
          %done = icmp eq i32 %n, 0
          br i1 %done, label %base, label %deeper
        deeper:
          %less = sub i32 %n, 1
          %below = call i32 @depth(i32 %less)
          %sum = add i32 %below, 1
          ret i32 %sum
        base:
          ret i32 0
        }"""
    assert ending(run(text, entry="depth", arguments=("10000",))) == 10000


def test_a_large_zeroed_global_costs_about_its_size():
    loaded = module(
        """
        @big = global [100000000 x i8] zeroinitializer
        define i8 @f() {
          store i8 7, ptr getelementptr (i8, ptr @big, i64 99999999)
          %last = load i8, ptr getelementptr (i8, ptr @big, i64 99999999)
          ret i8 %last
        }"""
    )
    tracemalloc.start()
    value = finished(loaded, entry="f").outcome.value
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert value == 7
    assert peak < 120_000_000


UNWRITTEN = """
    define i32 @main() {
      %cell = alloca i32
      %value = load i32, ptr %cell
      %odd = trunc i32 %value to i1
      br i1 %odd, label %end, label %end
    end:
      ret i32 0
    }"""


@pytest.mark.parametrize(
    ("options", "status", "line"),
    [
        ({"stop_on_undef": "drawn"}, "undef", 3),
        ({"stop_on_undef": "observed"}, "undef", 5),
        ({"poison_uninit": True}, "ub", 5),
    ],
)
def test_the_flags_that_stop_on_unwritten_memory(options, status, line):
    assert [finding["line"] for finding in run(UNWRITTEN)["findings"]] == [5]
    report = run(UNWRITTEN, **options)
    assert (report["status"], report["error"]["line"]) == (status, line)


def test_each_outcome_has_a_seed_that_gives_it_again():
    outcomes = cli_json("explore", DEMOS / "undef.ll")["outcomes"]
    assert len(outcomes) == 2
    for outcome in outcomes:
        again = cli_json("run", DEMOS / "undef.ll", f"--seed={outcome['seeds'][-1]}")
        assert again["stdout"] == outcome["stdout"]


def test_explore_finds_a_boundary_value_that_chance_would_miss():
    text = b"""define i32 @f() {
        %r = call i32 @llvm.abs(i32 undef, i1 true)
        %s = lshr i32 %r, 31
        ret i32 %s
    }"""
    outcomes = cli_json("explore", "-", "--entry", "f", stdin=text)["outcomes"]
    assert [outcome["value"] for outcome in outcomes] == [0, "poison"]


def test_only_per_use_lets_one_undef_differ_from_itself():
    text = b"define i1 @f(i1 %u) {\n%r = xor i1 %u, %u\nret i1 %r\n}"
    for behavior, expected in (("nondet", {False}), ("per-use", {False, True})):
        flags = ["--entry", "f", "--arg", "undef", "--undef-behavior", behavior]
        outcomes = cli_json("explore", "-", *flags, stdin=text)["outcomes"]
        assert {outcome["value"] for outcome in outcomes} == expected
