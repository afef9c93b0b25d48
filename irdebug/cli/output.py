"""Writing reports to standard output."""

import json
from argparse import ArgumentParser
from collections.abc import Iterable, Mapping
from typing import TextIO

from irdebug.text import printable

JSON_VERSION = 1


def add_json_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document instead")


def print_json(document: Mapping[str, object]) -> None:
    print(json.dumps({"version": JSON_VERSION, **document}, allow_nan=False))


def print_lines(lines: Iterable[str], file: TextIO | None = None) -> None:
    """Print a report. Names and source lines in it cannot reach the terminal as escapes."""
    for line in lines:
        print(printable(line), file=file)
