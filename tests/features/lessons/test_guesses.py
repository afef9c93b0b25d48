"""A guess is right, wrong or unclear, however a student writes it."""

import pytest

from irdebug.session.probes import UnclearGuess, find_probe, number, yes_or_no

from driving import session_on

PROGRAM = """
    define i32 @main() {
    entry:
      %n = add i32 38, 1
      %minus = sub i8 0, 2
      %b = icmp eq i32 %n, 39
      %drawn = add i8 undef, 0
      %bad = add nsw i8 127, 1
      %third = fdiv double 1.0, 3.0
      %lanes = add <2 x i8> <i8 1, i8 -2>, zeroinitializer
      br label %shrink
    shrink:
      ret i32 0
    }
"""


def verdicts(solution, guesses):
    def verdict(guess):
        try:
            return solution.accepts(guess)
        except UnclearGuess:
            return None

    return {verdict(guess) for guess in guesses.split("|")}


@pytest.mark.parametrize(
    ("probe", "right", "wrong", "unclear"),
    [
        ("value %n", "i32 39|39.|%n = 39|`0x27`|%n is i32 39", "-39|undef|4294967335", "39 or 40"),
        ("value %minus", "-2|254|i8 -2", "2|two|poison", "minus"),
        ("value %b", "%b = 1|true|Yes!|i1 true", "0|no", "maybe"),
        ("value %drawn", "i8 undef|?|Undef.|any", "0|poison", "dunno"),
        ("value %bad", "Poison!|i8 poison|! poison", "-128|undef", "dunno"),
        ("value %third", "0.333|.33|1/3|double 0.3333333", "0|0.3|0.34|0.334|1e999", "1/0|a lot"),
        ("value %lanes", "<1, -2>|<i8 1, i8 -2>|1 -2", "<1, 2>", ""),
        ("block", "shrink:|%shrink|label %shrink", "entry:", "the second"),
        ("outcome", "OK.|fine", "ub|out-of-bounds|undefined behavior", "dunno"),
    ],
)
def test_guesses_about_the_run(probe, right, wrong, unclear):
    session = session_on(PROGRAM)
    session.execute("continue")
    found, argument = find_probe(probe)
    solution = found.read(session, argument)
    assert verdicts(solution, right) == {True}
    assert verdicts(solution, wrong) == {False}
    assert not unclear or verdicts(solution, unclear) == {None}


@pytest.mark.parametrize(
    ("solution", "right", "wrong", "unclear"),
    [
        (number(8), "8 cycles|8.|Eight|line 8", "-8|9 cycles|8 KiB", "8 or 9|8 thousand|8.5|0,8"),
        (number(1024), "1,024 bytes|1 KiB|0x400", "1", "lots"),
        (yes_or_no(True), "Yes!|y|TRUE", "No.|n", "yes and no"),
    ],
)
def test_numbers_and_words(solution, right, wrong, unclear):
    assert verdicts(solution, right) == {True}
    assert verdicts(solution, wrong) == {False}
    assert verdicts(solution, unclear) == {None}
