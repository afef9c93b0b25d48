"""The screen as an SVG file that needs nothing from the network."""

import re
from pathlib import Path

from textual.app import App

from irdebug.files import write_atomically


def save_picture(app: App[None], path: Path) -> None:
    svg = app.export_screenshot(title="irdebug", simplify=True)
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    write_atomically(path, svg.replace("<svg ", '<svg xml:space="preserve" ', 1))
