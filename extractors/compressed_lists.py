"""Keeps long lists of text compressed in memory, where a format does not let them stream."""

import marshal
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")

PAGE_STRINGS = 128
PLAIN_PAGES = 256
CACHED_PAGES = 256


def compress_all_but(last: int, items: list[T | bytes]) -> None:
    """Replace all but the last few items, which are strings or lists, by their compressed form.

    >>> names = ["Jana", "Eva", "Petr"]
    >>> compress_all_but(1, names)
    >>> len(names), list(expanded(names))
    (2, ['Jana', 'Eva', 'Petr'])
    """
    start = end = len(items) - last
    while start > 0 and not isinstance(items[start - 1], bytes):
        start -= 1
    if start < end:
        items[start:end] = [_compressed(items[start:end])]


def expanded(items: Iterable[T | bytes]) -> Iterator[T]:
    """Give the items of a list in which some may be compressed."""
    for item in items:
        if isinstance(item, bytes):
            yield from _decompressed(item)
        else:
            yield item


class StringTable:
    """Gives strings by their number. Those of a long table are compressed, a page at a time.

    >>> StringTable(map(str, range(100_000)))[99_999]
    '99999'
    """

    def __init__(self, strings: Iterable[str]) -> None:
        remaining = iter(strings)
        self._pages: list[list[str] | bytes] = []
        self._opened = lru_cache(CACHED_PAGES)(_decompressed)
        while page := list(islice(remaining, PAGE_STRINGS)):
            self._pages.append(page if len(self._pages) < PLAIN_PAGES else _compressed(page))

    def __getitem__(self, number: int) -> str:
        page = self._pages[number // PAGE_STRINGS]
        strings: list[str] = self._opened(page) if isinstance(page, bytes) else page
        return strings[number % PAGE_STRINGS]


def _compressed(items: list[Any]) -> bytes:
    return zlib.compress(marshal.dumps(items), level=1)


def _decompressed(data: bytes) -> Any:
    return marshal.loads(zlib.decompress(data))
