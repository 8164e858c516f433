"""Text to words. A word is a run of letters and digits, or one sign that is neither.

>>> words = split_words("Jana Dlouhá,\\nHusova 12a")
>>> words.forms
['Jana', 'Dlouhá', ',', 'Husova', '12a']
>>> [Space(space).name for space in words.spaces]
['PARAGRAPH', 'BLANK', 'NONE', 'LINE', 'BLANK']
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from dbs.lexicons import fold_all
from matchers.arrays import Indexes, Mask
from matchers.characters import Character, classify, code_points, skeleton


class Space(IntEnum):
    """What stands between a word and the one before it, from narrowest to widest."""

    NONE = 0
    BLANK = 1
    CELL = 2
    LINE = 3
    PARAGRAPH = 4


@dataclass(frozen=True)
class Words:
    text: str
    starts: Indexes
    ends: Indexes
    spaces: Indexes
    lines: Indexes  # counted from 0
    line_starts: Indexes  # by line

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def forms(self) -> list[str]:
        text, bounds = self.text, zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [text[start:end] for start, end in bounds]

    @cached_property
    def distinct(self) -> list[str]:
        return list(dict.fromkeys(self.forms))

    @cached_property
    def numbers(self) -> Indexes:
        """Where each word stands in `distinct`."""
        number = {form: index for index, form in enumerate(self.distinct)}
        return np.fromiter(map(number.__getitem__, self.forms), np.intp, len(self))

    @cached_property
    def keys(self) -> list[str]:
        """The distinct words without case or diacritics."""
        return fold_all(self.distinct)

    @cached_property
    def skeleton(self) -> bytes:
        return skeleton(self.text)

    def keys_of(self, chosen: Mask) -> list[str]:
        """The distinct keys of some of the words."""
        return [self.keys[number] for number in set(self.numbers[chosen].tolist())]

    def among(self, keys: Iterable[str]) -> Mask:
        """Which words fold to one of these keys."""
        wanted = set(keys)
        return np.fromiter(map(wanted.__contains__, self.keys), np.bool_).take(self.numbers)

    def within(self, start: int, end: int) -> slice:
        """The words that overlap a range of characters."""
        first = self.ends.searchsorted(start, side="right")
        return slice(int(first), int(self.starts.searchsorted(end)))


def split_words(text: str) -> Words:
    characters = classify(code_points(text))
    letters, signs = characters == Character.LETTER, characters == Character.SIGN
    padded = np.pad(letters, 1)
    starts = np.flatnonzero(signs | (letters & ~padded[:-2]))
    ends = np.flatnonzero(signs | (letters & ~padded[2:])) + 1

    breaks = characters == Character.LINE_BREAK
    breaks[:-1] |= (characters[:-1] == Character.RETURN) & ~breaks[1:]
    lines = _count_before(breaks, starts)
    new_lines = np.diff(lines, prepend=-2)
    new_cells = np.diff(_count_before(characters == Character.TAB, starts), prepend=0)
    spaces = np.select(
        [new_lines > 1, new_lines == 1, new_cells > 0, starts > np.roll(ends, 1)],
        [Space.PARAGRAPH, Space.LINE, Space.CELL, Space.BLANK],
        Space.NONE,
    )
    return Words(text, starts, ends, spaces, lines, np.append(0, np.flatnonzero(breaks) + 1))


def _count_before(marked: Mask, offsets: Indexes) -> Indexes:
    return np.flatnonzero(marked).searchsorted(offsets)
