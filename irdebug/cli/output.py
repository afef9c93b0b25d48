"""Writing reports to standard output."""

import json
from argparse import ArgumentParser
from collections.abc import Iterable, Mapping
from typing import Any, TextIO

from irdebug.ir.debug_info import DebugInfo, debug_info
from irdebug.ir.module import Module
from irdebug.text import printable

JSON_VERSION = 1


def add_json_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document instead")


def print_json(document: Mapping[str, object], module: Module | None = None) -> None:
    """`module` is the one whose lines the document holds."""
    if module and module.compiled:
        document = _with_source_lines(document, debug_info(module))
    print(json.dumps({"version": JSON_VERSION, **document}, allow_nan=False))


def _with_source_lines(data: Any, info: DebugInfo) -> Any:
    """Lines are those of the user's file, which here is not the IR."""
    if isinstance(data, list | tuple):
        return [_with_source_lines(item, info) for item in data]
    if not isinstance(data, Mapping):
        return data
    result = {key: _with_source_lines(value, info) for key, value in data.items()}
    for key in ("line", "use_line"):
        if isinstance(data.get(key), int):
            place = info.written_at(data[key])
            result[key] = place and place.line
            if place and place.file != info.main_file and key == "line":
                result["file"] = place.file.path
    return result


def print_lines(lines: Iterable[str], file: TextIO | None = None) -> None:
    """Print a report. Names and source lines in it cannot reach the terminal as escapes."""
    for line in lines:
        print(printable(line), file=file)
