"""Names as a person wants to read them."""

from collections.abc import Sequence

from irdebug.demangle import demangle
from irdebug.text import one_line


def shown(name: str) -> str:
    plain = demangle(name)
    return one_line(f"@{name}" if plain == name else plain)


def listed(names: Sequence[str], most: int = 3) -> str:
    """Such as "@a and @b" or "@a, @b, @c and 7 more"."""
    rest = [f"{len(names) - most:,} more"] if len(names) > most else []
    *words, last = [*map(shown, names[:most]), *rest]
    return f"{', '.join(words)} and {last}" if words else last
