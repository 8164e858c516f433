"""Labels that people punctuate as they like: "SV-Nr.", "SV Nr", "sv_nr" and "svNr" are one."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from dbs.lexicons import phrase_key
from matchers.bits import unpack
from matchers.marks import Marker
from matchers.words import Words

JOINTS = frozenset("-._'/°")
LONGEST_PHRASE_WORDS = 16


class Phrases(Marker):
    """Marks its entries whatever their case and diacritics, and however their words are joined.

    >>> from matchers.words import split_words
    >>> list(Phrases("labels", ["SV-Nr"]).values(split_words("Die SVNR oder sv_nr")))
    [slice(1, 2, None), slice(3, 6, None)]
    """

    def __init__(self, name: str, entries: Iterable[str]) -> None:
        self.name = name
        parts = [[key for key in phrase_key(each).split() if key not in JOINTS] for each in entries]
        self._whole = {"".join(keys) for keys in parts}
        self._openings = {opening for keys in parts for opening in accumulate(keys)}
        self._later = {
            later for keys in parts for at in range(1, len(keys)) for later in accumulate(keys[at:])
        }

    def values(self, words: Words) -> Iterator[slice]:
        """Give the longest entry that starts at each word."""
        if opening := words.among(self._openings):
            later = words.among(self._later)
            opening &= words.among(self._whole) | later >> 1 | later >> 2 | later >> 3
        for first in unpack(opening, len(words)).nonzero()[0].tolist() if opening else ():
            if end := max(self._ends(words, first), default=0):
                yield slice(first, end)

    def _ends(self, words: Words, first: int) -> Iterator[int]:
        joined = ""
        for end, number in enumerate(words.numbers.data[first:][:LONGEST_PHRASE_WORDS], first + 1):
            if (key := words.keys[number]) not in JOINTS:
                joined += key
                if joined not in self._openings:
                    return
                if joined in self._whole:
                    yield end
