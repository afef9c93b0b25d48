"""Differences between two printings of IR, without the noise of numbering and debug records."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple, TypeVar

_NOISE = re.compile(
    r'("[^"]*")|,? !dbg !\d+|, !DIAssignID !\d+| +; preds = .*| +; No predecessors!| #\d+\b'
)
_NOISY_LINES = ("#dbg_", "; ModuleID", "source_filename", "attributes #", "!")
_NODE_NUMBER = re.compile(r"!\d+")
_GLOBAL = re.compile(r'@(?:"[^"]*"|[-\w$.]+)')

T = TypeVar("T")
Key = Callable[[T], str]  # two lines count as equal when their keys are


class DiffLine(NamedTuple):
    sign: str  # "+", "-", " ", or "…" for unchanged lines left out
    text: str


class Hunk(NamedTuple):
    before: range  # the lines that it covers on each side, counted from 0
    after: range
    lines: tuple[DiffLine, ...]

    @property
    def header(self) -> str:
        """As in a unified diff: `@@ -3,7 +3,6 @@`."""
        return f"@@ -{_extent(self.before)} +{_extent(self.after)} @@"


def _extent(lines: range) -> str:
    first = lines.start + 1 if lines else lines.start
    return str(first) if len(lines) == 1 else f"{first},{len(lines)}"


def tidy(lines: Iterable[str]) -> tuple[str, ...]:
    """Attribute groups are left out too: LLVM spells them out in a comment on each function."""
    kept = (line for line in lines if line and not line.lstrip().startswith(_NOISY_LINES))
    return tuple(_NOISE.sub(lambda found: found[1] or "", line) for line in kept)


def _without_node_numbers(line: str) -> str:
    return _NODE_NUMBER.sub("!", line)


def differ(before: Sequence[str], after: Sequence[str]) -> bool:
    key = _without_node_numbers
    return before != after and [*map(key, before)] != [*map(key, after)]


def diff(
    before: Sequence[str], after: Sequence[str], key: Key[str] = _without_node_numbers
) -> tuple[DiffLine, ...]:
    """Every line of both."""
    return _signed(before, after, _matcher(before, after, key).get_opcodes())


def hunks(
    before: Sequence[str],
    after: Sequence[str],
    context: int = 3,
    key: Key[str] = _without_node_numbers,
) -> Iterator[Hunk]:
    """Each group of changes, with `context` lines around it. `key=str` compares exact text."""
    for edits in _matcher(before, after, key).get_grouped_opcodes(context):
        (_, start, _, new_start, _), (_, _, end, _, new_end) = edits[0], edits[-1]
        yield Hunk(range(start, end), range(new_start, new_end), _signed(before, after, edits))


def aligned(left: Sequence[T], right: Sequence[T], key: Key[T], gap: T) -> Iterator[tuple[T, T]]:
    """Two columns with equal lines level, and `gap` opposite a line that one side lacks."""
    for _, start, end, other_start, other_end in _matcher(left, right, key).get_opcodes():
        yield from zip_longest(left[start:end], right[other_start:other_end], fillvalue=gap)


def _matcher(before: Sequence[T], after: Sequence[T], key: Key[T]) -> "SequenceMatcher[str]":
    return SequenceMatcher(None, [*map(key, before)], [*map(key, after)])


def _signed(
    before: Sequence[str], after: Sequence[str], edits: Iterable[tuple[str, int, int, int, int]]
) -> tuple[DiffLine, ...]:
    lines: list[DiffLine] = []
    for kind, start, end, new_start, new_end in edits:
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
