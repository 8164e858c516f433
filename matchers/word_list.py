"""A list of words and phrases that is compiled when needed, such as a user's own."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from dbs.lexicons import Lexicon, base_forms, phrase_key
from matchers.marks import Marker
from matchers.words import Words


class WordList(Marker):
    """Marks its entries as a pattern does, whatever their case, diacritics and inflection."""

    def __init__(self, name: str, entries: Iterable[str]) -> None:
        self.name = name
        self._entries = entries

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.build(dict.fromkeys(map(phrase_key, self._entries), 1))

    def values(self, words: Words) -> Iterator[slice]:
        """The longest entry at each place, from left to right."""
        spellings = [
            [key, *base_forms(key)] if form[0].isupper() else [key]
            for form, key in zip(words.distinct, words.keys, strict=True)
        ]
        lexicon, numbers, free = self.lexicon, words.numbers.tolist(), 0
        opens = [
            any(key in lexicon or lexicon.continues(key) for key in keys) for keys in spellings
        ]
        for first in np.flatnonzero(np.array(opens, np.bool_)[words.numbers]).tolist():
            openings, last, end = [""], first, first
            while first >= free and openings and last < len(numbers):
                phrases = [
                    opening + key for opening in openings for key in spellings[numbers[last]]
                ]
                openings = [f"{phrase} " for phrase in phrases if lexicon.continues(phrase)]
                last += 1
                if any(phrase in lexicon for phrase in phrases):
                    end = last
            if end > first:
                free = end
                yield slice(first, end)
