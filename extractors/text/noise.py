"""Tells language from binary data that merely decodes without an error."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise

from extractors.blocks import Block, Gap, Status

NOT_LANGUAGE = "its bytes are not text in any known encoding"
SAMPLE_CHARACTERS = 2_000
MIN_ODDITIES = 12
MAX_ODD_SHARE = 0.08  # of random bytes, 11% are control characters
MAX_ACCENTED_SHARE = 0.25  # Latin scripts have fewer, which spares them the slower test

# Not zeros or escapes, with which programs pad and colour their logs.
_UNPRINTABLE = re.compile("[\1-\7\x0e-\x1a\x7f-\x9f\ufffd]")
_LETTERS = frozenset({"Ll", "Lu", "Lo"})
_SYMBOLS = frozenset({"So", "Sm", "Sk", "Sc", "No", "Co", "Cn"})


def is_noise(text: str) -> bool:
    """
    >>> is_noise("Иванов Иван, Москва. " * 9), is_noise("ъЖ№фЫ±гЮ¤" * 9)
    (False, True)
    """
    step = len(text) // SAMPLE_CHARACTERS + 1
    sample = text[::step]
    oddities = len(_UNPRINTABLE.findall(sample))
    if len(sample.encode("ascii", "ignore")) < (1 - MAX_ACCENTED_SHARE) * len(sample):
        oddities += sum(_is_odd(*pair) for pair in pairwise(text[-SAMPLE_CHARACTERS:]))
    return oddities > max(MIN_ODDITIES, MAX_ODD_SHARE * len(sample))


def with_noise_noted(blocks: Iterable[Block]) -> Iterator[Block | Gap]:
    """Add a gap at the first block of binary data, such as the payload after a script."""
    remaining = iter(blocks)
    for block in remaining:
        yield block
        if is_noise(block.text):
            yield Gap(Status.UNSUPPORTED, NOT_LANGUAGE, block.place)
            yield from remaining


def _is_odd(first: str, second: str) -> bool:
    """Tell whether no language writes these two in a row, as a capital or symbol within a word."""
    if first.isascii() and second.isascii():
        return False
    categories = unicodedata.category(first), unicodedata.category(second)
    is_mixed = not (_LETTERS.isdisjoint(categories) or _SYMBOLS.isdisjoint(categories))
    return is_mixed or categories == ("Ll", "Lu")
