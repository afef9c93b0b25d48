"""Readable names for C++ and Rust symbols."""

import re
from functools import lru_cache

_RUST_HASH = re.compile(r"::h[0-9a-f]{16}$")
_RUST_ESCAPE = re.compile(r"(?:\b_)?\$(?:([A-Z]+)|u([2-7][0-9a-e]|[2-6]f))\$|\.\.")
_RUST_ESCAPES = dict(zip("SP BP RF LT GT LP RP C".split(), "@*&<>(),", strict=True))
_MAX_LENGTH = 2000  # the demangler is native code and recurses


@lru_cache(maxsize=4096)
def demangle(name: str) -> str:
    """The name itself where it is not mangled."""
    if not name.startswith(("_Z", "_R")) or len(name) > _MAX_LENGTH:
        return name
    import pycxxfilt

    try:
        readable, is_rust = _RUST_HASH.subn("", pycxxfilt.demangle(name) or name)
    except ValueError:
        return name
    return _RUST_ESCAPE.sub(_unescaped, readable) if is_rust else readable


def _unescaped(found: re.Match[str]) -> str:
    """Rust's older scheme passes for C++, so the library leaves its escapes in."""
    if found[2]:
        return chr(int(found[2], 16))
    return _RUST_ESCAPES.get(found[1], found[0]) if found[1] else "::"


def is_spelled(symbol: str, name: str) -> bool:
    """Whether a mangled function has this name. Its scope, template arguments and parameters
    may be left out."""
    readable = demangle(symbol)
    if readable == symbol or not name:
        return False
    head = readable.replace("(anonymous namespace)", "").partition("(")[0]
    untemplated = head.partition("<")[0]
    spellings = (readable, head, untemplated)
    return any(text == name or text.endswith((f" {name}", f"::{name}")) for text in spellings)
