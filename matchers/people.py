"""Which person each name in a window stands for, and which of them an entity goes with."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from matchers.checks import Spans
from matchers.conditions import InTable, Keyword, Shaped
from matchers.vertical import Vertical

TELLING_WORD = ~(Shaped("sign") | Keyword("particle"))
IN_TABLE = InTable()
LONGEST_SCATTERED_NAME = 3  # words, as in the columns "given name", "middle name" and "surname"


@dataclass(frozen=True)
class People:
    firsts: list[int]  # the first word of each mention
    names: list[str]
    lines: Sequence[int]  # by word

    def nearest(self, word: int) -> str:
        """The last person before a word, unless only the next is on its line."""
        if not self.names:
            return ""
        following = bisect_right(self.firsts, word)
        before, after = max(following - 1, 0), min(following, len(self.names) - 1)
        lines, firsts = self.lines, self.firsts
        is_next = lines[firsts[before]] != lines[word] == lines[firsts[after]]
        return self.names[after if is_next else before]


def identify_people(names: Sequence[Spans], vertical: Vertical) -> People:
    if not (bounds := sorted(chain.from_iterable(names))):
        return People([], [], [])
    mentions = _mentions(bounds, vertical)
    languages = vertical.languages_around(np.fromiter(mentions, np.intp))
    written = list(zip(map(tuple, mentions.values()), languages, strict=True))
    distinct = sorted(dict.fromkeys(written), key=lambda each: len(each[0]), reverse=True)
    identities = {each: vertical.roster.identify(*each) for each in distinct}
    people = [identities[each] for each in written]
    return People(list(mentions), people, vertical.words.lines.data)


def _mentions(bounds: list[tuple[int, int]], vertical: Vertical) -> dict[int, list[str]]:
    """Each mention's folded words, by its first word. Lone names along a table's row are one."""
    words, numbers, lines = vertical.words, vertical.words.numbers.data, vertical.words.lines.data
    telling, in_table = vertical.where(TELLING_WORD).data, vertical.where(IN_TABLE).data
    mentions: dict[int, list[str]] = {}
    scattered: list[str] = []
    row, last_column = -1, 0
    for first, last in bounds:
        inside = range(first, last + 1)
        keys = [words.keys[numbers[word]] for word in inside if telling[word] or first == last]
        is_lone = len(keys) == 1 and in_table[first]
        column = vertical.columns.numbers[first] if is_lone and vertical.columns else 0
        # One line of SQL may hold many rows.
        goes_on = is_lone and lines[first] == row and column >= last_column
        last_column = column
        if goes_on and len(scattered) < LONGEST_SCATTERED_NAME:
            scattered += keys
        elif keys:
            mentions[first] = scattered = keys
            row = lines[first] if is_lone else -1
    return mentions
