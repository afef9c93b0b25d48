"""Compile the demos that come from source again: python demos/regenerate.py

It needs clang 22. Each .ll file names its own command in a comment, and keeps its comments.
"""

import re
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent
_HEADER = re.compile(r"(?:;.*\n)+")
_COMMAND = re.compile(r"^; clang-22 (.*)", re.MULTILINE)
# No path of this machine gets into the file.
_ALWAYS = "-g -fno-discard-value-names -fdebug-compilation-dir=. -S -emit-llvm -o -".split()


def regenerated(demo: Path, clang: str = "clang-22") -> str | None:
    """None for a demo that was not compiled."""
    header = _HEADER.match(demo.read_text("utf-8"))
    flags = _COMMAND.search(header[0]) if header else None
    if not (header and flags):
        return None
    command = [clang, *flags[1].split(), *_ALWAYS]
    ir = subprocess.run(command, cwd=FOLDER, check=True, stdout=subprocess.PIPE, text=True).stdout
    return f"{header[0]}\n{ir}"


if __name__ == "__main__":
    for path in sorted(FOLDER.glob("*.ll")):
        if text := regenerated(path, *sys.argv[1:2]):
            path.write_text(text, "utf-8")
            print(f"wrote {path.name}")
