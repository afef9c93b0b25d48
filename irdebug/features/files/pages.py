"""The Files pane: all files, or the contents of one."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from irdebug.features.files.analysis import Access, File, list_files
from irdebug.features.files.state import OpenedFile
from irdebug.features.values.pages import nothing_runs
from irdebug.session.kit import Session, Viewport, page
from irdebug.text import counted, one_line
from irdebug.view import LazyRows, NothingToShow, Page, Row, Span, prose

_MOST_TEXT = 4 << 20  # a larger file is shown as bytes, which need no search for lines
_LINE = re.compile(rb"[^\n]{0,1000}[\x80-\xbf]{0,3}\n?")
_SHOWN_UNFLUSHED = 24
_MARK = "▸"
_LEGEND = Row([(_MARK, "changed"), (" the next byte of a stream", "dim")])


def _access_row(access: Access) -> Row:
    verbs = {"reads": access.reads, "writes": access.writes}
    doing = " and ".join(verb for verb, does in verbs.items() if does) or "is"
    spans: list[Span] = [(access.name, "local"), (f" {doing} at {access.position:,}", "")]
    if access.unflushed:
        end = one_line(access.unflushed[-_SHOWN_UNFLUSHED:].decode(errors="backslashreplace"))
        cut = "…" if len(access.unflushed) > _SHOWN_UNFLUSHED else ""
        waiting = f", {counted(len(access.unflushed), 'byte')} not flushed: "
        spans += [(waiting, "warning"), (cut + end, "")]
    states = {", end of file": access.at_end, ", error": access.failed}
    spans += [(words, "warning") for words, holds in states.items() if holds]
    return Row(spans, head=[("  ", "")], wrap=True)


def _summary(file: File) -> str:
    return f"{counted(file.node.size, 'byte')}, {'written' if file.node.written else 'as given'}"


def _list_page(files: Sequence[File]) -> Page:
    rows = []
    for file in files:
        name = one_line(file.name)
        spans = [(name, "global"), (f"  {_summary(file)}", "dim")]
        rows.append(Row(spans, enter=f"files {name}", about=name))
        rows += [replace(_access_row(each), enter=f"files {name}") for each in file.accesses]
    if not rows:
        none = "There is no file at this step. The flag --file gives the program one."
        return Page(title="Files", header=prose(none, "dim"))
    return Page(rows, "Files: Enter opens a file")


@lru_cache(maxsize=1)
def _line_starts(contents: bytes) -> Sequence[int] | None:
    """None unless it is text. A very long line counts as several."""
    if b"\0" in contents or contents.decode(errors="ignore").encode() != contents:
        return None
    starts = [found.start() for found in _LINE.finditer(contents)]
    return starts if contents[-1:] in b"\n" else starts[:-1]


def _text_row(contents: bytes, starts: Sequence[int], places: Sequence[int], index: int) -> Row:
    start, end = starts[index], starts[index + 1] if index + 1 < len(starts) else len(contents) + 1
    spans: list[Span] = []
    for cut in [*(place for place in places if start <= place < end), end]:
        text = contents[start:cut].decode(errors="backslashreplace")
        spans += [(text.removesuffix("\n").expandtabs(), ""), (_MARK, "changed")]
        start = cut
    return Row(spans[:-1], head=[(f"{index + 1:>{len(str(len(starts)))}} ", "dim")])


def _byte_row(file: File, places: Sequence[int], width: int, index: int) -> Row:
    start = index * width
    data, spans = file.node.read(start, width), list[Span]()
    for offset in range(width):
        digits = f"{data[offset]:02x}" if offset < len(data) else "  "
        spans += [(_MARK if start + offset in places else " ", "changed"), (digits, "")]
    letters = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in data)
    head = f"{start:>{len(str(file.node.size))}}"
    return Row([*spans, (f"  {letters}", "dim")], head=[(head, "dim")])


def _file_page(file: File, room: int) -> Page:
    size = file.node.size
    places = sorted({min(max(access.position, 0), size) for access in file.accesses})
    followed = max(min(file.accesses[-1].position, size), 0) if places else 0
    if size <= _MOST_TEXT and (starts := _line_starts(file.node.contents)):
        is_idle = starts[-1] == size and size not in places  # the line after the last newline
        count = len(starts) - 1 if is_idle else len(starts)
        rows = LazyRows(count, partial(_text_row, file.node.contents, starts, places))
        cursor = bisect_right(starts, followed) - 1
    else:
        width = 16 if room >= 76 else 8
        rows = LazyRows(size // width + 1, partial(_byte_row, file, places, width))
        cursor = followed // width
    return Page(
        rows,
        f"{one_line(file.name)}: {_summary(file)}",
        header=[*map(_access_row, file.accesses)],
        hints=[_LEGEND] if places else [],
        listing=file.name,
        cursor=cursor if places else None,
    )


@page("files")
def files(session: Session, viewport: Viewport) -> Page:
    if not session.machine:
        raise nothing_runs(session)
    found, name = list_files(session.machine), session.state(OpenedFile).name
    if not name:
        return _list_page(list(found.values()))
    if name not in found:
        gone = f"{one_line(name)} does not exist at this step. Backspace lists the files."
        raise NothingToShow(gone, "Files")
    return _file_page(found[name], viewport.width)
