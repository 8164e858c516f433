"""Numbers that are told a digit or two at a time: "four five, double three" or "4, 5, 3, 3"."""

import re
import string
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import attrgetter

from dbs.lexicons import phrase_key
from dbs.lexicons.numbers import number_words
from matchers.bits import unpack
from matchers.marks import Marker
from matchers.words import Space, Words, split_words

SPOKEN = number_words()
DIGIT_WORDS = frozenset({*SPOKEN.figures, *SPOKEN.repeats})
PARTS = DIGIT_WORDS | {*string.digits, *string.ascii_lowercase} - {"i"}
PAUSES = frozenset({*SPOKEN.fillers, *",.-/…—"})
LONGEST_PAUSE = 6  # words between two digits of a group
LONGEST_INTERRUPTION = 40  # words between two groups
LONGEST_INTERRUPTION_CHARACTERS = 200
MOST_LINES = 5
FOURS = re.compile(rb"(?<![\w:./,-])\d{4}(?:[ -]\d{4}){0,2}(?![\w:/-]|[.,]\d| \d{4})")
LENGTHS = range(9, 20)
COUNTING = "".join(map(str, range(100)))


@dataclass
class Digits:
    """What a word, or a few such as "double seven", add to a number."""

    figures: str
    start: int
    stop: int
    group: int = 0
    may_open: bool = False
    may_close: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Dictated(Marker):
    """Marks the valid numbers. One that a listener interrupts is marked a group at a time."""

    name: str
    is_valid: Callable[[str], object]

    def values(self, words: Words) -> Iterator[slice]:
        told, free = list(_told(words)), 0
        for first, opening in enumerate(told):
            if first == free or (first > free and opening.may_open):
                number = self._longest_valid(told[first : first + LENGTHS.stop])
                free = first + len(number) if number else free
                for _, part in groupby(number, attrgetter("group")):
                    group = list(part)
                    yield slice(group[0].start, group[-1].stop)

    def _longest_valid(self, told: list[Digits]) -> list[Digits]:
        figures, reached, longest = "", told[0].start, 0
        for count, digits in enumerate(told, 1):
            if digits.start - reached > LONGEST_INTERRUPTION:
                break
            figures, reached = figures + digits.figures, digits.stop
            is_whole = digits.may_close and len(figures) in LENGTHS
            if is_whole and figures not in COUNTING and self.is_valid(figures):
                longest = count
        return told[:longest]


@dataclass(frozen=True, eq=False, repr=False)
class Interrupted(Marker):
    """Marks a valid number of four groups of four figures that goes on in another line."""

    name: str
    is_valid: Callable[[str], object]

    def values(self, words: Words) -> Iterator[slice]:
        chains: list[list[re.Match[bytes]]] = []
        for found in FOURS.finditer(words.skeleton):
            gap = words.skeleton[chains[-1][-1].end() : found.start()] if chains else b""
            if b"\n" in gap and len(gap) < LONGEST_INTERRUPTION_CHARACTERS:
                chains[-1].append(found)
            else:
                chains.append([found])
        # In a longer chain, such as a list of last digits, some four would pass by chance.
        for chain in (each for each in chains if len(each) <= MOST_LINES):
            for count in range(2, len(chain) + 1):
                if self.is_valid(b" ".join(found[0] for found in chain[:count]).decode()):
                    yield from (words.within(*found.span()) for found in chain[:count])
                    break


def in_figures(text: str) -> str:
    """Write a dictated number in figures, and leave any other text as it is.

    >>> in_figures("forty-five, uh, double seven"), in_figures("AB 12 34 56 C")
    ('4577', 'AB 12 34 56 C')
    """
    if DIGIT_WORDS.isdisjoint(phrase_key(text).split()):
        return text
    words = split_words(text)
    whole = (group for group in _groups(words) if group[-1].stop - group[0].start == len(words))
    return "".join(digits.figures for group in whole for digits in group) or text


