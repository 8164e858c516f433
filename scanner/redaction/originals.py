"""The values found in one file, and every place in a text where one of them recurs."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from matchers.people.honorifics import honorific_in
from matchers.people.inflection import stems
from matchers.people.ordinary_words import is_everyday, may_be_inflected_name
from matchers.people.user_names import is_word_or_name, user_names_of
from matchers.people.words import folded
from scanner.reading.values import canonical
from scanner.redaction.openings import Openings, Token
from scanner.redaction.register import Bearer
from scanner.redaction.tokens import TOKEN, compact
from scanner.redaction.variants import variants

SHORTEST_REGROUPED = 7  # "12 34" is not the PIN 1234, but "850101 1233" is 8501011233
SHORTEST_NUMBER = 4  # an age of 45 is not every 45
LONGEST_GAP = 2  # signs between two tokens of a value
NEIGHBOUR_REACH = 40
INFLECTED_LABELS = ("PERSON", "LOCATION", "ORG", "ADDRESS")
BETWEEN_CELLS_AND_LINES = re.compile(r"[\t\r\n]")


@dataclass(slots=True)
class Original:
    label: str
    kind: str
    identity: str  # the same for all ways of writing it
    groupings: tuple[str, ...] = ()  # if it is too short to be regrouped
    signs: tuple[tuple[str, str], ...] = ()  # before and after its tokens, if it ever had any
    in_lower_case: bool = False
    anywhere: bool = False
    neighbours: set[str] | None = None  # where it counts, if not anywhere


class Hit(NamedTuple):
    start: int
    end: int
    original: Original


class Originals:
    """
    >>> originals = Originals()
    >>> originals.learn("PERSON", "", "Jan Hájek")
    >>> [hit[:2] for hit in originals.find("HAJKOVI a jan_hajek")]
    [(0, 7), (10, 19)]
    """

    def __init__(self) -> None:
        self.mentions: dict[tuple[str, str], str] = {}  # the kinds, by label and text
        self.honorifics: dict[tuple[str, str], None] = {}  # names, with one that stood before each
        self.logins: dict[str, str] = {}  # user names, with the words that each is made of
        self.bearers: dict[str, Bearer] = {}  # by folded word, for names known from other files
        self._by_key: dict[str, Original] = {}
        self._by_stem: dict[str, Original] = {}
        self._all_signs: dict[str, Original] = {}  # a password may have no letter or digit
        self._gaps: set[str] = set()
        self._sorted_keys: list[str] = []
        self._openings = Openings(self._may_open)

    def learn(self, label: str, kind: str, value: str, before: str = "", after: str = "") -> None:
        """`before` and `after` are the text around the value."""
        if label == "PERSON" and (honorific := honorific_in(before)):
            self.honorifics[value, honorific] = None
        is_short = len(value) < SHORTEST_NUMBER
        if (label, value) in self.mentions and not is_short:
            return
        self.mentions[label, value] = kind
        self._openings.clear()
        for login, words in user_names_of(value).items() if label == "PERSON" else ():
            self.logins.setdefault(login, words)
        for variant, identity in variants(label, value):
            key = compact(variant)
            original = self._by_key.get(key) or Original(
                label, kind, identity or canonical(label, variant)
            )
            if not key:
                if label == "SECRET":
                    self._all_signs[variant] = original
                continue
            self._by_key[key] = original
            self._note_writing(original, key, variant)
            is_weak = len(key) < (SHORTEST_NUMBER if key.isdigit() else 2)
            if is_weak and label != "NUMBER":
                original.neighbours = original.neighbours or set()
                original.neighbours |= _neighbours(before, after)
            else:
                original.anywhere = True
            if label in INFLECTED_LABELS and key == folded(variant):
                for stem in stems(key):
                    self._by_stem.setdefault(stem, original)

    def learn_at(self, text: str, start: int, end: int, label: str, kind: str) -> None:
        self.learn(label, kind, text[start:end], *_around(text, start, end))

    def names(self) -> list[str]:
        return [text for label, text in self.mentions if label == "PERSON"]

    def has(self, value: str) -> bool:
        """Whether this very value is known, in whatever case and spacing."""
        return compact(value) in self._by_key

    def find(self, text: str) -> list[Hit]:
        """In order, the longest first where they overlap."""
        hits = list(self._find_tokens(text))
        for signs, original in self._all_signs.items():
            hits += (Hit(*found.span(), original) for found in re.finditer(re.escape(signs), text))
        kept: list[Hit] = []
        for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end)):
            reached = kept[-1].end if kept else 0
            if hit.end > reached:  # what sticks out of the one before must go too
                rest = text[max(hit.start, reached) : hit.end]
                kept.append(hit._replace(start=hit.end - len(rest.lstrip())))
        return kept

    def _note_writing(self, original: Original, key: str, value: str) -> None:
        before, *gaps, after = TOKEN.split(value)
        self._gaps.update(gaps)
        if (before or after) and (before, after) not in original.signs:
            original.signs += ((before, after),)
        if len(key) < SHORTEST_REGROUPED and _grouping(value) not in original.groupings:
            original.groupings += (_grouping(value),)
        original.in_lower_case |= value.islower()

    def _find_tokens(self, text: str) -> Iterator[Hit]:
        if len(self._sorted_keys) != len(self._by_key):
            self._sorted_keys = sorted(self._by_key)
        tokens = self._openings.of(text) if self._by_key else ()
        return filter(None, (self._longest(text, token) for token in tokens))

    def _may_open(self, word: str) -> bool:
        key = folded(word)
        return key in self._by_key or self._goes_on(key) or bool(self._inflected(word))

    def _longest(self, text: str, first: Token) -> Hit | None:
        start, end, word = first
        hit, key = None, folded(word)
        while True:
            if (original := self._by_key.get(key)) and _fits(original, key, text, start, end):
                hit = _with_signs(Hit(start, end, original), text)
            following = self._goes_on(key) and TOKEN.search(text, end)
            if not following or not self._may_cross(text[end : following.start()]):
                break
            key, end = key + folded(following[0]), following.end()
        if not hit and (original := self._inflected(word)):
            return Hit(start, first[1], original)
        return hit

    def _goes_on(self, key: str) -> bool:
        """Whether a longer key starts with this one."""
        index = bisect_right(self._sorted_keys, key)
        return index < len(self._sorted_keys) and self._sorted_keys[index].startswith(key)

    def _may_cross(self, gap: str) -> bool:
        return "\t" not in gap and (gap in self._gaps or len(gap.strip()) <= LONGEST_GAP)

    def _inflected(self, word: str) -> Original | None:
        key = folded(word)
        if key.isalpha() and key not in self._by_key:
            shared = [stem for stem in stems(key) if stem in self._by_stem]
            if shared and may_be_inflected_name(word, key):
                return self._by_stem[min(shared)]
        is_login = key in self.logins and not is_word_or_name(key)
        return Original("PERSON", "", key) if is_login else None


def _fits(original: Original, key: str, text: str, start: int, end: int) -> bool:
    written = text[start:end]
    if len(key) < SHORTEST_REGROUPED and _grouping(written) not in original.groupings:
        return False
    if not original.anywhere:
        return not _neighbours(*_around(text, start, end)).isdisjoint(original.neighbours or ())
    is_word = written.isalpha() and written.islower() and original.label in INFLECTED_LABELS
    return not is_word or original.in_lower_case or not is_everyday(key)


def _with_signs(hit: Hit, text: str) -> Hit:
    start, end, original = hit
    if not original.signs:
        return hit
    lead = max(len(sign) * text.endswith(sign, 0, start) for sign, _ in original.signs)
    tail = max(len(sign) * text.startswith(sign, end) for _, sign in original.signs)
    return Hit(start - lead, end + tail, original)


def _grouping(value: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", folded(value)))


def _around(text: str, start: int, end: int) -> tuple[str, str]:
    return text[max(0, start - NEIGHBOUR_REACH) : start], text[end : end + NEIGHBOUR_REACH]


def _neighbours(before: str, after: str) -> set[str]:
    """The token on either side in the same line or cell; failing those, its signs."""
    before = BETWEEN_CELLS_AND_LINES.split(before)[-1]
    after = BETWEEN_CELLS_AND_LINES.split(after)[0]
    left = {f"{word}<" for word in TOKEN.findall(before)[-1:]}
    right = {f">{word}" for word in TOKEN.findall(after)[:1]}
    return left | right or {before.strip() + after.strip()}
