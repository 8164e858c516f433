"""A list of words and phrases that is compiled in memory, such as a user's own."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

import numpy as np

from dbs.lexicons import Lexicon, base_forms, fold, phrase_key
from matchers.marks import Marker
from matchers.word_cache import WordCache
from matchers.words import Words

CACHED_WORDS = 10_000


class WordList(Marker):
    """Marks its entries as a pattern does, whatever their case, diacritics and inflection."""

    def __init__(self, name: str, entries: Iterable[str]) -> None:
        self.name = name
        self.lexicon = Lexicon.build(dict.fromkeys(map(phrase_key, entries), 1))

    def values(self, words: Words) -> Iterator[slice]:
        """The longest entry at each place, from left to right."""
        opens, free = self._opens(words.distinct).take(words.numbers), 0
        for first in np.flatnonzero(opens).tolist():
            if first >= free and (end := self._end_of_entry(words, first)):
                free = end
                yield slice(first, end)

    @cached_property
    def _opens(self) -> WordCache:
        def opens(form: str) -> bool:
            return any(key in self.lexicon or self.lexicon.continues(key) for key in _keys(form))

        return WordCache(lambda forms: np.array(list(map(opens, forms))), CACHED_WORDS)

    def _end_of_entry(self, words: Words, first: int) -> int | None:
        openings, end = [""], None
        for last in range(first, len(words)):
            keys = _keys(words.distinct[words.numbers[last]])
            phrases = [opening + key for opening in openings for key in keys]
            if any(phrase in self.lexicon for phrase in phrases):
                end = last + 1
            openings = [f"{phrase} " for phrase in phrases if self.lexicon.continues(phrase)]
            if not openings:
                break
        return end


@lru_cache(maxsize=CACHED_WORDS)
def _keys(form: str) -> list[str]:
    key = fold(form)
    return [key, *base_forms(key)] if form[0].isupper() else [key]
