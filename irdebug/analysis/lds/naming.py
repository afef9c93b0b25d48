"""Names as a person wants to read them."""

from collections.abc import Sequence
from functools import lru_cache

from irdebug.text import one_line


@lru_cache(maxsize=8192)
def demangled(name: str) -> str:
    """The C++ name behind a symbol, or else the symbol."""
    if not name.startswith("_Z"):
        return name
    import pycxxfilt

    try:
        return pycxxfilt.demangle(name) or name
    except ValueError:
        return name


def shown(name: str) -> str:
    plain = demangled(name)
    return one_line(f"@{name}" if plain == name else plain)


def listed(names: Sequence[str], most: int = 3) -> str:
    """Such as "@a and @b" or "@a, @b, @c and 7 more"."""
    *words, last = [
        *map(shown, names[:most]),
        *[f"{len(names) - most:,} more"] * (len(names) > most),
    ]
    return f"{', '.join(words)} and {last}" if words else last
