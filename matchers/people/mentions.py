"""Links each name in a window of text to a person, and each other entity to its nearest name."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from matchers.checks import Spans, Starts
from matchers.conditions import Under
from matchers.declarations.parties import NAMELESS_PERSON
from matchers.people.resolver import Name, Resolver
from matchers.people.words import name_words
from matchers.vertical import Vertical

PART_OF_NAME = Under("name")
OWN_NAME = Under("name name_label")
STANDS_FOR_A_PERSON = Starts(NAMELESS_PERSON)
LONGEST_SCATTERED_NAME = 4  # words, as in the columns "given name", "middle name" and "surname"
NEAREST_COLUMNS = 2  # between a given name and a surname there may be an empty one


class Mention(NamedTuple):
    """Marks a place in a window that refers to a person."""

    word: int  # the number of its first word
    person: str


@dataclass(frozen=True)
class People:
    """Holds the mentions of people in one window, and tells whom a word belongs to."""

    mentions: list[Mention]
    lines: Sequence[int]  # by word
    records: Sequence[int]  # by word
    of_records: dict[int, list[Mention]]
    # Where someone holds a role: also the words for roles, but not the doctors, judges and lawyers.
    subjects: Sequence[Mention] = ()

    def of_name(self, word: int) -> str:
        """Give the person whose name starts at this word."""
        return self._nearest(word, self.mentions)

    def of_detail(self, word: int) -> str:
        """Give the person of a word's record or, outside records, the nearest."""
        return self._nearest(word, self.of_records.get(self.records[word]) or self.mentions)

    def of_private_detail(self, word: int) -> str:
        """Give the person of a word's record or, outside records, the nearest that it may be of."""
        in_record = self.of_records.get(self.records[word])
        return self._nearest(word, in_record or self.subjects or self.mentions)

    def _nearest(self, word: int, mentions: Sequence[Mention]) -> str:
        """Give the last person before a word, unless only the next is on its line."""
        if not mentions:
            return ""
        following = bisect_right(mentions, word, key=lambda mention: mention.word)
        before, after = mentions[max(following - 1, 0)], mentions[min(following, len(mentions) - 1)]
        is_next = self.lines[before.word] != self.lines[word] == self.lines[after.word]
        return (after if is_next else before).person


def identify_people(
    names: Sequence[Spans], keys: Sequence[Spans], vertical: Vertical, resolver: Resolver
) -> People:
    """Tell who is meant by each name, and by each key to a person who has no name there."""
    records = (
        vertical.columns.records if vertical.columns else np.zeros(len(vertical), np.intp)
    ).data
    named = _named(names, vertical, records, resolver)
    mentions = sorted([*named, *_nameless(keys, vertical, records)])
    own, others = defaultdict[int, list[Mention]](list), defaultdict[int, list[Mention]](list)
    if vertical.columns and mentions:
        is_own = vertical.where(OWN_NAME).data
        for mention in mentions:
            if record := records[mention.word]:
                (own if is_own[mention.word] else others)[record].append(mention)
    return People(mentions, vertical.words.lines.data, records, others | own)


def _named(
    names: Sequence[Spans], vertical: Vertical, records: Sequence[int], resolver: Resolver
) -> Iterator[Mention]:
    if not (bounds := sorted(chain.from_iterable(names))):
        return
    whole = whole_names(bounds, vertical, records)
    languages = vertical.languages_around(np.fromiter(whole, np.intp))
    written = [
        Name(tuple(dict.fromkeys(keys)), language)
        for keys, language in zip(whole.values(), languages, strict=True)
    ]
    yield from map(Mention, whole, resolver.resolve(written))


def whole_names(
    bounds: list[tuple[int, int]], vertical: Vertical, records: Sequence[int]
) -> dict[int, list[str]]:
    """Give the folded words of each whole name, by the first word of each of its parts.

    A record's fields for the parts of a name are one name, and so are lone names in next columns.
    """
    text, starts, ends = vertical.words.text, vertical.words.starts.data, vertical.words.ends.data
    in_part_field = vertical.where(PART_OF_NAME).data
    in_name_field = vertical.where(OWN_NAME).data
    names: dict[int, list[str]] = {}
    in_fields: dict[int, list[str]] = {}  # by record
    before: tuple[int, int, list[str]] = 0, 0, []  # the last part's record, column and name
    for first, last in bounds:
        keys = name_words(text[starts[first] : ends[last]])
        record, column = records[first], vertical.columns.numbers[first] if vertical.columns else 0
        if keys and column and (in_part_field[first] or len(keys) == 1):
            is_beside = record == before[0] and 0 < column - before[1] <= NEAREST_COLUMNS
            name = before[2] if is_beside else []
            if in_name_field[first]:
                name = in_fields.setdefault(record, name)
            if len(name) < LONGEST_SCATTERED_NAME:
                name += keys
                keys = name
            before = record, column, keys
        if keys:
            names[first] = keys
    return names


def _nameless(
    keys: Sequence[Spans], vertical: Vertical, records: Sequence[int]
) -> Iterator[Mention]:
    """Give the first key of each record, and each key in prose."""
    words, met = vertical.words, set[int]()
    chosen = (
        each[each.where(STANDS_FOR_A_PERSON)] for each in keys if each.bits(STANDS_FOR_A_PERSON)
    )
    for first, last in sorted(chain.from_iterable(chosen)):
        if not records[first] or records[first] not in met:
            met.add(records[first])
            yield Mention(first, words.text[words.starts[first] : words.ends[last]].lower())
