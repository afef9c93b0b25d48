"""A theme's few colours, and the style that each meaning gets from them."""

from dataclasses import dataclass
from functools import cache

from rich.style import Style
from textual.theme import Theme


@dataclass(frozen=True, eq=False)
class Palette:
    name: str
    dark: bool
    background: str
    panel: str  # the bars at the top and the foot
    border: str
    text: str
    dim: str
    red: str
    orange: str
    yellow: str
    green: str
    cyan: str
    blue: str
    purple: str
    cursor_row: str
    pc_row: str
    marked_row: str

    @property
    def theme(self) -> Theme:
        return Theme(
            self.name,
            primary=self.blue,
            secondary=self.purple,
            accent=self.cyan,
            warning=self.orange,
            error=self.red,
            success=self.green,
            foreground=self.text,
            background=self.background,
            surface=self.background,
            panel=self.panel,
            dark=self.dark,
            variables={
                "border-blurred": self.border,
                "block-cursor-background": self.cursor_row,
                "block-cursor-foreground": self.text,
                "block-cursor-blurred-background": self.cursor_row,
                "text-muted": self.dim,
            },
        )

    def meanings(self) -> dict[str, str]:
        """Every state that has a colour here also has a glyph or a word on the screen."""
        series = (self.blue, self.green, self.purple, self.orange, self.cyan, self.yellow)
        return {
            **{word: word for word in ("bold", "italic", "underline", "reverse", "strike")},
            "base": f"{self.text} on {self.background}",
            "bar": f"{self.text} on {self.panel}",
            "rule": self.border,
            "dim": self.dim,
            "strong": "bold",
            "heading": f"bold {self.blue}",
            "accent": self.cyan,
            "key": f"bold {self.blue}",
            "ok": self.green,
            "warning": self.orange,
            "error": f"bold {self.red}",
            # The run
            "value": self.green,
            "poison": f"bold {self.red}",
            "undef": f"bold {self.yellow}",
            "pc": f"bold {self.green}",
            "breakpoint": self.red,
            "changed": f"bold {self.cyan}",
            "read": self.cyan,
            "write": self.orange,
            # Graphs, maps and differences
            "fusion": f"bold {self.purple}",
            "cluster": self.cyan,
            "critical": self.orange,
            "divergent": f"bold {self.orange}",
            "added": self.green,
            "removed": self.red,
            **{f"series{index}": colour for index, colour in enumerate(series)},
            # Syntax
            "keyword": self.purple,
            "type": self.cyan,
            "local": self.text,
            "global": self.blue,
            "label": f"bold {self.blue}",
            "number": self.orange,
            "string": self.green,
            "comment": f"italic {self.dim}",
            "match": f"{self.background} on {self.yellow}",
            # Whole rows
            "cursor-row": f"on {self.cursor_row}",
            "pc-row": f"on {self.pc_row}",
            "marked-row": f"on {self.marked_row}",
        }


@cache
def style_of(palette: Palette, meanings: str) -> Style:
    """The style for space-separated meanings. Later ones win."""
    known = palette.meanings()
    return Style.chain(Style(), *(Style.parse(known[meaning]) for meaning in meanings.split()))
