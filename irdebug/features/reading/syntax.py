"""Highlighting one line of LLVM IR, with Pygments."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import pairwise
from typing import Any, ClassVar

from pygments.lexer import inherit
from pygments.lexers.asm import LlvmLexer
from pygments.token import (
    Comment,
    Generic,
    Keyword,
    Name,
    Number,
    String,
    _TokenType,
    is_token_subtype,
)

from irdebug.view import Span

_MAX_LEXED = 2000  # characters; the rest of a longer line is plain
_MEANINGS = {
    Generic.Deleted: "poison",
    Generic.Emph: "undef",
    Keyword.Type: "type",
    Keyword: "keyword",
    Name.Label: "label",
    Name.Variable.Global: "global",
    Name.Variable: "local",
    Name.Attribute: "dim",
    Number: "number",
    String: "string",
    Comment: "comment",
}


class _Lexer(LlvmLexer):
    """Pygments' own lexer predates many of LLVM 22's keywords, and marks them as errors."""

    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [
            (r"\bpoison\b(?![-.:$])", Generic.Deleted),
            (r"\bundef\b(?![-.:$])", Generic.Emph),
            (r"[!#][-\w.]*", Name.Attribute),
            (r"\d+:", Name.Label),
            (r"/\*.*?\*/", Comment),
            (
                r"\b(i\d+|ptr|void|half|bfloat|float|double|x86_fp80|fp128)\b(?![-.:$])",
                Keyword.Type,
            ),
            inherit,
        ],
        # Any other bare word is a keyword. This also spares compiling a list of 400 of them.
        "keyword": [(r"[a-zA-Z_]\w*", Keyword)],
    }


_lexer = _Lexer()


def meaning_of(token: _TokenType) -> str:
    return next(
        (meaning for kind, meaning in _MEANINGS.items() if is_token_subtype(token, kind)), ""
    )


@lru_cache(maxsize=4096)
def highlight(line: str) -> tuple[Span, ...]:
    line = line.expandtabs(4)
    tokens = _lexer.get_tokens_unprocessed(line[:_MAX_LEXED] + "\n")
    spans = [(text.rstrip("\n"), meaning_of(token)) for _, token, text in tokens]
    return (*(span for span in spans if span[0]), (line[_MAX_LEXED:], ""))


def with_matches(spans: tuple[Span, ...], pattern: re.Pattern[str]) -> list[Span]:
    """The same text, with each match of the pattern marked."""
    whole = "".join(text for text, _ in spans)
    cuts = [edge for found in pattern.finditer(whole) for edge in found.span()]
    marked, start = [], 0
    for text, meaning in spans:
        end = start + len(text)
        for low, high in pairwise([start, *(cut for cut in cuts if start < cut < end), end]):
            marked.append((whole[low:high], "match" if bisect_right(cuts, low) % 2 else meaning))
        start = end
    return marked
