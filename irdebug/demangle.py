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
