"""Text as it really arrives: other names, one case, no diacritics, broken lines, OCR slips."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from zlib import crc32

import numpy as np
from numpy.random import Generator

from dbs.lexicons import fold
from dbs.lexicons.keywords import keys_matching
from matchers.arrays import Indexes, Mask
from matchers.training.table import SPACE, TAG, WORD, Forms
from matchers.training.tagset import tags_of
from matchers.words import Space

RUN_WORDS = 150  # how long one way of typing lasts
SWAPPED_NAMES = 0.2
RUNS_WITH_LOWERED_NAMES = 0.04
REWORDED, SHORTEST_REWORDED = 0.3, 5
WRAPPED_RUNS, WORDS_A_LINE = 0.15, 12
RUNS_WITHOUT_EMPTY_LINES = 0.25
SCANNED_RUNS, SLIPS_IN_A_SCAN = 0.04, 0.15
CONFUSED = (
    ("rn", "m"), ("m", "rn"), ("l", "1"), ("I", "l"), ("i", "l"), ("O", "0"), ("0", "O"),
    ("o", "0"), ("e", "c"), ("S", "5"), ("B", "8"), ("h", "b"), ("í", "i"), ("ä", "a"),
)  # fmt: skip


def without_diacritics(word: str) -> str:
    """
    >>> without_diacritics("Šťastný")
    'Stastny'
    """
    plain = (fold(letter).upper() if letter.isupper() else fold(letter) for letter in word)
    return word if word.isascii() else "".join(plain) or word


def misread(word: str) -> str:
    """
    >>> misread("Tunn"), misread("Ben")
    ('Tunn', '8en')
    """
    slips = [word.replace(*pair, 1) for pair in CONFUSED if pair[0] in word] or [word]
    return slips[crc32(word.encode(errors="replace")) % len(slips)]


RETYPED_RUNS: dict[Callable[[str], str], float] = {
    str.lower: 0.12,
    str.upper: 0.03,
    without_diacritics: 0.05,
}


def augment(table: Indexes, forms: Forms, rng: Generator) -> Indexes:
    def some_runs(share: float) -> Mask:
        return (rng.random(len(table) // RUN_WORDS + 1) < share).repeat(RUN_WORDS)[: len(table)]

    def some_words(share: float) -> Mask:
        return rng.random(len(table)) < share

    table = table.copy()
    words, spaces = table[:, WORD], table[:, SPACE]
    for tag in tags_of("PERSON"):
        _swap_names(words, (table[:, TAG] == tag) & some_words(SWAPPED_NAMES), forms, rng)
    is_name = np.isin(table[:, TAG], tags_of("PERSON"))
    _respell(words, is_name & some_runs(RUNS_WITH_LOWERED_NAMES), str.lower, forms)
    for retype, share in RETYPED_RUNS.items():
        _respell(words, some_runs(share), retype, forms)
    _respell(words, some_runs(SCANNED_RUNS) & some_words(SLIPS_IN_A_SCAN), misread, forms)
    wraps = some_runs(WRAPPED_RUNS) & some_words(1 / WORDS_A_LINE)
    spaces[wraps & (spaces == Space.BLANK)] = Space.LINE
    spaces[some_runs(RUNS_WITHOUT_EMPTY_LINES) & (spaces == Space.PARAGRAPH)] = Space.LINE
    return table


def reword(table: Indexes, forms: Forms, dictionary: Sequence[str], rng: Generator) -> Indexes:
    """Replace some untagged words, but no keyword, by others with the same ending.

    In a language with little real text, any word that the templates lack would pass for a matter.
    """
    table, listed, by_ending = table.copy(), forms.listed(), defaultdict(list)
    for word in filter(_is_plain, dictionary):
        by_ending[word[-2:]].append(word)
    rows = np.flatnonzero((table[:, TAG] == 0) & (rng.random(len(table)) < REWORDED))

    def other(word: str, luck: float) -> str:
        if not _is_plain(word) or not (alike := by_ending.get(word[-2:])):
            return word
        drawn = alike[int(luck**2 * len(alike))]  # the commonest come first
        return drawn.title() if word.istitle() else drawn

    words = map(listed.__getitem__, table[rows, WORD].tolist())
    table[rows, WORD] = forms.number(map(other, words, rng.random(len(rows)).tolist()))
    return table


@cache
def _is_plain(word: str) -> bool:
    return len(word) >= SHORTEST_REWORDED and word.isalpha() and not keys_matching(word)


def _respell(words: Indexes, chosen: Mask, spelling: Callable[[str], str], forms: Forms) -> None:
    listed = forms.listed()
    distinct, places = np.unique(words[chosen], return_inverse=True)
    words[chosen] = forms.number(spelling(listed[number]) for number in distinct)[places]


def _swap_names(words: Indexes, chosen: Mask, forms: Forms, rng: Generator) -> None:
    """Names change places with others of the same case and ending, which keeps the grammar."""
    listed, rows = forms.listed(), np.flatnonzero(chosen)
    names = (listed[number] for number in words[rows])
    likeness = Forms().number(f"{name.istitle()} {name[-2:]}" for name in names)
    shuffled = np.lexsort([rng.random(len(rows)), likeness])
    words[rows[likeness.argsort()]] = words[rows[shuffled]]