def _told(words: Words) -> Iterator[Digits]:
    """Give all dictated digits in order, and say where a number may begin and end."""
    for number, group in enumerate(_without_echoes(_groups(words))):
        openings = group[: 1 + _is_ambiguous(words, group[0])]
        closings = group[-1 - _is_ambiguous(words, group[-1]) :]
        for digits in group:
            digits.group, digits.may_open = number, digits in openings
            digits.may_close = digits in closings or _ends_sentence(words, digits)
            yield digits


def _groups(words: Words) -> Iterator[list[Digits]]:
    """Give the runs of two digits or more that nothing but pauses interrupt."""
    key = partial(_key, words)

    def is_told(word: int) -> bool:
        is_small_letter = key(word).isalpha() and words.text[words.starts[word]].islower()
        is_attached = key(word + 1) in (":", "'") or key(word - 1) == "'"  # "A:", "it's"
        return key(word) in DIGIT_WORDS or not (is_small_letter or is_attached)

    def goes_on(last: int, word: int) -> bool:
        between = range(last + 1, word)
        space = words.spaces[last + 1 : word + 1].max()
        wraps = space == Space.LINE and key(word) in DIGIT_WORDS
        is_pause = len(between) <= LONGEST_PAUSE and PAUSES.issuperset(map(key, between))
        return is_pause and (space <= Space.BLANK or wraps)

    runs: list[list[int]] = []
    for word in filter(is_told, unpack(words.among(PARTS), len(words)).nonzero()[0].tolist()):
        if runs and goes_on(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    groups = (_read(key, run) for run in runs if len(run) > 1)
    return (group for group in groups if _is_dictation(words, group))


def _is_dictation(words: Words, group: list[Digits]) -> bool:
    """Whether it is more than initials, or a version such as 1.2.3."""
    if all(digits.figures.isalpha() for digits in group):
        return False
    is_spaced = words.spaces[group[0].start + 1 : group[-1].stop].any()
    return bool(is_spaced) or _key(words, group[0].start) in DIGIT_WORDS or len(group) in LENGTHS


def _read(key: Callable[[int], str], places: Sequence[int]) -> list[Digits]:
    read: list[Digits] = []
    for before, place in zip([None, *places], places, strict=False):
        if key(place) in SPOKEN.repeats:
            continue
        figures = SPOKEN.figures.get(key(place), key(place).upper())
        if before is not None and key(before) in SPOKEN.repeats:
            read.append(Digits(figures * SPOKEN.repeats[key(before)], before, place + 1))
        elif before is not None and _completes_tens(key, before, place):
            read[-1] = Digits(read[-1].figures[:-1] + figures, read[-1].start, place + 1)
        else:
            read.append(Digits(figures, place, place + 1))
    return read


def _completes_tens(key: Callable[[int], str], before: int, place: int) -> bool:
    """Whether the two words are like "forty five" or "forty-five", and not "forty, five"."""
    tens, unit = (int(SPOKEN.figures.get(key(each), 0)) for each in (before, place))
    is_joined = all(key(between) == "-" for between in range(before + 1, place))
    return tens in range(20, 100, 10) and unit in range(1, 10) and is_joined


def _without_echoes(groups: Iterator[list[Digits]]) -> Iterator[list[Digits]]:
    """A listener often repeats each group."""
    for _, alike in groupby(groups, lambda group: "".join(digits.figures for digits in group)):
        first, *echoes = alike
        yield first
        yield from (echo for echo in echoes if len(echo) >= LENGTHS.start)


def _is_ambiguous(words: Words, digits: Digits) -> bool:
    return _key(words, digits.start) in SPOKEN.ambiguous or digits.figures.isalpha()


def _ends_sentence(words: Words, digits: Digits) -> bool:
    is_spoken = _key(words, digits.stop - 1) in DIGIT_WORDS
    return is_spoken and (
        _key(words, digits.stop) == "." or words.spaces[digits.stop] >= Space.LINE
    )


def _key(words: Words, word: int) -> str:
    return words.keys[words.numbers[word]] if 0 <= word < len(words) else ""
