"""Tells which words of a text stand in one of the added languages.

Most texts have no word that hints at one, and cost nothing more. In the others, a language is
taken where the words around are more frequent in it than in any other.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dbs.lexicons import ADDED_LANGUAGES, Standing, fold_all, shipped
from dbs.lexicons.added import FREQUENCIES, own_lexicon
from dbs.lexicons.language import Origin
from matchers.arrays import Indexes, Mask
from matchers.word_cache import WordCache
from matchers.words import Space, Words

CORE = 0  # a word's language, or else one more than its place in `ADDED_LANGUAGES`
REACH = 30  # words on each side
LEAST_SIGNS = 3  # distinct ones in the text, unless one is a label
LONGEST_ENDING = 3  # of a domain or a file name
# In tenths of Zipf. Rarer words have no say, since the languages' lists differ in length.
LEAST_FREQUENCY, LEAST_LEAD = 35, 10
# Of the foreign words around. With fewer, the passage is in a relative that we do not know.
LEAST_KNOWN_SHARE = 0.7


def added_languages(words: Words, entries: NDArray[Any]) -> Indexes | None:
    """Give each word's language, or None if all are surely `CORE`."""
    signs = entries["origin"] == Origin.FOREIGN.value
    if not signs.any():
        return None
    has_say = _has_say(words, entries)
    signs &= has_say
    if not entries["is_hint"][signs].any() and len(np.unique(words.numbers[signs])) < LEAST_SIGNS:
        return None
    added = _cached_frequencies()(words.distinct).take(words.numbers, axis=0)
    in_added, in_core = (
        (each.clip(LEAST_FREQUENCY) - LEAST_FREQUENCY) * has_say[:, None]
        for each in (added, entries["frequencies"])
    )
    evidence = (signs, (added >= LEAST_FREQUENCY) & signs[:, None], in_added, in_core)
    languages = _leading(*map(_sums_around, evidence), least_signs=1)
    # A line or two is outweighed by the lines around, as a mail's text is by its headers.
    if np.count_nonzero(signs & (languages == CORE)) >= LEAST_SIGNS:
        opens = words.spaces >= Space.LINE.value
        opens[0] = True
        sums = (np.add.reduceat(each, opens.nonzero()[0], dtype=np.int32) for each in evidence)
        own = _leading(*sums, least_signs=LEAST_SIGNS).take(opens.cumsum() - 1)
        languages = np.where(languages == CORE, own, languages)
    return languages if languages.any() else None


def _leading(*sums: NDArray[np.int32], least_signs: int) -> Indexes:
    """Give each stretch's language, from its signs, those that each knows, and the frequencies."""
    signs, known, in_added, in_core = sums
    best = in_added.argmax(axis=1)
    leads = (in_added.max(axis=1) >= in_core.max(axis=1) + LEAST_LEAD) & (signs >= least_signs)
    is_known = known[np.arange(len(best)), best] >= LEAST_KNOWN_SHARE * signs
    return np.where(leads & is_known, best + 1, CORE)


def _has_say(words: Words, entries: NDArray[Any]) -> Mask:
    """Names of people and towns say nothing of the language around them, nor does ".com"."""
    given, surname, place = entries["listed"].T
    is_name = ((given | surname) > 0) | (place == Standing.COMMON.value)
    is_name &= np.array([form[0].isupper() for form in words.distinct]).take(words.numbers)
    is_ending = (words.spaces == 0) & (words.lengths <= LONGEST_ENDING)
    has_say: Mask = (words.lengths > 1) & ~is_ending & (entries["is_hint"] | ~is_name)
    return has_say


def _sums_around(values: NDArray[Any]) -> NDArray[np.int32]:
    running = np.zeros((len(values) + 2 * REACH + 1, *values.shape[1:]), np.int32)
    running[REACH + 1 : -REACH] = values
    np.add.accumulate(running, out=running)
    return running[2 * REACH + 1 :] - running[: len(values)]


@cache
def _cached_frequencies() -> WordCache:
    return WordCache(_frequencies)


def _frequencies(words: Sequence[str]) -> NDArray[np.uint8]:
    keys = fold_all(words)
    own = [own_lexicon(language, FREQUENCIES).look_up(keys) for language in ADDED_LANGUAGES]
    # With its diacritics: the Portuguese label "salário" is not the Italian "salario".
    hinted = shipped("hints").look_up([word.lower() for word in words])
    frequencies: NDArray[np.uint8] = np.maximum(np.array(own).T, hinted)
    return frequencies
