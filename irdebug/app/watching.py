"""Noticing that the user's file has changed, and opening it in their editor."""

import os
import shlex
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from textual.app import App, SuspendNotSupported

from irdebug.session.kit import InputError, Session

# These take +LINE before the file.
_LINE_AWARE = {"vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak", "joe"}


class FileWatch:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._loaded = self._seen = self._stamp()

    def _stamp(self) -> tuple[str, int, int] | None:
        file = self._session.program.file
        if not file:
            return None
        try:
            found = [Path(file.path).stat()]
        except OSError:  # some editors remove the file for a moment as they save
            return None
        for header in self._session.module.headers:
            with suppress(OSError):
                found.append(Path(header).stat())
        return file.path, max(status.st_mtime_ns for status in found), found[0].st_size

    def has_changed(self) -> bool:
        """True once for each change, and only when the file has come to rest."""
        earlier, self._seen = self._seen, self._stamp()
        if not self._seen or self._seen != earlier or self._seen == self._loaded:
            return False
        is_same_file = self._loaded is not None and self._loaded[0] == self._seen[0]
        self._loaded = self._seen
        return is_same_file


def run_editor(app: App[None], path: str, line: int) -> None:
    setting = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not setting or not setting.strip():
        raise InputError(
            "Set $EDITOR to edit from here. A change saved anywhere reloads by itself."
        )
    try:
        editor = shlex.split(setting)
        place = [f"+{line}"] if Path(editor[0]).name in _LINE_AWARE else []
        if not shutil.which(editor[0]):
            raise InputError(f"The editor {editor[0]} was not found.")
        with app.suspend(), suppress(OSError, KeyboardInterrupt):
            subprocess.run([*editor, *place, str(Path(path).absolute())], check=False)
    except (ValueError, SuspendNotSupported) as problem:
        raise InputError(f"Cannot start the editor: {problem}") from None
