"""Tells which words stand in a language that the tagger does not read, where much would be missed.

A word is a sign of one if it is in another script, or is common in another language and rare in
the core ones. A passage is foreign where such signs are dense, or where it is prose of unknown
words. Code, logs and lists of names have few words of ours too, so that alone decides nothing.
"""

import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from dbs.lexicons import ADDED_LANGUAGES, Language
from dbs.lexicons.language import Origin
from matchers.arrays import Floats, Indexes, Mask
from matchers.lexical import KNOWN_FREQUENCY, Shape, describe, in_passages_of, look_up
from matchers.passages import CORE
from matchers.vertical import LIKELY_NAME, Vertical
from matchers.words import Space, split_words

REACH = 15  # words on each side
FOREIGN_SHARE, UNKNOWN_SHARE = 0.12, 0.5  # of the words within reach
LEAST_SIGNS, LEAST_UNKNOWN_WORDS = 3, 8  # distinct ones
LETTERS_A_CASELESS_WORD = 2  # where a script has no spaces, one run of letters is many words
ENDS_CLAUSE = np.array([chr(byte) in " \t\r\n.,;:!?" for byte in range(128)])
# Shorter words in the Latin script are often abbreviations, such as "amt" and "num".
HEADER_WORD = re.compile(r"[^\W\d_]{4,}|[^\W\d_\0-\u2e7f]{2,}")
LEAST_HEADER_SIGNS = 2
CACHED_TABLES = 100
_IS_WORD = np.array([shape <= Shape.CAPITALS for shape in Shape])


def foreign_words(vertical: Vertical) -> tuple[Floats, Mask]:
    """Give each word's weight, which is 0 for signs and numbers, and whether it is foreign."""
    words, entries = vertical.words, vertical.entries
    weights = (_IS_WORD.take(entries["shape"]) & (words.lengths > 1)).astype(np.float32)
    weights[words.caseless] = words.lengths[words.caseless] / LETTERS_A_CASELESS_WORD
    is_foreign = np.zeros(len(words), np.bool_)
    counted = weights.nonzero()[0]
    origins, counts = entries["origin"].take(counted), weights.take(counted)
    if entries["language"].any():
        is_read = in_passages_of(vertical.tags.added_languages, entries)
        origins[(is_read & (entries["own_frequency"] > 0)).take(counted)] = Origin.NONE
        # Prose in a close relative of a core language may have too few signs.
        is_unread = (entries["language"] != CORE) & ~is_read & (entries["shape"] == Shape.LOWER)
        is_unread = is_unread.take(counted) & _in_prose(vertical, counted)
        is_sign = is_unread & (origins == Origin.FOREIGN.value)
        if _distinct(words.numbers.take(counted), counts, is_sign) >= LEAST_SIGNS:  # not "todo"
            is_foreign[counted] = is_unread
    totals = np.bincount(origins, counts, len(Origin)).tolist()
    may_have_signs = totals[Origin.FOREIGN] + totals[Origin.OTHER_SCRIPT] >= LEAST_SIGNS
    if not may_have_signs and totals[Origin.UNKNOWN] < LEAST_UNKNOWN_WORDS:
        return weights, is_foreign

    other_script = origins == Origin.OTHER_SCRIPT.value
    is_name = vertical.likelihood("PERSON").take(counted) >= LIKELY_NAME
    in_prose = _in_prose(vertical, counted)
    signs = other_script | (origins == Origin.FOREIGN.value) & in_prose
    unknown = (origins == Origin.UNKNOWN.value) & in_prose & ~is_name
    unknown &= words.spaces.take(counted) == Space.BLANK.value
    numbers = words.numbers.take(counted)
    if _distinct(numbers, counts, signs) >= LEAST_SIGNS:
        is_dense = _share_around(signs & ~other_script) >= FOREIGN_SHARE
        is_foreign[counted] |= other_script | is_dense
    if _distinct(numbers, counts, unknown) >= LEAST_UNKNOWN_WORDS:
        is_foreign[counted] |= _share_around(unknown | signs) >= UNKNOWN_SHARE
    return weights, is_foreign


@lru_cache(maxsize=CACHED_TABLES)
def language_of_headers(headers: tuple[str, ...]) -> Language | None:
    """Give the added language that most of a table's headers are in, if there is one.

    >>> language_of_headers(("Name", "Geburtsdatum", "Gehalt")).code
    'de'
    """
    numbers = look_up(split_words(" ".join(headers).replace("_", " ")))["language"]
    return (None, *ADDED_LANGUAGES)[int(np.bincount(numbers, minlength=1).argmax())]


@lru_cache(maxsize=CACHED_TABLES)
def are_foreign_headers(headers: tuple[str, ...]) -> bool:
    """Tell whether a table's headers are foreign, so that its cells cannot be understood.

    >>> are_foreign_headers(("Name", "Geburtsdatum", "Gehalt")), are_foreign_headers(("id", "amt"))
    (True, False)
    """
    words = list(set(HEADER_WORD.findall(" ".join(headers).lower())))
    if len(words) < LEAST_HEADER_SIGNS:
        return False
    entries = describe(words)
    is_sign = np.isin(entries["origin"], (Origin.FOREIGN, Origin.OTHER_SCRIPT))
    is_ours = ~is_sign & (entries["frequency"] >= KNOWN_FREQUENCY)
    return bool(is_sign.sum() >= max(LEAST_HEADER_SIGNS, is_ours.sum()))


def _in_prose(vertical: Vertical, chosen: Indexes) -> Mask:
    """Tell which of these words stand free, and are not joined into a path or an identifier."""
    words = vertical.words
    following = np.frombuffer(words.skeleton + b" ", np.uint8).take(words.ends.take(chosen))
    next_is_apart = np.append(words.spaces, Space.BLANK.value).take(chosen + 1) > 0
    in_prose: Mask = (words.spaces.take(chosen) > 0) & ENDS_CLAUSE.take(following)
    after_next = np.append(words.spaces, [Space.BLANK.value] * 2).take(chosen + 2) > 0
    return in_prose & (next_is_apart | after_next)


def _distinct(numbers: Indexes, weights: Floats, chosen: Mask) -> float:
    """Weigh the chosen words, each distinct one once."""
    _, firsts = np.unique(numbers[chosen], return_index=True)
    return float(weights[chosen][firsts].sum())


def _share_around(chosen: Mask) -> NDArray[np.float64]:
    running, at = np.append(0, chosen.cumsum()), np.arange(len(chosen))
    starts, ends = np.maximum(at - REACH, 0), np.minimum(at + REACH + 1, len(chosen))
    shares: NDArray[np.float64] = (running[ends] - running[starts]) / (ends - starts)
    return shares
