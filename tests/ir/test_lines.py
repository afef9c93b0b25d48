"""Every instruction is found on its line of the user's own text."""

import pytest

from irdebug.demangle import demangle
from irdebug.ir.load import load_bytes

from support import clang, module

AWKWARD = r"""
    ; define void @decoy() { ret void }
    @"odd name" = global [9 x i8] c"; add }\22\00"
    @table = global [2 x i32] zeroinitializer
    define i32 @one(i32 %x) { %y = add i32 %x, 1 ret i32 %y } define void @two() { ret void }

    define i32 @"with \22quotes\22"(i32 %"a b",
                                    ptr %p) {
    "the entry":                  ; ret i32 0
      /* store i32 0, ptr %p
         br label %add */
      switch i32 %"a b", label %add [
        i32 0, label %ret
        i32 1, label %ret
      ]
    add:
      %old = atomicrmw volatile add ptr %p, i32 1 seq_cst
      store i32 %old,
            ptr getelementptr inbounds (i32, ptr @table, i64 1)
      %r =
        tail call i32 @one(i32 ptrtoint (ptr @table to i32))
      br label %ret
    ret: ret i32 2
    }
"""


def places(function):
    return [(i.opcode, i.line, i.end_line) for i in function.instructions]


def test_comments_quotes_and_instructions_over_several_lines():
    function = module(AWKWARD).function('with "quotes"')
    assert places(function) == [
        ("switch", 11, 14),
        ("atomicrmw", 16, 16),
        ("store", 17, 18),
        ("call", 19, 20),
        ("br", 21, 21),
        ("ret", 22, 22),
    ]
    assert [(b.name, b.line) for b in function.blocks] == [
        ("the entry", 8),
        ("add", 15),
        ("ret", 22),
    ]
    assert [p.name for p in function.parameters] == ["%a b", "%p"]
    assert (function.line, function.end_line) == (6, 23)


def test_two_functions_on_one_line():
    loaded = module(AWKWARD)
    assert [(i.function, i.opcode) for i in loaded.instructions_at(4)] == [
        ("one", "add"),
        ("one", "ret"),
        ("two", "ret"),
    ]
    assert loaded.globals["odd name"].line == 2
    assert loaded.function_at(1) is None


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: b"\xef\xbb\xbf" + text.encode(),
        lambda text: text.replace("decoy", "d\xe9coy").encode("latin-1"),
    ],
    ids=["crlf", "bom", "latin-1 comment"],
)
def test_the_way_a_file_was_saved_makes_no_difference(encode):
    plain = module(AWKWARD)
    saved = load_bytes(encode(plain.text), "test.ll")
    assert saved.printed == plain.printed
    assert [places(f) for f in saved.defined_functions] == [
        places(f) for f in plain.defined_functions
    ]


def test_typed_pointers_and_intrinsics_that_llvm_upgrades():
    function = module("""
        ; This intrinsic became two instructions.
        declare <4 x i32> @llvm.x86.sse2.pcmpeq.d(<4 x i32>, <4 x i32>)
        define i32 @f(i32* %p, <4 x i32> %v) {
          %raw = bitcast i32* %p to i8*
          %same = call <4 x i32> @llvm.x86.sse2.pcmpeq.d(<4 x i32> %v, <4 x i32> %v)
          %x = load i32, i32* %p
          ret i32 %x
        }
    """).function("f")
    lines = [(i.opcode, i.line) for i in function.instructions]
    assert lines == [("bitcast", 4), ("icmp", 5), ("sext", 5), ("load", 6), ("ret", 7)]


def test_the_users_numbers_are_kept_where_llvm_would_renumber():
    function = module("""
        define i32 @f(i32 %3) {
          %7 = add i32 %3, 1
          br label %10
        10:
          %20 = phi i32 [ %7, %4 ]
          ret i32 %20
        }
    """).function("f")
    assert [i.name for i in function.instructions] == ["%7", "", "%20", ""]
    assert function.instructions[0].operands[0].name == function.parameters[0].name == "%3"
    assert function.blocks[0].successors == (function.blocks[1].name,) == ("10",)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_all_of_clangs_output_is_read(level):
    source = """
        struct Shape { Shape(); virtual ~Shape(); virtual long double area() const; };
        Shape::Shape() {}
        Shape::~Shape() {}
        int risky(int, ...);
        int use(Shape *s, int k) {
          try { return risky(k, s->area()); } catch (int e) { asm("nop"); }
          switch (k) { case 1: return risky(4); case 7: return risky(9, 1); }
          return __atomic_fetch_add(&k, 1, __ATOMIC_SEQ_CST);
        }
    """
    loaded = load_bytes(clang(source, level, "-g", language="c++").encode(), "shape.ll")
    assert any(variable.kind == "alias" for variable in loaded.globals.values())
    instructions = [i for function in loaded.defined_functions for i in function.instructions]
    assert {"invoke", "landingpad"} <= {i.opcode for i in instructions}
    for instruction in instructions:
        assert f"{instruction.opcode} " in loaded.lines[instruction.line - 1] + " "


def test_rusts_older_mangling_loses_its_escapes():
    symbol = "_ZN49_$LT$usize$u20$as$u20$core..iter..range..Step$GT$7forward17h0123456789abcdefE"
    assert demangle(symbol) == "<usize as core::iter::range::Step>::forward"
