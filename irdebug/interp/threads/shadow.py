"""What the race checker remembers about each word of memory."""

from collections.abc import Iterator
from typing import Any

from irdebug.interp.memory.objects import MemoryObject

WORD_BITS = 3
_PAGE_BITS = 7  # of words
_OBJECT_BITS = 40  # of pages
Page = dict[int, tuple[Any, ...]]  # by the number of a word in its object


class WordTable:
    """Snapshots share its pages. Each is copied when it next changes."""

    def __init__(self) -> None:
        self._pages: dict[int, Page] = {}
        self._own: dict[int, Page] = {}

    def page(self, target: MemoryObject, word: int) -> Page:
        """The one that has the word, to read or change."""
        key = target.id << _OBJECT_BITS | word >> _PAGE_BITS
        page = self._own.get(key)
        if page is None:
            page = self._own[key] = self._pages[key] = dict(self._pages.get(key, ()))
        return page

    def remove(self, target: MemoryObject) -> Iterator[Page]:
        first = target.id << _OBJECT_BITS
        for key in range(first, first + (target.size >> WORD_BITS + _PAGE_BITS) + 1):
            if key in self._pages:
                self._own.pop(key, None)
                yield self._pages.pop(key)

    def copy(self) -> "WordTable":
        self._own, twin = {}, WordTable()
        twin._pages = self._pages.copy()
        return twin


def words(offset: int, size: int) -> range:
    return range(offset >> WORD_BITS, (offset + size - 1 >> WORD_BITS) + 1)
