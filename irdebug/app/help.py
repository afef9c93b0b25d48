"""The help screen's text, made from the command table."""

from rich.console import Group, RenderableType
from rich.table import Table

from irdebug.app.keymap import Keymap
from irdebug.session.commands import Command, by_feature
from irdebug.session.kit import Session
from irdebug.themes.palette import Palette
from irdebug.view.rows import with_code
from irdebug.widgets.paint import as_text

_LEGEND = [
    ("▶", "pc"), (" next to run  ", ""), ("●", "breakpoint"), (" breakpoint  ", ""),
    ("?", "undef"), (" from undef  ", ""), ("!", "poison"), (" poison  ", ""),
    ("✗", "error"), (" stopped here", ""),
]  # fmt: skip
_MOVING = (
    "Arrows, j, k and the mouse move. Ctrl+p finds a command by name. In every pane, [ ] change "
    "the view, < > the item, { } step, and Backspace goes back."
)


def help_table(palette: Palette, keymap: Keymap, session: Session) -> RenderableType:
    """The commands of the pane on show come first."""
    pane = session.layout.pane
    groups = sorted(by_feature().items(), key=lambda group: all(c.pane != pane for c in group[1]))
    table = Table.grid(padding=(0, 2), expand=True)
    table.add_column(width=9)
    table.add_column(width=18, overflow="fold")
    table.add_column(ratio=1)
    for title, commands in groups:
        table.add_row()
        table.add_row("", as_text(palette, [(title, "heading")]))
        for command in filter(session.offers, commands):
            summary = with_code(command.summary)
            cells = [[(_keys(keymap, command), "key")], [(command.name, "keyword")], summary]
            table.add_row(*(as_text(palette, cell) for cell in cells))
    return Group(as_text(palette, _LEGEND), as_text(palette, [(_MOVING, "dim")]), table)


def _keys(keymap: Keymap, command: Command) -> str:
    keys = keymap.keys_of(command)
    return f"{min(keys)} … {max(keys)}" if len(keys) > 4 else " ".join(keys)
