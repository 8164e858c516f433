"""Which person each name in a window stands for, and which of them an entity goes with."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from matchers.arrays import Indexes
from matchers.checks import Spans
from matchers.conditions import InTable, Keyword, Shaped
from matchers.vertical import Vertical

TELLING_WORD = ~(Shaped("sign") | Keyword("particle"))
IN_TABLE = InTable()
LONGEST_SCATTERED_NAME = 3  # words, as in the columns "given name", "middle name" and "surname"


@dataclass(frozen=True)
class People:
    firsts: Indexes  # the first word of each mention
    names: list[str]

    def nearest(self, spans: Spans) -> list[str]:
        """For each span, the last person before it, unless only the next is on its line."""
        if not self.names:
            return [""] * len(spans)
        following = self.firsts.searchsorted(spans.firsts, "right")
        before, after = np.maximum(following - 1, 0), np.minimum(following, len(self.names) - 1)
        lines = spans.vertical.words.lines
        own, theirs = lines[spans.firsts], lines[self.firsts]
        chosen = np.where((theirs[before] != own) & (theirs[after] == own), after, before)
        return [self.names[mention] for mention in chosen.tolist()]


def identify_people(names: Sequence[Spans], vertical: Vertical) -> People:
    bounds = sorted(
        pair
        for spans in names
        for pair in zip(spans.firsts.tolist(), spans.lasts.tolist(), strict=True)
    )
    mentions = _mentions(bounds, vertical)
    distinct = sorted(dict.fromkeys(map(tuple, mentions.values())), key=len, reverse=True)
    identities = {keys: vertical.roster.identify(keys) for keys in distinct}
    return People(
        np.fromiter(mentions, np.intp), [identities[tuple(keys)] for keys in mentions.values()]
    )


def _mentions(bounds: list[tuple[int, int]], vertical: Vertical) -> dict[int, list[str]]:
    """Each mention's folded words, by its first word. Lone names along a table's row are one."""
    words, telling, in_table = vertical.words, *map(vertical.where, (TELLING_WORD, IN_TABLE))
    mentions: dict[int, list[str]] = {}
    scattered: list[str] = []
    row = -1
    for first, last in bounds:
        inside = range(first, last + 1)
        keys = [
            words.keys[words.numbers[word]] for word in inside if telling[word] or first == last
        ]
        is_lone = len(keys) == 1 and in_table[first]
        if is_lone and words.lines[first] == row and len(scattered) < LONGEST_SCATTERED_NAME:
            scattered += keys
        elif keys:
            mentions[first] = scattered = keys
            row = words.lines[first] if is_lone else -1
    return mentions
