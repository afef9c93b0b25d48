"""Names as a person wants to read them."""

from collections.abc import Sequence

from irdebug.demangle import demangle
from irdebug.text import one_line


def shown(name: str) -> str:
    plain = demangle(name)
    return one_line(f"@{name}" if plain == name else plain)


def listed(names: Sequence[str], most: int = 3) -> str:
    """Such as "@a and @b" or "@a, @b, @c and 7 more"."""
    *words, last = [
        *map(shown, names[:most]),
        *[f"{len(names) - most:,} more"] * (len(names) > most),
    ]
    return f"{', '.join(words)} and {last}" if words else last
