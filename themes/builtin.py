"""The themes."""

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
PALETTES = {palette.name: palette for palette in (DARK, LIGHT)}
