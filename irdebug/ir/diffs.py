"""Differences between two printings of IR, without the noise of numbering and debug records."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_NOISE = re.compile(
    r'("[^"]*")|,? !dbg !\d+|, !DIAssignID !\d+| +; preds = .*| +; No predecessors!| #\d+\b'
)
_NOISY_LINES = ("#dbg_", "; ModuleID", "source_filename", "attributes #", "!")
_NODE_NUMBER = re.compile(r"!\d+")
_GLOBAL = re.compile(r'@(?:"[^"]*"|[-\w$.]+)')


class DiffLine(NamedTuple):
    sign: str  # "+", "-", " ", or "…" for unchanged lines left out
    text: str


def tidy(lines: Iterable[str]) -> tuple[str, ...]:
    """Attribute groups are left out too: LLVM spells them out in a comment on each function."""
    kept = (line for line in lines if line and not line.lstrip().startswith(_NOISY_LINES))
    return tuple(_NOISE.sub(lambda found: found[1] or "", line) for line in kept)


def _keys(lines: Sequence[str]) -> list[str]:
    return [_NODE_NUMBER.sub("!", line) for line in lines]


def differ(before: Sequence[str], after: Sequence[str]) -> bool:
    return before != after and _keys(before) != _keys(after)


def diff(before: Sequence[str], after: Sequence[str]) -> tuple[DiffLine, ...]:
    """Every line of both."""
    lines: list[DiffLine] = []
    for kind, start, end, new_start, new_end in SequenceMatcher(
        None, _keys(before), _keys(after)
    ).get_opcodes():
        if kind != "equal":
            lines += [DiffLine("-", text) for text in before[start:end]]
        lines += [DiffLine(" " if kind == "equal" else "+", t) for t in after[new_start:new_end]]
    return tuple(lines)


def reachable_from(entry: str, lines: Sequence[DiffLine]) -> list[DiffLine]:
    """Without the functions that neither `entry` (as `@f`) nor a global leads to."""
    owners, mentions, owner = [], defaultdict[str, set[str]](set), ""
    for line in lines:
        names = _GLOBAL.findall(line.text)
        if line.text.startswith("define "):
            owner = names[0]
        elif line.text.startswith(("@", "declare ", "; Function Attrs")):
            owner = ""
        owners.append(owner)
        mentions[owner].update(names)
    reached, waiting = set(), ["", entry]
    while waiting:
        if (name := waiting.pop()) not in reached:
            reached.add(name)
            waiting += mentions[name]
    # The comment that lists a function's attributes comes before it.
    for index in reversed(range(len(lines) - 1)):
        if lines[index].text.startswith("; Function Attrs"):
            owners[index] = owners[index + 1]
    return [line for line, owner in zip(lines, owners, strict=True) if owner in reached]


def near_changes(lines: Sequence[DiffLine], context: int = 3) -> Iterator[DiffLine]:
    """The changes, the lines around them, and the header of each function that has one."""
    kept: set[int] = set()
    header = None
    for index, line in enumerate(lines):
        if line.text.startswith("define "):
            header = index
        if line.sign != " ":
            kept.update(range(max(index - context, 0), min(index + context + 1, len(lines))))
            kept.update([] if header is None else [header])
        if line.text == "}":
            header = None
    last = -1
    for index in sorted(kept):
        if index > last + 1 > 0:
            yield DiffLine("…", "")
        yield lines[index]
        last = index


def count(lines: Iterable[DiffLine], sign: str) -> int:
    return sum(line.sign == sign for line in lines)
