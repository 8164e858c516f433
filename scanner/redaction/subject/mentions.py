"""Finds the names, addresses and numbers that stand for someone, and marks the subject's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from extractors import Block
from matchers.conditions import (
    After,
    Found,
    Frequent,
    InRecordWith,
    InTable,
    Keyword,
    Listed,
    Tagged,
    Under,
)
from matchers.declarations.names import COMMON_GIVEN_NAME, LISTED_NAME
from matchers.detector import Reading
from matchers.people.inflection import stems
from matchers.people.mentions import whole_names
from matchers.people.words import is_particle, name_words
from scanner.redaction.data_subject import Fit, Subject
from scanner.redaction.known_values import KnownValues
from scanner.redaction.subject.words import Trait, Word, has

SHORTEST_TELLING_NUMBER = 7  # digits; a shorter one may be an amount, unless it is called a key
LONGEST_GAP_IN_NAME = 2  # particles
LONGEST_GAP_IN_FORM = 6  # words
IN_OTHER_VALUE = Found("ADDRESS EMAIL URL SECRET")
IN_NAME_FIELD = Under("name name_label")
NAME_PART = After(Keyword("name"), 2) & ~InTable()  # "Surname: Lind  First name: Eva"
BESIDE_NAME_FIELDS = InTable() & ~IN_NAME_FIELD & InRecordWith(Under("name"))
# Redaction takes even "Male", "Sales" or a town for a name if it was once in doubt.
HARDLY_A_NAME = ~(IN_NAME_FIELD | COMMON_GIVEN_NAME) & (
    Listed("places", "common") & ~LISTED_NAME
    | InTable() & ~Under("unnamed") & ~Tagged("PERSON", 0.8) & (Frequent(4) | Under("place"))
)

Bounds = tuple[int, int]  # the numbers of a first and a last word


@dataclass(eq=False)
class Mention:
    """Marks words that stand for a person."""

    words: list[Word]
    fit: Fit
    name: Sequence[str] = ()  # the folded words of the whole name; none for an address or number
    is_subject: bool = False

    @property
    def is_doubtful(self) -> bool:
        """Tell whether it is a lone word that may well be no name at all."""
        is_lone = len(self.name) == 1 and self.fit == Fit.NONE
        return is_lone and not has(self.words, Trait.LIKELY_NAME)


MentionsAt = dict[Word, Mention]  # by their first word


@lru_cache(maxsize=1)
def values_of(subject: Subject) -> KnownValues:
    """Find the subject's names and values wherever they stand, even if the detector misses them."""
    known = KnownValues()
    for value in subject.values:
        known.learn("EMAIL" if "@" in value else "CODE", "", value)
        if not any(map(str.isalpha, value)):
            known.learn("PHONE", "", value)
            known.learn("NATIONAL_ID", "", value)
    for name in subject.names:
        known.learn("PERSON", "", name)
    return known


def is_subjects(value: str, subject: Subject) -> bool:
    """Tell whether it is one of the subject's values, or has only the words of their name."""
    words = name_words(value)
    return values_of(subject).has(value) or (bool(words) and subject.name_words.issuperset(words))


def mentions_in(
    reading: Reading[Block], words: dict[int, Word], subject: Subject, known: KnownValues
) -> Iterator[Mention]:
    """Yield a window's mentions. `known` has the names that the first pass found anywhere."""
    vertical, taken = reading.vertical, set[int]()

    def claim(first: int, last: int) -> list[Word]:
        free = [n for n in range(first, last + 1) if n in words and n not in taken]
        taken.update(free)
        return [words[n] for n in free]

    for first, last in _occurrences(values_of(subject), reading, of_names=False):
        own = [words[n] for n in range(first, last + 1) if n in words]
        text = "".join(word.text for word in own)
        is_telling = not text.isdigit() or len(text) >= SHORTEST_TELLING_NUMBER
        is_in_address = "@" not in text and vertical.where(Found("EMAIL"))[first]
        if own and not is_in_address and (is_telling or has(own, Trait.KEY | Trait.IN_OWN_FIELD)):
            yield Mention(claim(first, last), Fit.VALUE)
    for first, last in _spans(reading, "EMAIL"):
        if own := claim(first, last):
            fit = subject.fit_of_address("".join(word.text for word in own))
            if fit:
                yield Mention(own, fit)
    bounds = _name_bounds(reading, words, subject, known)
    records = vertical.columns.records.data if vertical.columns else [0] * len(vertical)
    is_apart = vertical.where(BESIDE_NAME_FIELDS)
    names = whole_names([each for each in bounds if not is_apart[each[0]]], vertical, records)
    for each in (each for each in bounds if is_apart[each[0]]):
        names |= whole_names([each], vertical, records)
    is_labelled = vertical.where(NAME_PART)
    for (first, last), (second, _) in pairwise(bounds):
        parts = [names.get(first, []), names.get(second, [])]
        are_parts = is_labelled[first] and is_labelled[second] and 1 in map(len, parts)
        if are_parts and second - last <= LONGEST_GAP_IN_FORM and parts[0] is not parts[1]:
            names[first] = names[second] = [*parts[0], *parts[1]]
    languages = vertical.languages_around(np.array([first for first, _ in bounds], np.intp))
    for (first, last), language in zip(bounds, languages, strict=True):
        if first in names and (own := claim(first, last)):
            name = [word for word in names[first] if not is_particle(word)] or names[first]
            yield Mention(own, subject.fit_of_name(name, language or reading.language), name)


