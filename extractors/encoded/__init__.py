"""Finds content that is encoded inside text, such as Base64 or escapes, and decodes it.

>>> [stretch] = stretches("GET /rent?tenant=Jana%20Dlouh%C3%A1 200")
>>> stretch.encoding, stretch.data.decode()
('percent', '/rent; tenant=Jana Dlouhá')
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from extractors.encoded import escapes, radix, utf16
from extractors.encoded.content import MIN_FILE_BYTES, Stretch

__all__ = ["Stretch", "encoded_file", "stretches"]

_VALUE_PREFIX = re.compile(r"data:[^,\s]{0,200};base64,|\\(?=x)")

Finder = Callable[[str, int, int], Iterator[Stretch]]

# Outer layers come first: Base64 may stand within escapes, but escapes never within Base64.
_FINDERS: tuple[Finder, ...] = (
    utf16.in_narrow_text,
    utf16.in_wide_text,
    radix.uuencoded_files,
    escapes.quoted_files,
    *(partial(escapes.escaped, escaping) for escaping in escapes.ESCAPINGS),
    radix.hex_dumps,
    radix.spaced_hex,
    radix.base64_and_hex,
)


def stretches(text: str, start: int = 0) -> Iterator[Stretch]:
    """Yield the encoded stretches in order. Each loses one layer, so its data may hold more."""
    return _found(text, start, len(text), _FINDERS)


def encoded_file(value: str) -> bytes | None:
    """Give the file that a field's whole value encodes, and nothing for keys, hashes and words.

    >>> encoded_file("JVBERi0xLjcK" * 6)[:8], encoded_file("deadbeef" * 8)
    (b'%PDF-1.7', None)
    """
    if len(value) < MIN_FILE_BYTES or " " in value[:MIN_FILE_BYTES]:
        return None
    start = prefix.end() if (prefix := _VALUE_PREFIX.match(value)) else 0
    stretch = next(radix.base64_and_hex(value, start, len(value)), None)
    if stretch and stretch.is_file and stretch.start == start and not value[stretch.end :].strip():
        return stretch.data
    return None


def _found(text: str, start: int, end: int, finders: Sequence[Finder]) -> Iterator[Stretch]:
    """Each finder searches only what the finders before it have left."""
    for number, find in enumerate(finders, 1):
        for stretch in find(text, start, end):
            yield from _found(text, start, stretch.start, finders[number:])
            yield stretch
            start = stretch.end
