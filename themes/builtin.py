"""The themes."""

from dataclasses import replace

from irdebug.themes.monochrome import Monochrome
from irdebug.themes.palette import Palette

DARK = Palette(
    name="dark",
    dark=True,
    background="#14171f",
    panel="#222736",
    border="#3b4358",
    text="#d5dae6",
    dim="#818ba3",
    red="#ff6b7a",
    orange="#f5a871",
    yellow="#f2d06b",
    green="#8fd694",
    cyan="#6fd0dc",
    blue="#7fb0ff",
    purple="#c9a0f5",
    cursor_row="#2d3650",
    pc_row="#1e3a2e",
    marked_row="#2a2540",
)
LIGHT = Palette(
    name="light",
    dark=False,
    background="#fcfcfa",
    panel="#e8eaef",
    border="#b4bac8",
    text="#23272f",
    dim="#646c7d",
    red="#c2182f",
    orange="#a84e08",
    yellow="#856200",
    green="#1d7430",
    cyan="#086f80",
    blue="#1c57c4",
    purple="#7a35b8",
    cursor_row="#dce5f7",
    pc_row="#d8f0da",
    marked_row="#eee4f8",
)
# For a projector: black on white survives a bright room best.
HIGH_CONTRAST = Palette(
    name="high-contrast",
    dark=False,
    background="#ffffff",
    panel="#e2e2e2",
    border="#000000",
    text="#000000",
    dim="#3a3a3a",
    red="#960000",
    orange="#6e2d00",
    yellow="#503c00",
    green="#004d12",
    cyan="#004553",
    blue="#0020b0",
    purple="#600096",
    cursor_row="#c8dcff",
    pc_row="#fff36b",
    marked_row="#f0d8ff",
)
# No two meanings differ by red against green: what is good is blue, and what is bad is orange.
COLOUR_BLIND = replace(
    DARK,
    name="colour-blind",
    red="#ff8a3d",
    orange="#e8c9a0",
    yellow="#f5ec5a",
    green="#6cc3f5",
    cyan="#c2e6f2",
    blue="#8fa6ff",
    purple="#e8a5cf",
    pc_row="#12395c",
    cursor_row="#353a48",
    marked_row="#3a2f22",
)
MONOCHROME = Monochrome()
PALETTES = {p.name: p for p in (DARK, LIGHT, HIGH_CONTRAST, COLOUR_BLIND, MONOCHROME)}
