from difflib import unified_diff
from random import Random

from irdebug.ir import diffs


def test_hunks_are_those_of_a_unified_diff():
    random = Random(1)
    for _ in range(300):
        before = random.choices("abcdefgh", k=random.randrange(30))
        after = [random.choice("xy") if random.random() < 0.1 else line for line in before]
        del after[random.randrange(30) : random.randrange(30)]
        context = random.randrange(4)
        found = []
        for hunk in diffs.hunks(before, after, context):
            found += [hunk.header, *(sign + text for sign, text in hunk.lines)]
        assert found == list(unified_diff(before, after, n=context, lineterm=""))[2:]


def test_the_caller_chooses_what_counts_as_a_change():
    before, after = ["br label %a, !llvm.loop !1"], ["br label %a, !llvm.loop !2"]
    assert not list(diffs.hunks(before, after))
    assert [line.sign for line in diffs.diff(before, after, key=str)] == ["-", "+"]


def test_columns_keep_equal_lines_level():
    pairs = diffs.aligned(["a", "b", "c"], ["A", "C", "D"], str.lower, "")
    assert list(pairs) == [("a", "A"), ("b", ""), ("c", "C"), ("", "D")]
