"""Text to words. A word is a run of letters and digits, or one sign that is neither.

A word also ends where a script without case, such as Chinese, meets a digit or another letter.

>>> words = split_words("Jana Dlouhá,\\nHusova 12a")
>>> words.forms
['Jana', 'Dlouhá', ',', 'Husova', '12a']
>>> [Space(space).name for space in words.spaces]
['PARAGRAPH', 'BLANK', 'NONE', 'LINE', 'BLANK']
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import count

import numpy as np

from dbs.lexicons import fold_all
from matchers.arrays import Indexes
from matchers.bits import Bits, pack, unpack
from matchers.characters import Character, classify, code_points, skeleton

# To a pattern it is white space, but not the blank that may stand between groups of digits.
SCRIPT_BREAK = ord("\f")
_ALPHANUMERIC = np.array([chr(byte).isalnum() for byte in range(128)])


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
    distinct: list[str]
    numbers: Indexes  # where each word stands in `distinct`
    starts: Indexes
    ends: Indexes
    spaces: Indexes
    lines: Indexes  # counted from 0
    line_starts: Indexes  # by line
    caseless: Indexes  # the words in a script without case

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def forms(self) -> list[str]:
        return list(map(self.distinct.__getitem__, self.numbers.tolist()))

    @property
    def lengths(self) -> Indexes:
        return self.ends - self.starts

    @cached_property
    def keys(self) -> list[str]:
        """The distinct words without case or diacritics."""
        return fold_all(self.distinct)

    @cached_property
    def skeleton(self) -> bytes:
        """The text's skeleton, with a break wherever a caseless word touches another word."""
        if not len(self.caseless):
            return skeleton(self.text)
        plain = np.frombuffer(bytearray(skeleton(f" {self.text} ")), np.uint8)
        firsts, lasts = self.starts[self.caseless] + 1, self.ends[self.caseless]
        plain[firsts[_ALPHANUMERIC[plain[firsts - 1]]]] = SCRIPT_BREAK
        plain[lasts[_ALPHANUMERIC[plain[lasts + 1]]]] = SCRIPT_BREAK
        return plain[1:-1].tobytes()

    def keys_of(self, chosen: Bits) -> set[str]:
        """The keys of some of the words."""
        numbers = self.numbers[unpack(chosen, len(self))].tolist() if chosen else []
        return set(map(self.keys.__getitem__, numbers))

    def among(self, keys: Set[str]) -> Bits:
        """The words that fold to one of these keys."""
        present = self._key_numbers.keys() & keys
        if not present:
            return 0
        wanted = np.zeros(len(self.keys), np.bool_)
        wanted[[self._key_numbers[key] for key in present]] = True
        return pack(wanted.take(self._keyed))

    def within(self, start: int, end: int) -> slice:
        """The words that overlap a range of characters."""
        return slice(bisect_right(self.ends.data, start), bisect_left(self.starts.data, end))

    @cached_property
    def _key_numbers(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self)), strict=False))

    @cached_property
    def _keyed(self) -> Indexes:
        """For each word, the number of its key."""
        return np.fromiter(map(self._key_numbers.__getitem__, self.keys), np.intp)[self.numbers]


def split_words(text: str) -> Words:
    # Between two line breaks and a blank, the text needs no care at its ends.
    characters = classify(code_points(f"\n\n{text} "))
    letters = (characters == Character.LETTER.value) | (characters == Character.CASELESS.value)
    signs, changes = characters == Character.SIGN.value, characters[2:] != characters[1:-1]
    starts = (signs[2:] | letters[2:] & changes).nonzero()[0]
    ends = (signs[1:-1] | letters[1:-1] & changes).nonzero()[0]
    caseless = (characters[2:].take(starts) == Character.CASELESS.value).nonzero()[0]

    breaks = characters == Character.LINE_BREAK.value
    breaks[:-1] |= (characters[:-1] == Character.RETURN.value) & ~breaks[1:]
    line_starts = breaks[1:].nonzero()[0]
    lines = line_starts[1:].searchsorted(starts, "right")
    tabs = (characters[2:] == Character.TAB.value).nonzero()[0].searchsorted(starts)

    spaces = np.full(len(starts), Space.PARAGRAPH.value)
    new_lines, gaps = lines[1:] - lines[:-1], spaces[1:]
    gaps[:] = starts[1:] > ends[:-1]  # none or a blank
    gaps[tabs[1:] > tabs[:-1]] = Space.CELL.value
    gaps[new_lines > 0] = Space.LINE.value
    gaps[new_lines > 1] = Space.PARAGRAPH.value

    numbering: defaultdict[str, int] = defaultdict(count().__next__)
    bounds = zip(starts.tolist(), ends.tolist(), strict=True)
    numbers = np.array([numbering[text[start:end]] for start, end in bounds], np.intp)
    return Words(text, list(numbering), numbers, starts, ends, spaces, lines, line_starts, caseless)
