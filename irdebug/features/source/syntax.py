"""Highlighting a source file, with Pygments."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Keyword, Name, Number, String, is_token_subtype
from pygments.util import ClassNotFound

from irdebug.debug.source.files import SourceText
from irdebug.view import Span

_MAX_LEXED = 300_000  # characters; a longer file is plain
_MEANINGS = {
    Keyword.Type: "type",
    Keyword: "keyword",
    Comment.Preproc: "keyword",
    Comment.PreprocFile: "string",
    Comment: "comment",
    Name.Function: "global",
    Name.Label: "label",
    Number: "number",
    String: "string",
}


def highlighted(source: SourceText) -> Sequence[Sequence[Span]]:
    """The spans of each line. The file is read whole, since comments run over lines."""
    plain = [line.expandtabs(4) for line in source.lines]
    lines: list[list[Span]] = [[]]
    try:
        name = "c" if PurePosixPath(source.file.name).suffix in (".c", ".cl") else "cpp"
        lexer = (
            get_lexer_by_name(name)
            if source.is_like_c
            else get_lexer_for_filename(source.file.name)
        )
    except ClassNotFound:
        lexer = None
    if not lexer or len(source.text) > _MAX_LEXED:
        return [[(line, "")] for line in plain]
    for _, token, text in lexer.get_tokens_unprocessed("\n".join(plain) + "\n"):
        meaning = next((m for kind, m in _MEANINGS.items() if is_token_subtype(token, kind)), "")
        first, *others = text.split("\n")
        lines[-1].append((first, meaning))
        lines += [[(other, meaning)] for other in others]
    return lines[: len(plain)]