def identify(mentions: list[Mention], subject: Subject, is_named: bool, is_confirmed: bool) -> None:
    """Mark the subject's mentions in one document, whose own name may be theirs (`is_named`).

    A part of their name is theirs only where the document surely speaks of them, and neither it
    nor the staff list has anyone else of that name. An officer may have confirmed the document.
    """
    fits = {mention.fit for mention in mentions}
    is_proven = is_confirmed or Fit.VALUE in fits
    longer = [mention.name for mention in mentions if mention.fit == Fit.LONGER]
    is_one_longer = Fit.FULL not in fits and len(set(map(frozenset, longer))) == 1
    has_middle_name = is_one_longer and any(subject.name_words >= {n[0], n[-1]} for n in longer)
    is_in_full = is_named or has_middle_name or Fit.FULL in fits
    is_sure = is_proven or (is_in_full and not subject.has_namesake)
    others = {
        stem
        for mention in mentions
        if mention.fit == Fit.NONE or (mention.fit == Fit.LONGER and not is_one_longer)
        for word in mention.name
        for stem in {word, *stems(word)}
    }
    shared = others if is_confirmed else others | subject.shared_words
    for mention in mentions:
        words = [word for word in mention.name if len(word) > 1]
        is_shared = words and all(shared.intersection({word, *stems(word)}) for word in words)
        mention.is_subject = {
            Fit.VALUE: True,
            Fit.FULL: is_sure,
            Fit.PART: is_sure and not is_shared,
            Fit.LONGER: is_one_longer and (is_proven or (is_sure and has_middle_name)),
            Fit.NONE: False,
        }[mention.fit]


def adopt_addresses(mentions: list[Mention]) -> None:
    """Take a lone e-mail address in the subject's own field for theirs, whatever name is in it."""
    if len(mentions) == 1 and not mentions[0].name:
        mentions[0].is_subject = True


def _name_bounds(
    reading: Reading[Block], words: dict[int, Word], subject: Subject, known: KnownValues
) -> list[Bounds]:
    """Give the detected names, grown by the known names beside them, and the other known names."""
    vertical = reading.vertical
    detected, is_value = list(_spans(reading, "PERSON")), vertical.where(IN_OTHER_VALUE)
    recurring = [
        (first, last)
        for values in (known, values_of(subject))
        for first, last in _occurrences(values, reading, of_names=True)
        if not is_value[first]
    ]
    opens, forms = {first for first, _ in detected}, vertical.words.forms
    bounds: list[Bounds] = []
    is_detected = False
    for first, last in sorted({*detected, *recurring}, key=lambda each: (each[0], -each[1])):
        if first not in words or (words[first].traits & Trait.IN_FIELD_NAME and first not in opens):
            continue
        reached = bounds[-1][1] if bounds else -1
        between = forms[reached + 1 : first] if first - reached <= LONGEST_GAP_IN_NAME + 1 else None
        is_beside = (
            between is not None
            and not (is_detected and first in opens)
            and all(each == "-" or is_particle(each.lower()) for each in between)
            and vertical.words.spaces[reached + 1 : first + 1].max(initial=0) <= 1
        )
        if bounds and (first <= reached or is_beside):
            bounds[-1] = bounds[-1][0], max(last, reached)
            is_detected |= first in opens
        else:
            bounds.append((first, last))
            is_detected = first in opens
    is_word = vertical.where(HARDLY_A_NAME)
    return [(first, last) for first, last in bounds if first < last or not is_word[first]]


def _spans(reading: Reading[Block], label: str) -> Iterator[Bounds]:
    return (span for each in reading.matched if each.matcher.label == label for span in each.spans)


def _occurrences(values: KnownValues, reading: Reading[Block], of_names: bool) -> Iterator[Bounds]:
    words = reading.vertical.words
    for start, end, known in values.find(words.text):
        inside = words.within(start, end)
        is_whole = (words.starts[inside.start], words.ends[inside.stop - 1]) == (start, end)
        if (known.label == "PERSON") == of_names and (of_names or is_whole):
            yield inside.start, inside.stop - 1
