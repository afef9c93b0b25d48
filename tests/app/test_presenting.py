"""Themes, remapped keys, the clicker, pictures and lessons on the screen."""

import json
from xml.etree import ElementTree

import pytest
from rich.color import Color

from irdebug.session.session import Session
from irdebug.themes.builtin import MONOCHROME, PALETTES

from driving import Screen, asynchronous, session_on
from support import DEMOS

POISON = (DEMOS / "poison.ll").read_text()


def luminance(colour):
    channels = Color.parse(colour).get_truecolor().normalized
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05


@pytest.mark.parametrize(
    "palette", [p for p in PALETTES.values() if p is not MONOCHROME], ids=lambda p: p.name
)
def test_every_colour_has_the_contrast_that_wcag_asks_for(palette):
    least = 7 if palette.name == "high-contrast" else 4.5
    for name in "text dim red orange yellow green cyan blue purple".split():
        pair = [luminance(getattr(palette, name)), luminance(palette.background)]
        assert max(pair) / min(pair) >= least, name


@asynchronous
async def test_the_theme_and_keys_are_remembered(tmp_path):
    async with Screen(session_on(POISON)) as screen:
        await screen.press("ctrl+t", "down", "enter")
        await screen.command("bind f10 step 3")
    stored = json.loads((tmp_path / "settings.json").read_text())
    assert stored == {"version": 1, "theme": "light", "keys": {"f10": "step 3"}}
    session = session_on(POISON)
    async with Screen(session) as screen:
        await screen.press("f10")
        assert (screen.app.theme, session.machine.steps) == ("light", 3)


@pytest.mark.parametrize("content", ["{oops", '{"version": 2, "theme": "light"}', '{"keys": [1]}'])
@asynchronous
async def test_settings_that_cannot_be_read_are_reported_and_kept(tmp_path, content):
    (tmp_path / "settings.json").write_text(content)
    async with Screen(session_on(POISON)) as screen:
        assert "The settings in" in screen.text()
        await screen.command("theme high-contrast")
        assert screen.app.theme == "high-contrast"
    assert (tmp_path / "settings.json").read_text() == content


@asynchronous
async def test_no_color_gives_monochrome(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with Screen(session_on(POISON)) as screen:
        await screen.press("c", "w")
        styles = {s.style for strip in screen.app.screen._compositor.render_strips() for s in strip}
        colours = {colour for style in styles if style for colour in (style.color, style.bgcolor)}
        assert all(colour is None or colour.is_default for colour in colours)


@asynchronous
async def test_zoom_the_clicker_and_play():
    session = session_on(POISON)
    async with Screen(session) as screen:
        await screen.press("f5", "pagedown", "pagedown", "right", "pageup")
        assert session.machine.steps == 2
        await screen.press("1", "z")
        assert "%goal" in screen.text()
        assert "define" not in screen.text()
        await screen.command("break 8")
        await screen.command("play 50")
        assert session.frame.instruction.line == 8


@asynchronous
async def test_a_screenshot_is_a_self_contained_svg(tmp_path):
    async with Screen(session_on(POISON)) as screen:
        await screen.command(f"screenshot {tmp_path}/slide")
        await screen.settle()
    svg = (tmp_path / "slide.svg").read_text()
    assert "@midpoint" in "".join(ElementTree.fromstring(svg).itertext())
    assert 'url("http' not in svg


@pytest.mark.parametrize("size", [(80, 24), (140, 45)])
@asynchronous
async def test_a_lesson_by_keys(size):
    session = Session()
    async with Screen(session, size, lambda: session.perform("lesson ssa")) as screen:
        await screen.press("pagedown", "c", "A", *"shrink", "enter")
        assert "✓ Right. The answer is %shrink." in screen.text("lesson")
        assert "▶" in screen.text("ir")
        await screen.press("<")
        assert "One name, one definition" in screen.text("lesson")
