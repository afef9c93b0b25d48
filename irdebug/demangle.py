"""Readable names for C++ and Rust symbols."""

import re
from functools import lru_cache

_RUST_HASH = re.compile(r"::h[0-9a-f]{16}$")
_MAX_LENGTH = 2000  # the demangler is native code and recurses


@lru_cache(maxsize=4096)
def demangle(name: str) -> str:
    """The name itself where it is not mangled."""
    if not name.startswith(("_Z", "_R")) or len(name) > _MAX_LENGTH:
        return name
    import pycxxfilt

    try:
        return _RUST_HASH.sub("", pycxxfilt.demangle(name) or name)
    except ValueError:
        return name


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
