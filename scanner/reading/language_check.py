"""Judges whether a file or its member is mostly in a language that the tagger does not read."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from dbs.lexicons import ADDED_LANGUAGES, Language
from extractors import Block, Gap, PartKind, Place, Status
from matchers.detector import Reading
from matchers.foreign import are_foreign_headers, foreign_words, language_of_headers

UNKNOWN_LANGUAGE = "mostly in a language that is not supported, so personal data may be missed"
# Parts that are no prose, and those that programs fill in English.
NOT_PROSE = frozenset(
    {
        PartKind.LINKS,
        PartKind.MARKUP,
        PartKind.FORMULAS,
        PartKind.FIELD_CODES,
        PartKind.DEFINED_NAMES,
    }
    | {PartKind.SCRIPTS, PartKind.MACROS}
)
PARTLY_BY_PROGRAMS = frozenset(
    {PartKind.DECODED, PartKind.MAIL_HEADERS, PartKind.OTHER_FIELDS, PartKind.TEMPLATE}
)
LEAST_WORDS_OF_A_MEMBER = 20  # fewer may be the noise that OCR makes of a logo


@dataclass
class _Words:
    """Counts the words of a text, and those of them that are in an unsupported language."""

    all: float = 0
    foreign: float = 0

    @property
    def is_foreign(self) -> bool:
        return self.foreign > self.all / 2


class LanguageCheck:
    """Counts the foreign words of one file and of each member, as its text is read."""

    def __init__(self) -> None:
        self._whole, self._member = _Words(), _Words()
        self._members: tuple[str, ...] = ()  # the one being read; none for the file's own text
        self._first_gap: Gap | None = None
        # Words by added language: of tables under its headers, and of its passages.
        self._under_headers: Counter[str] = Counter()
        self._in_passages = np.zeros(1 + len(ADDED_LANGUAGES))

    def add(self, reading: Reading[Block]) -> None:
        window, starts = reading.window, reading.vertical.words.starts
        weights, is_foreign = foreign_words(reading.vertical)
        if is_foreign.any():
            languages = reading.vertical.entries["language"]
            self._in_passages += np.bincount(
                languages, weights * is_foreign, len(self._in_passages)
            )
        running = np.zeros((len(weights) + 1, 2))
        running[1:, 0], running[1:, 1] = weights.cumsum(), (weights * is_foreign).cumsum()
        at_borders = running.take(starts.searchsorted(window.borders), axis=0)
        counts = (at_borders[1:] - at_borders[:-1]).tolist()
        for block, (words, foreign) in zip(window.passages, counts, strict=True):
            if block.place.members != self._members:
                self._first_gap = self._first_gap or self._gap_of_member()
                self._members, self._member = block.place.members, _Words()
            counted = _counted(block, _Words(words, foreign), reading.vertical.tags.added_languages)
            if block.headers and (language := language_of_headers(block.headers)):
                self._under_headers[language.code] += round(counted.all)
            for tally in (self._whole, self._member):
                tally.all += counted.all
                tally.foreign += counted.foreign

    @property
    def is_foreign(self) -> bool:
        """Tell whether the file as a whole is in an unsupported language."""
        return self._whole.is_foreign

    def language(self, voted: str | None) -> str | None:
        """Give the file's language. `voted` is the likeliest of those that the tagger reads."""
        for code, words in self._under_headers.most_common(1):
            if words > self._whole.all / 2:
                return code
        if not self.is_foreign:
            return voted
        in_none, *in_added = self._in_passages.tolist()
        return ADDED_LANGUAGES[int(np.argmax(in_added))].code if sum(in_added) > in_none else None

    @property
    def gap(self) -> Gap | None:
        if self.is_foreign:
            return Gap(Status.UNSUPPORTED, UNKNOWN_LANGUAGE)
        return self._first_gap or self._gap_of_member()

    def _gap_of_member(self) -> Gap | None:
        if self._member.is_foreign and self._member.foreign >= LEAST_WORDS_OF_A_MEMBER:
            return Gap(Status.UNSUPPORTED, UNKNOWN_LANGUAGE, Place(self._members))
        return None


def _counted(block: Block, words: _Words, read: Collection[Language]) -> _Words:
    """Give what a block adds to the count. A program's English must not outweigh a short text."""
    if block.place.innermost in NOT_PROSE:
        return _Words()
    if block.place.innermost in PARTLY_BY_PROGRAMS:
        return _Words(words.foreign, words.foreign)
    if block.headers and _are_unread(block.headers, read):
        return _Words(words.all, words.all)
    return words


def _are_unread(headers: tuple[str, ...], read: Collection[Language]) -> bool:
    language = language_of_headers(headers)
    return language not in read if language else are_foreign_headers(headers)
