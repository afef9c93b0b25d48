"""Writing reports to standard output."""

import json
from argparse import ArgumentParser
from collections.abc import Iterable, Mapping
from typing import Any, TextIO

from irdebug.ir import Module
from irdebug.ir.debug_info import DebugInfo, debug_info
from irdebug.text import printable
from irdebug.view import Page

JSON_VERSION = 1


def add_json_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document instead")


def as_json(document: object, module: Module | None = None) -> str:
    """Of a msgspec Struct or a dict. `module` is the one whose lines the document holds."""
    import msgspec  # most runs print no JSON

    data = msgspec.to_builtins(document)
    if module and module.compiled:
        data = _with_source_lines(data, debug_info(module))
    # msgspec's own encoder would leave a name's control characters for the terminal to obey.
    return json.dumps({"version": JSON_VERSION, **data}, allow_nan=False)


def print_json(document: object, module: Module | None = None) -> None:
    print(as_json(document, module))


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


def print_page(page: Page) -> None:
    print_lines([*filter(None, [page.title]), *(row.text for row in page.printed())])


def print_lines(lines: Iterable[str], file: TextIO | None = None) -> None:
    """Print a report. Names and source lines in it cannot reach the terminal as escapes."""
    for line in lines:
        print(printable(line), file=file)
