"""A list to choose from shows where it stands."""

import pytest

from irdebug.session.session import Session

from driving import Screen, asynchronous, session_on

KERNEL = "define amdgpu_kernel void @k() {\n ret void\n}"
ON_ZEN = """
    target triple = "x86_64-pc-linux-gnu"
    define void @f() "target-cpu"="znver4" { ret void }
"""


@pytest.mark.parametrize(
    ("text", "setting", "current"),
    [
        (KERNEL, "cpu", "gfx90a"),
        (ON_ZEN, "cpu", "znver4"),
        (ON_ZEN, "triple", "x86_64-pc-linux-gnu"),
    ],
)
def test_a_list_starts_on_what_is_in_use(text, setting, current):
    session, requests = session_on(text), []
    session.attach(lambda request: requests.append(request) or True)
    session.execute(f"choose {setting}")
    assert requests[-1].choices[requests[-1].current].label == current


@asynchronous
async def test_the_selection_shows_without_colour(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with Screen(Session()) as screen:
        await screen.press("D", "down")
        strips = screen.app.screen._compositor.render_strips()
        marked = "".join(part.text for strip in strips for part in strip if part.style.underline)
        assert "poison" in marked
        assert "undef" not in marked
