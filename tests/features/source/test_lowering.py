"""What is said of each kind of statement, and which IR is marked for it."""

import pytest

from irdebug.debug.source.outline import outline

from driving import transcript

# A demo, a piece of one of its lines, the blocks that are named, and something that is said.
CASES = [
    ("statements", "if (x < lim", "entry if.then if.else if.end5", "picks an arm"),
    ("statements", "else if", "if.else if.then3 if.end", "picks an arm"),
    ("statements", "return limits", "return", "stores its value in %retval"),
    ("statements", "return sum", "", "no return block"),
    ("statements", "for (", "for.cond for.body for.inc for.end", "\nmustprogress"),
    ("statements", "continue;", "for.inc", "next round"),
    ("statements", "break;", "for.end", "after the nearest loop"),
    ("statements", "while (b", "while.cond while.body while.end", "test comes first"),
    ("statements", "do {", "do.body do.cond land.rhs land.end do.end", "\nmustprogress"),
    ("statements", "case 1:", None, "case 1; with no break, it falls through into %sw.bb1"),
    ("statements", "case 3", None, "cases 3 to 5"),
    (
        "statements",
        "switch",
        "entry sw.bb sw.bb1 sw.bb3 sw.bb4 sw.caserange sw.default sw.epilog",
        "the case of a wide range\n",
    ),
    ("statements", "goto done", "done", "named after the label"),
    ("statements", "again:", "again", "A label starts a block"),
    ("statements", "goto *", "indirectgoto", "one indirectbr"),
    ("statements", "sizeof", "", "only the then arm"),
    ("statements", "x += 8", "", "is a constant that rules it out"),
    ("statements", "while (1)", "while.body while.end", "no mustprogress"),
    ("cleanups", "for (", "for.cond for.body cleanup cleanup.cont for.inc for.end", "__begin"),
    ("cleanups", "break;", "cleanup", "stores a number"),
    ("hints", "unlikely", "entry if.then if.end", "expected to be false"),
    ("hints", "assume", "", "undefined if it is false"),
    ("hints", "for (", None, "llvm.loop.unroll.count is 4"),
    ("hints", "musttail", "", "reuse this function's frame"),
    ("hints", "  {", "", "function of its own, @__captured_stmt"),
    ("hints", "negl", "", "opaque to LLVM"),
    ("hints", "__asm__ goto", "asm.fallthrough", "callbr"),
    ("convergence", "int rounds", "", "entered the function together"),
    ("convergence", "while (", None, "made anew in each round"),
    ("convergence", "= wave_step", "", "threads that %1 stands for"),
]


@pytest.mark.parametrize(("name", "piece", "blocks", "said"), CASES)
def test_a_statement_of_the_demos(demo, name, piece, blocks, said):
    session = demo(name)
    (text,) = session.module.sources.values()
    line = next(n for n, words in enumerate(text.splitlines(), 1) if piece in words)
    shown = transcript(session, f"lowering {line}")
    named = [row.split()[0][1:] for row in shown.splitlines() if row[0] == "%"]
    assert said in shown
    assert blocks is None or named == blocks.split()
    assert set(named) <= {
        session.module.block_at(line)[1].name for line in session.selection.marked
    }


def test_weights_and_what_cannot_be_told_after_optimisation(compiled):
    text = "void g(void);\nvoid f(int n) {\n  if (n) [[clang::unlikely]] g();\n}"
    shown = transcript(compiled(text, "1", flags=("-std=c23",)), "lowering 3")
    assert "no longer tell their jobs" in shown
    assert "%if.end 2000, %if.then 1." in shown
    nameless = compiled(text, flags=("-std=c23", "-fdiscard-value-names"))
    assert "-fno-discard-value-names" in transcript(nameless, "lowering 3")


def test_a_macro_keeps_its_blocks_from_the_statement_around_it(compiled):
    session = compiled("""
        #define CLAMP(x) do { if (x > 9) x = 9; } while (0)
        int f(int n) {
          if (n)
            CLAMP(n);
          return n;
        }
    """)
    for line, blocks in ((3, "entry if.then if.end2"), (4, "do.body if.then1 if.end")):
        rows = transcript(session, f"lowering {line}").splitlines()[1:]
        assert [row.split()[0][1:] for row in rows][:3] == blocks.split()


def test_the_outline_sees_through_comments_strings_and_initializers():
    text = """int f() { /* if ( */ int a[] = {1, 2}, é; // }
    #define X {
    auto s = R"x(})x"; for (int v : a) [&] { return '}'; }(); x: y = a ? 1'0 : 2; }"""
    found = [(s.kind, s.start) for line in (1, 3) for s in outline(text).on_line(line)]
    assert found == [
        ("definition", (1, 1)),
        ("simple", (1, 22)),
        ("definition", (1, 1)),
        ("simple", (3, 5)),
        ("range-for", (3, 24)),
        ("simple", (3, 40)),
        ("return", (3, 46)),
        ("label", (3, 63)),
        ("simple", (3, 66)),
    ]


@pytest.mark.parametrize("text", ["}{)(", "if", "do", "case", "[[", "else;", "{" * 5000, "for(}"])
def test_the_outline_survives_anything(text):
    assert outline(text).kind == "file"


def test_a_pragma_goes_with_its_statement_and_a_comment_with_none(compiled):
    session = compiled("""
        int f(int n) {
          // a note
          /* another */
        #pragma clang __debug captured
          { n++; }
          /* once */ if (__builtin_expect(n, 0)) n--;
          return n;
        }""")
    for line in (2, 3):
        assert transcript(session, f"lowering {line}") == "No statement is on this line."
    assert "moved into a function of its own" in transcript(session, "lowering 4")
    assert "drops this hint at -O0" in transcript(session, "lowering 6")
