"""Corners of the LangRef that random operands do not reach."""

import pytest

from running import ending, run
from support import cli_json

P = "poison"
ON = "<2 x i1> splat (i1 true)"
ONES = "<2 x i8> splat (i8 1)"
HALF_POISON = "<2 x i1> <i1 true, i1 poison>"
SNAN, QNAN = "double 0x7FF0000000000001", "double 0x7FF8000000000000"
WIDE = "%w = shl i20000 1, 19998; "
CASES = [
    ("ptr", "getelementptr inbounds i8, ptr @empty, i64 1", P),
    ("ptr", "getelementptr inbounds [0 x i8], ptr @empty, i128 u0x10000000000000000", P),
    ("i2", "call i2 @llvm.vscale()", P),
    ("double", f"call double @llvm.minnum({SNAN}, double 2.0)", "nan"),
    ("double", f"call double @llvm.maxnum({QNAN}, double 2.0)", 2),
    ("double", f"call double @llvm.minimumnum({SNAN}, double 2.0)", 2),
    ("{half, half}", "call ninf {half, half} @llvm.modf(half 0xH7C00)", [P, P]),
    (
        "<2 x i8>",
        f"call <2 x i8> @llvm.experimental.vector.compress({ONES}, {HALF_POISON}, {ONES})",
        [P, P],
    ),
    (
        "i8",
        f"call i8 @llvm.experimental.vector.extract.last.active({ONES}, {HALF_POISON}, i8 0)",
        P,
    ),
    ("<2 x i8>", f"call <2 x i8> @llvm.vp.add({ONES}, {ONES}, {ON}, i32 1)", [2, P]),
    (
        "<2 x i8>",
        f"call <2 x i8> @llvm.vp.shl({ONES}, {ONES}, <2 x i1> <i1 0, i1 1>, i32 2)",
        [P, 2],
    ),
    (
        "<2 x i8>",
        f"call <2 x i8> @llvm.vp.abs(<2 x i8> <i8 -3, i8 -128>, i1 1, {ON}, i32 2)",
        [3, P],
    ),
    ("<2 x half>", f"call <2 x half> @llvm.vp.sitofp({ONES}, {HALF_POISON}, i32 2)", [1, P]),
    (
        "<2 x i1>",
        f'call <2 x i1> @llvm.vp.icmp({ONES}, {ONES}, metadata !"slt", {ON}, i32 1)',
        [0, P],
    ),
    ("<2 x i8>", f"call <2 x i8> @llvm.vp.select({ON}, {ONES}, <2 x i8> poison, i32 1)", [1, P]),
    (
        "half",
        f"call half @llvm.vp.reduce.fmax(half 1.0, <2 x half> <half 3.0, half 4.0>, {ON}, i32 1)",
        3,
    ),
    ("i20000", WIDE + "add nsw i20000 %w, %w", P),
    ("i20000", WIDE + "mul nuw i20000 %w, %w", P),
    ("i20000", WIDE + "lshr i20000 1, %w", P),
    ("i20000", WIDE + "udiv exact i20000 %w, 3", P),
    ("i8", WIDE + "trunc nuw i20000 %w to i8", P),
    ("i8", WIDE + f"extractelement {ONES}, i20000 %w", P),
    ("ptr", WIDE + "getelementptr nusw i8, ptr @empty, i20000 %w", P),
    (
        "i8",
        "%dead = alloca [9 x i8]; %copy = alloca [9 x i8]; "
        "call void @llvm.lifetime.end(ptr %dead); "
        "call void @llvm.memcpy(ptr %copy, ptr %dead, i64 9, i1 false); "
        "%last = getelementptr i8, ptr %copy, i64 8; load i8, ptr %last",
        P,
    ),
]


@pytest.mark.parametrize(("type_", "body", "expected"), CASES)
def test_the_last_instruction_gives(type_, body, expected):
    *before, last = body.split("; ")
    lines = [f"define {type_} @f() {{", *before, f"%r = {last}", f"ret {type_} %r", "}"]
    text = "\n".join(["@empty = global [0 x i8] zeroinitializer", *lines])
    assert ending(run(text, entry="f")) == expected


@pytest.mark.parametrize(
    ("parameter", "argument", "expected"),
    [
        ("i8 range(i8 0, 5)", "4", 4),
        ("i8 range(i8 0, 5)", "5", P),
        ("i8 noundef", "poison", "noundef"),
        ("ptr nonnull", "null", P),
        ("ptr dereferenceable(8)", "i32:1", "not-dereferenceable"),
    ],
)
def test_the_attributes_of_the_entry_function_apply(parameter, argument, expected):
    type_ = parameter.split()[0]
    text = f"define {type_} @f({parameter} %x) {{\nret {type_} %x\n}}"
    assert ending(run(text, entry="f", arguments=(argument,))) == expected


def test_a_number_too_long_for_json_is_text():
    text = b"define i20000 @f() {\n%r = shl i20000 -1, 19990\nret i20000 %r\n}"
    assert int(cli_json("run", "-", "--entry", "f", stdin=text)["value"], 16) == -1 << 19990
