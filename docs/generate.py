"""Writes the command reference and the README's screenshot: python docs/generate.py"""

import asyncio
from collections.abc import Iterator
from pathlib import Path

from irdebug.app.app import DebuggerApp, save_picture
from irdebug.app.keymap import Keymap
from irdebug.session.commands import Command, by_feature
from irdebug.session.features import panes
from irdebug.session.session import Session

PAGE = Path(__file__).with_name("commands.md")
INTRODUCTION = """\
# Keys and commands

Made from the command table by `python docs/generate.py`.

Type a command after `:`, find it with `Ctrl+p`, or put it in a script or a lesson. The arrows,
`j`, `k`, Page Up, Page Down, Home, End and the mouse move in any pane, and Enter acts on a row.
A key that is marked with a pane works while that pane is on show. A subcommand such as `sched pick`
can also be written `sched-pick`.
"""


def _code(text: str) -> str:
    return "`" + text.replace("|", "\\|") + "`"


def _row(keymap: Keymap, command: Command) -> str:
    keys = " ".join(map(_code, keymap.keys_of(command)))
    where = (
        f" ({panes()[command.pane].title if command.pane in panes() else command.pane})"
        if keys and command.pane
        else ""
    )
    also = f" Also {', '.join(map(_code, command.aliases))}." if command.aliases else ""
    text = " ".join(command.help.split()).replace("|", "\\|")
    return f"| {_code(command.usage)} | {keys}{where} | {text}{also} |"


def _lines() -> Iterator[str]:
    keymap = Keymap({})
    for group, commands in by_feature().items():
        yield from ["", f"## {group}", "", "| Command | Keys | Does |", "|---|---|---|"]
        yield from (_row(keymap, command) for command in commands if not command.retired)


def page() -> str:
    return INTRODUCTION + "\n".join(_lines()) + "\n"


async def _photograph() -> None:
    session = Session()
    app = DebuggerApp(session, lambda: session.perform("demo poison"))
    async with app.run_test(size=(144, 36)) as pilot:
        for key in "cw":
            await pilot.pause(2)
            await pilot.press(key)
        await pilot.pause(2)
        save_picture(app, PAGE.with_name("screen.svg"))


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
    asyncio.run(_photograph())
