"""Which command each key issues. The command table says; nothing is listed by hand."""

from collections.abc import Iterable
from typing import NamedTuple

from irdebug.rows import Row
from irdebug.session.table import Command, all_commands

_NAMES = {"escape": "Esc", "backspace": "Bksp", "enter": "Enter", "space": "Space", "f1": "F1"}
_HINT_ORDER = ("help", "step", "next", "continue", "reverse-step", "toggle-break", "why", "quit")


class Bound(NamedTuple):
    command: Command
    arguments: str

    def line(self, row: Row | None) -> str:
        """The command line, with what the row under the cursor has to add."""
        extra = row.arguments.get(self.command.name, "") if row else ""
        return f"{self.command.name} {self.arguments or extra}".strip()


def key_name(key: str) -> str:
    return _NAMES.get(key, key.replace("ctrl+", "Ctrl+"))


class Keymap:
    def __init__(self) -> None:
        self._bound = {
            (command.pane, key): Bound(command, arguments)
            for command in all_commands()
            for key, arguments in command.keys.items()
        }

    def find(self, key: str, panes: Iterable[str]) -> Bound | None:
        """The keys of the given panes come before those that work everywhere."""
        found = (self._bound.get((pane, key)) for pane in (*panes, ""))
        return next(filter(None, found), None)

    def keys_of(self, command: Command) -> list[str]:
        return [
            key_name(key) for (_, key), bound in self._bound.items() if bound.command is command
        ]

    def hints(self, pane: str = "") -> list[tuple[str, str]]:
        hinted = [c for c in all_commands() if c.hint and c.pane == pane and self.keys_of(c)]
        hinted.sort(key=lambda c: (*_HINT_ORDER, c.name).index(c.name))
        return [(self.keys_of(command)[0], command.hint) for command in hinted]
