"""Finds text in the other width: UTF-16 within an 8-bit file, or 8-bit text within UTF-16.

Windows programs append to a log each in its own encoding, and a file is decoded in only one.
"""

import re
from collections.abc import Iterator

from extractors.encoded.content import Stretch, is_meaningful_text

# Between zeros stand ASCII letters. A letter such as "ř" has a control character for its zero.
_WIDE_RUN = re.compile(r"\0(?:[^\0]\0){4}(?:[^\0][\0\1]|[^\0]{1,6}?\0){0,8000}+[^\0]?")
_EXTENDED_LETTER = re.compile("(?s)(.)\x01")

# Two 8-bit letters make one East Asian character, as does a UTF-16 letter that is off by a byte.
_NARROW_RUN = re.compile("[\u2020-\uffff][\u0900-\uffff]{7,8000}+")
_WORDS = re.compile(rb"[a-z]{4}[,:;]? [A-Za-z]{3}|\d{6}|\d{4}[- ]\d{4}")  # which Chinese lacks
_IN_ORDER = re.compile(rb"\r\n|[.,:;] |[ \n][A-Z][a-z]")


def in_narrow_text(text: str, start: int, end: int) -> Iterator[Stretch]:
    while run := _WIDE_RUN.search(text, start, end):
        first, start = max(run.start() - 1, start), run.end()
        letters = _EXTENDED_LETTER.sub(lambda halves: extended_letter(halves[1]), text[first:start])
        yield Stretch(first, start, "UTF-16", letters.replace("\0", "").encode())


def in_wide_text(text: str, start: int, end: int) -> Iterator[Stretch]:
    for run in _NARROW_RUN.finditer(text, start, end) if not text.isascii() else ():
        orders = (run[0].encode(order).replace(b"\0", b"") for order in ("utf-16-le", "utf-16-be"))
        data = max(orders, key=lambda data: len(_IN_ORDER.findall(data)))
        if is_meaningful_text(data) and _WORDS.search(data):
            yield Stretch(*run.span(), "8-bit text", data)


def extended_letter(low_byte: str) -> str:
    """Give the UTF-16 letter whose high byte is 1, from its low byte read as a character."""
    return chr(0x100 + ord(low_byte) % 0x100)
