"""Remembers the values that were detected in one file, and finds every occurrence of them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from matchers.people.honorifics import honorific_in
from matchers.people.inflection import stems
from matchers.people.ordinary_words import is_everyday, may_be_inflected_name
from matchers.people.user_names import is_word_or_name, user_names_of
from matchers.people.words import WORD, folded, is_particle
from scanner.canonical_forms import canonical
from scanner.redaction.cross_file_names import FoundName
from scanner.redaction.tokenising import TOKEN, Token, TokenFilter, compact

SHORTEST_REGROUPED = 7  # "12 34" is not the PIN 1234, but "850101 1233" is 8501011233
SHORTEST_NUMBER = 4  # an age of 45 is not every 45
LONGEST_GAP = 2  # signs between two tokens of a value
NEIGHBOUR_REACH = 40
INFLECTED_LABELS = ("PERSON", "LOCATION", "ORG", "ADDRESS")
BETWEEN_CELLS_AND_LINES = re.compile(r"[\t\r\n]")
LINE_OR_CELL = re.compile(r"[^\t\r\n]+")
STREET_OR_TOWN = re.compile(r"(?=.*\d)(?=.*[^\W\d]{3})")  # with its number or postcode
SHORTEST_NATIONAL_NUMBER = 7
DOMESTIC_ACCOUNT = re.compile(r"[1-9]\d{6,9}$")


@dataclass(slots=True)
class KnownValue:
    """Describes a value to remove, and the ways of writing it that count as an occurrence."""

    label: str
    kind: str
    identity: str  # the same for all ways of writing it
    groupings: tuple[str, ...] = ()  # if it is too short to be regrouped
    signs: tuple[tuple[str, str], ...] = ()  # before and after its tokens, if it ever had any
    in_lower_case: bool = False
    anywhere: bool = False
    neighbours: set[str] | None = None  # where it counts, if not anywhere


class Occurrence(NamedTuple):
    """Marks where a known value stands in a text."""

    start: int
    end: int
    known: KnownValue


class KnownValues:
    """Learns a file's values, and finds them again in any case, spacing or inflection.

    >>> values = KnownValues()
    >>> values.learn("PERSON", "", "Jan Hájek")
    >>> [occurrence[:2] for occurrence in values.find("HAJKOVI a jan_hajek")]
    [(0, 7), (10, 19)]
    """

    def __init__(self) -> None:
        self.mentions: dict[tuple[str, str], str] = {}  # the kinds, by label and text
        self.honorifics: dict[tuple[str, str], None] = {}  # names, with one that stood before each
        self.user_names: dict[str, str] = {}  # user names, with the words that each is made of
        self.from_other_files: dict[str, FoundName] = {}  # by folded word
        self._by_key: dict[str, KnownValue] = {}
        self._by_stem: dict[str, KnownValue] = {}
        self._all_signs: dict[str, KnownValue] = {}  # a password may have no letter or digit
        self._gaps: set[str] = set()
        self._sorted_keys: list[str] = []
        self._first_tokens = TokenFilter(self._may_open)

    def learn(self, label: str, kind: str, value: str, before: str = "", after: str = "") -> None:
        """Learn a value. `before` and `after` are the text around it."""
        if label == "PERSON" and (honorific := honorific_in(before)):
            self.honorifics[value, honorific] = None
        is_short = len(value) < SHORTEST_NUMBER
        if (label, value) in self.mentions and not is_short:
            return
        self.mentions[label, value] = kind
        self._first_tokens.clear()
        for login, words in user_names_of(value).items() if label == "PERSON" else ():
            self.user_names.setdefault(login, words)
        for variant, identity in _variants(label, value):
            key = compact(variant)
            known = self._by_key.get(key) or KnownValue(
                label, kind, identity or canonical(label, variant)
            )
            if not key:
                if label == "SECRET":
                    self._all_signs[variant] = known
                continue
            self._by_key[key] = known
            self._note_writing(known, key, variant)
            is_weak = len(key) < (SHORTEST_NUMBER if key.isdigit() else 2)
            if is_weak and label != "NUMBER":
                known.neighbours = known.neighbours or set()
                known.neighbours |= _neighbours(before, after)
            else:
                known.anywhere = True
            if label in INFLECTED_LABELS and key == folded(variant):
                for stem in stems(key):
                    self._by_stem.setdefault(stem, known)

    def learn_at(self, text: str, start: int, end: int, label: str, kind: str) -> None:
        self.learn(label, kind, text[start:end], *_around(text, start, end))

    def names(self) -> list[str]:
        return [text for label, text in self.mentions if label == "PERSON"]

    def has(self, value: str) -> bool:
        """Tell whether this very value is known, in whatever case and spacing."""
        return compact(value) in self._by_key

    def find(self, text: str) -> list[Occurrence]:
        """Return the occurrences in order. Where they overlap, the longest comes first."""
        occurrences = list(self._find_tokens(text))
        for signs, known in self._all_signs.items():
            occurrences += (
                Occurrence(*found.span(), known) for found in re.finditer(re.escape(signs), text)
            )
        kept: list[Occurrence] = []
        for occurrence in sorted(
            occurrences, key=lambda occurrence: (occurrence.start, -occurrence.end)
        ):
            reached = kept[-1].end if kept else 0
            if occurrence.end > reached:  # what sticks out of the one before must go too
                rest = text[max(occurrence.start, reached) : occurrence.end]
                kept.append(occurrence._replace(start=occurrence.end - len(rest.lstrip())))
        return kept

    def _note_writing(self, known: KnownValue, key: str, value: str) -> None:
        before, *gaps, after = TOKEN.split(value)
        self._gaps.update(gaps)
        if (before or after) and (before, after) not in known.signs:
            known.signs += ((before, after),)
        if len(key) < SHORTEST_REGROUPED and _grouping(value) not in known.groupings:
            known.groupings += (_grouping(value),)
        known.in_lower_case |= value.islower()

    def _find_tokens(self, text: str) -> Iterator[Occurrence]:
        if len(self._sorted_keys) != len(self._by_key):
            self._sorted_keys = sorted(self._by_key)
        tokens = self._first_tokens.of(text) if self._by_key else ()
        return filter(None, (self._longest(text, token) for token in tokens))

    def _may_open(self, word: str) -> bool:
        key = folded(word)
        return key in self._by_key or self._goes_on(key) or bool(self._inflected(word))

    def _longest(self, text: str, first: Token) -> Occurrence | None:
        start, end, word = first
        occurrence, key = None, folded(word)
        while True:
            if (known := self._by_key.get(key)) and _fits(known, key, text, start, end):
                occurrence = _with_signs(Occurrence(start, end, known), text)
            following = self._goes_on(key) and TOKEN.search(text, end)
            if not following or not self._may_cross(text[end : following.start()]):
                break
            key, end = key + folded(following[0]), following.end()
        if not occurrence and (known := self._inflected(word)):
            return Occurrence(start, first[1], known)
        return occurrence

    def _goes_on(self, key: str) -> bool:
        """Tell whether a longer key starts with this one."""
        index = bisect_right(self._sorted_keys, key)
        return index < len(self._sorted_keys) and self._sorted_keys[index].startswith(key)

    def _may_cross(self, gap: str) -> bool:
        return "\t" not in gap and (gap in self._gaps or len(gap.strip()) <= LONGEST_GAP)

    def _inflected(self, word: str) -> KnownValue | None:
        key = folded(word)
        if key.isalpha() and key not in self._by_key:
            shared = [stem for stem in stems(key) if stem in self._by_stem]
            if shared and may_be_inflected_name(word, key):
                return self._by_stem[min(shared)]
        is_login = key in self.user_names and not is_word_or_name(key)
        return KnownValue("PERSON", "", key) if is_login else None


def _fits(known: KnownValue, key: str, text: str, start: int, end: int) -> bool:
    written = text[start:end]
    if len(key) < SHORTEST_REGROUPED and _grouping(written) not in known.groupings:
        return False
    if not known.anywhere:
        return not _neighbours(*_around(text, start, end)).isdisjoint(known.neighbours or ())
    is_word = written.isalpha() and written.islower() and known.label in INFLECTED_LABELS
    return not is_word or known.in_lower_case or not is_everyday(key)


def _with_signs(occurrence: Occurrence, text: str) -> Occurrence:
    start, end, known = occurrence
    if not known.signs:
        return occurrence
    lead = max(len(sign) * text.endswith(sign, 0, start) for sign, _ in known.signs)
    tail = max(len(sign) * text.startswith(sign, end) for _, sign in known.signs)
    return Occurrence(start - lead, end + tail, known)


def _grouping(value: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", folded(value)))


def _around(text: str, start: int, end: int) -> tuple[str, str]:
    return text[max(0, start - NEIGHBOUR_REACH) : start], text[end : end + NEIGHBOUR_REACH]


def _neighbours(before: str, after: str) -> set[str]:
    """Return the token on either side in the same line or cell, or else the signs there."""
    before = BETWEEN_CELLS_AND_LINES.split(before)[-1]
    after = BETWEEN_CELLS_AND_LINES.split(after)[0]
    left = {f"{word}<" for word in TOKEN.findall(before)[-1:]}
    right = {f">{word}" for word in TOKEN.findall(after)[:1]}
    return left | right or {before.strip() + after.strip()}


def _variants(label: str, value: str) -> Iterator[tuple[str, str]]:
    """Yield the parts and other spellings that give a value away as well as the whole does.

    Each comes with the canonical form of the whole, if it stands for the whole.

    >>> [variant for variant, _ in _variants("PERSON", "J. van Dijk-Smit")]
    ['J. van Dijk-Smit', 'Dijk', 'Smit']
    >>> [variant for variant, _ in _variants("PHONE", "+31 20 555 0134")]
    ['+31 20 555 0134', '205550134', '0205550134']
    """
    whole = canonical(label, value)
    lines = [line.strip() for line in LINE_OR_CELL.findall(value) if line.strip()]
    if label != "ADDRESS" or len(lines) == 1:
        yield value.strip(), whole
    if len(lines) > 1:  # a copy is written a paragraph or a cell at a time
        yield from ((line, "") for line in lines)
    if label == "PERSON":
        words = (word for word in WORD.findall(value) if len(folded(word)) > 1)
        for word in (word for word in words if not is_particle(folded(word))):
            yield word, ""
            if not word.isascii():
                yield quote(word, errors="ignore"), ""
    elif label == "EMAIL":
        yield quote(value, errors="ignore"), whole  # as in a link
    elif label == "ADDRESS":
        parts = (part.strip() for line in lines for part in line.split(","))
        yield from ((part, "") for part in parts if STREET_OR_TOWN.match(part))
    elif label in ("PHONE", "NATIONAL_ID") and len(whole) >= SHORTEST_NATIONAL_NUMBER:
        yield whole, whole
        if label == "PHONE":
            yield f"0{whole}", whole
    elif label == "IBAN" and (account := DOMESTIC_ACCOUNT.search(whole)):
        yield account[0], ""
