"""Names and strings as LLVM spells them."""

import re

NAME = r'(?:[-\w.$]+|"[^"]*")'
_PLAIN = re.compile(r"[-a-zA-Z$._][-a-zA-Z$._0-9]*|\d+")
_ESCAPE = re.compile(rb"\\([0-9A-Fa-f]{2}|\\)")
_NOT_UTF8 = re.compile(rb"\\x([89a-f][0-9a-f])")  # as `unquote` spells such a byte


def unescape(body: str) -> bytes:
    """The bytes that the inside of a quoted string stands for."""

    def byte(match: re.Match[bytes]) -> bytes:
        return b"\\" if match[1] == b"\\" else bytes([int(match[1], 16)])

    return _ESCAPE.sub(byte, body.encode(errors="surrogateescape"))


def unquote(name: str) -> str:
    """A name without its quotes and escapes. It must have no sigil."""
    if name.startswith('"'):
        return unescape(name[1:-1]).decode(errors="backslashreplace")
    return name


def quote(name: str) -> str:
    """A name as it is written in IR, without a sigil."""
    if _PLAIN.fullmatch(name):
        return name
    plain = set(range(32, 127)) - set(b'"\\')
    data = name.encode(errors="surrogateescape")
    data = _NOT_UTF8.sub(lambda found: bytes([int(found[1], 16)]), data)
    return '"' + "".join(chr(b) if b in plain else f"\\{b:02X}" for b in data) + '"'


def local_name(token: str) -> str:
    """The one spelling of a local name that the model uses: `%"x"` is `%x`."""
    return "%" + unquote(token[1:]) if token.startswith('%"') else token
