"""`set` is the one way to change the target, and it checks with LLVM."""

import pytest

from irdebug.backend.target import Target
from irdebug.errors import InputError

from driving import Screen, asynchronous, session_on, transcript

X86 = """
    target triple = "x86_64-unknown-linux-gnu"
    define i32 @main() {
      ret i32 0
    }
"""
ARM = "aarch64-unknown-linux-gnu"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("set cpu bogus", "no CPU bogus for x86_64"),
        ("set cpu skylak", "Did you mean skylake"),
        ("set features +avx,+bogus", "no feature bogus"),
        ("set triple arch64", "no back end .* Did you mean aarch64"),
        ("set function mian", "Did you mean"),
        ("set strategy best", "not one of hybrid"),
        ("start main --cpu bogus --seed 3", "no CPU bogus"),
        ("start main --cpu atom --arg 1 --arg 2", "argument"),
    ],
)
def test_a_refused_setting_changes_nothing(line, message):
    session = session_on(X86, Target(cpu="znver4"))
    before = session.settings, session.debugger
    with pytest.raises(InputError, match=message):
        session.execute(line)
    assert (session.settings, session.debugger) == before


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0)])
def test_the_parts_of_a_target_can_be_set_in_any_order(order):
    session = session_on(X86, Target(cpu="znver4", features="+avx"))
    lines = [f"set triple {ARM}", "set cpu ampere1", "set features +fuse-aes"]
    transcript(session, *(lines[index] for index in order))
    assert session.target == Target(ARM, "ampere1", "+fuse-aes")


def test_what_changes_along_with_a_setting_is_told():
    session = session_on(X86)
    assert transcript(session, "set cpu ampere1") == f"cpu is ampere1; triple is {ARM}"
    assert transcript(session, "set cpu atom") == "cpu is atom; triple is unset"
    assert transcript(session, "set triple riscv64") == "triple is riscv64; cpu is unset"
    assert transcript(session, "set triple") == "triple is unset"


def test_only_a_change_of_compilation_enters_the_history():
    session = session_on(X86)
    transcript(session, "set seed 3", "set cpu atom", "set cpu atom", "set fusion off")
    assert [settings.target.cpu for settings in session.configuration.history] == ["", "atom"]
    session.execute("demo poison")
    assert session.configuration.history == ()


@asynchronous
async def test_m_offers_the_cpus_of_the_target():
    session = session_on(X86)
    async with Screen(session) as screen:
        await screen.press("m", *"znver4", "enter")
    assert session.target == Target(cpu="znver4")
