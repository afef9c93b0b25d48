"""The theme without colour, for NO_COLOR: weight, underlining and reversal alone."""

from dataclasses import fields, replace

from textual.theme import BUILTIN_THEMES, Theme

from irdebug.themes.palette import Palette

_STYLES = {
    **dict.fromkeys("poison undef error heading key pc fusion divergent label".split(), "bold"),
    **dict.fromkeys("changed warning strong pc-row".split(), "bold"),
    **dict.fromkeys("dim comment rule".split(), "dim"),
    **dict.fromkeys("match bar".split(), "reverse"),
    **{word: word for word in ("bold", "italic", "underline", "reverse", "strike")},
    "cursor-row": "underline",
    "marked-row": "italic",
}


class Monochrome(Palette):
    def __init__(self) -> None:
        super().__init__("monochrome", True, *["default"] * (len(fields(Palette)) - 2))

    @property
    def theme(self) -> Theme:
        plain, native = "ansi_default", BUILTIN_THEMES["ansi-dark"]
        variables = native.variables | {
            "border-blurred": plain,
            "block-cursor-background": plain,
            "block-cursor-foreground": plain,
            # Textual's lists drop "reverse".
            "block-cursor-text-style": "bold underline",
            "block-cursor-blurred-text-style": "bold underline",
            "input-cursor-text-style": "reverse",
        }
        return replace(
            native,
            name=self.name,
            primary=plain,
            secondary=plain,
            accent=plain,
            variables=variables,
        )

    def meanings(self) -> dict[str, str]:
        return {meaning: _STYLES.get(meaning, "none") for meaning in super().meanings()}
