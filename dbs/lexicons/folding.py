"""The form in which words are compared: no case and no diacritics."""

import re
import unicodedata
from collections.abc import Sequence

# The soft hyphen, zero-width characters, direction marks and the byte order mark.
INVISIBLE = "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
MARKS = re.compile(f"[{INVISIBLE}\u0300-\u036f\ud800-\udfff]")
# Letters that Unicode does not split into a base and a mark, and the typographer's signs.
LOOKALIKES = tuple(zip("øłđıæ’‘‐–", ("o", "l", "d", "i", "ae", "'", "'", "-", "-"), strict=True))
WORD = re.compile(r"[^\W_]+|\S")


def fold(text: str) -> str:
    """
    >>> fold("DVOŘÁK Søren")
    'dvorak soren'
    """
    if text.isascii():
        return text.lower()
    folded = MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())
    for letter, plain in LOOKALIKES:
        folded = folded.replace(letter, plain)
    return folded


def fold_all(words: Sequence[str]) -> list[str]:
    """Fold words that hold no line break, faster than one by one."""
    return fold("\n".join(words)).split("\n") if words else []


def phrase_key(phrase: str) -> str:
    """
    >>> phrase_key("Frýdek-Místek")
    'frydek - mistek'
    """
    return " ".join(WORD.findall(fold(phrase)))
