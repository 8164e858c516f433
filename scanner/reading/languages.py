"""Judges whether a file, or a file within it, is mostly in a language that we do not know."""

from dataclasses import dataclass

import numpy as np

from extractors import Block, Gap, Place, Status
from matchers.detector import Reading
from matchers.foreign import are_foreign_headers, foreign_words

UNKNOWN_LANGUAGE = "mostly in a language that is not supported, so personal data may be missed"
# The last words of parts that are no prose, and of those that programs fill in English.
NOT_PROSE = ("links", "markup", "formulas", "field codes", "defined names", "scripts", "macros")
PARTLY_BY_PROGRAMS = ("decoded", "headers", "other fields", "template")
LEAST_WORDS_OF_A_MEMBER = 20  # fewer may be the noise that OCR makes of a logo


@dataclass
class _Words:
    all: float = 0
    foreign: float = 0

    @property
    def is_foreign(self) -> bool:
        return self.foreign > self.all / 2


class LanguageCheck:
    """Hears the readings of one file in order."""

    def __init__(self) -> None:
        self._whole, self._member = _Words(), _Words()
        self._members: tuple[str, ...] = ()  # the one being read; none for the file's own text
        self._first_gap: Gap | None = None

    def add(self, reading: Reading[Block]) -> None:
        window, starts = reading.window, reading.vertical.words.starts
        weights, is_foreign = foreign_words(reading.vertical)
        running = np.zeros((len(weights) + 1, 2))
        running[1:, 0], running[1:, 1] = weights.cumsum(), (weights * is_foreign).cumsum()
        at_borders = running.take(starts.searchsorted(window.borders), axis=0)
        counts = (at_borders[1:] - at_borders[:-1]).tolist()
        for block, (words, foreign) in zip(window.passages, counts, strict=True):
            if block.place.members != self._members:
                self._first_gap = self._first_gap or self._gap_of_member()
                self._members, self._member = block.place.members, _Words()
            counted = _counted(block, _Words(words, foreign))
            for tally in (self._whole, self._member):
                tally.all += counted.all
                tally.foreign += counted.foreign

    @property
    def is_foreign(self) -> bool:
        """Whether the file as a whole is."""
        return self._whole.is_foreign

    @property
    def gap(self) -> Gap | None:
        if self.is_foreign:
            return Gap(Status.UNSUPPORTED, UNKNOWN_LANGUAGE)
        return self._first_gap or self._gap_of_member()

    def _gap_of_member(self) -> Gap | None:
        if self._member.is_foreign and self._member.foreign >= LEAST_WORDS_OF_A_MEMBER:
            return Gap(Status.UNSUPPORTED, UNKNOWN_LANGUAGE, Place(self._members))
        return None


def _counted(block: Block, words: _Words) -> _Words:
    """Give what a block adds to the count. A program's English must not outweigh a short text."""
    if block.place.part.endswith(NOT_PROSE):
        return _Words()
    if block.place.part.endswith(PARTLY_BY_PROGRAMS):
        return _Words(words.foreign, words.foreign)
    if block.headers and are_foreign_headers(block.headers):
        return _Words(words.all, words.all)
    return words
