"""Joins the identifiers that someone gave with those that a staff list has for the same person."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import filterfalse

from matchers.people.user_names import is_word_or_name
from matchers.people.words import ALPHANUMERICS, folded, name_words
from scanner.canonical_forms import canonical_forms
from scanner.errors import UsageError
from scanner.redaction.data_subject import Fit, Subject, are_written_alike
from scanner.requests.search_terms import ADDRESS
from scanner.requests.staff_list import Employee, read_staff_list
from scanner.settings import StrPath

LONGEST_VALUE = 320  # characters, as of an e-mail address
MOST_VALUES = 1_000
UNDECODED = re.compile("[\0\ufffd\ud800-\udfff]")  # a search for it would silently miss


@dataclass(frozen=True)
class Person:
    """Holds all that is known to identify one person."""

    values: tuple[str, ...]  # those that were given come first
    staff_fitting: int | None = None  # how many people on the staff list fit them
    has_namesake: bool = False
    shared_words: frozenset[str] = frozenset()  # of their name, which colleagues have too

    def as_subject(self) -> Subject:
        """Describe them for redaction, which must be able to tell their name from any other."""
        if (self.staff_fitting or 0) > 1:
            raise UsageError(
                f"{self.staff_fitting} people on the staff list have this name:"
                " add a staff number, login or e-mail address"
            )
        names = [name for value in self.values if is_name(name := _without_address(value))]
        values = [
            each
            for value in self.values
            for each in ADDRESS.findall(value) or ([] if is_name(value) else [value.strip()])
        ]
        if not names or not (values or any(len(name_words(name)) > 1 for name in names)):
            raise UsageError("give the person's full name, or a staff list that has it")
        return Subject(tuple(names), tuple(values), self.has_namesake, self.shared_words)


def person_of(asked: str | Iterable[str], staff_list: StrPath | None = None) -> Person:
    """Add what the staff list knows, if exactly one person on it fits the values."""
    _check(values := [asked] if isinstance(asked, str) else list(asked))
    if staff_list is None:
        return Person(tuple(values))
    staff = read_staff_list(staff_list)
    given = {form for value in values if not _is_full_name(value) for form in _forms(value)}
    by_value = [each for each in staff if any(given & _forms(value) for value in each.values)]
    by_name = _called(list(filter(_is_full_name, map(_without_address, values))), staff)
    if len(by_value) > 1 or (by_value and by_name and by_value[0] not in by_name):
        raise UsageError("these values belong to different people on the staff list")
    fitting = by_value or [each for each in by_name if not are_written_alike(each.keys, values)]
    own = fitting[0] if len(fitting) == 1 else Employee()
    unique = filterfalse(is_name, own.values)  # the login "eva" would find every Eva
    every = tuple(dict.fromkeys([*values, *own.names, *unique]))
    names = list(filter(_is_full_name, every))
    bearers = Counter(
        w for each in staff if each is not own for w in name_words(" ".join(each.names))
    )
    shared = frozenset(word for name in names for word in name_words(name) if bearers[word])
    has_namesake = any(each is not own for each in _called(names, staff))
    return Person(every, len(fitting), has_namesake, shared)


def is_name(value: str) -> bool:
    """Tell a name from a login, an address or a number.

    >>> [is_name(value) for value in ("Eva Lind", "Eva", "elind2", "xkowalc", "e@mail.example")]
    [True, True, False, False, False]
    """
    if not ALPHANUMERICS.search(value) or re.search(r"[\d@\\_]|\w\w\.\w\w", value):
        return False
    return " " in value.strip() or not value.islower() or is_word_or_name(folded(value.strip()))


def _is_full_name(value: str) -> bool:
    return is_name(value) and len(name_words(value)) > 1


def _without_address(value: str) -> str:
    return ADDRESS.sub("", value).replace("mailto:", "").strip(" <>")


def _forms(value: str) -> set[str]:
    return canonical_forms(next(iter(ADDRESS.findall(value)), value).strip().lower())


def _called(names: list[str], staff: list[Employee]) -> list[Employee]:
    asked = Subject(tuple(names))
    return [
        each
        for each in staff
        if any(
            not asked.name_words.isdisjoint(own)
            and asked.fit_of_name(own, "en") in (Fit.FULL, Fit.LONGER)
            for own in map(name_words, each.names)
        )
    ]


def _check(values: Sequence[str]) -> None:
    if not values or len(values) > MOST_VALUES:
        raise UsageError(f"give from 1 to {MOST_VALUES:,} names, e-mail addresses, phones or IDs")
    for number, value in enumerate(values, 1):
        if len(value) > LONGEST_VALUE:
            raise UsageError(f"value {number} is longer than {LONGEST_VALUE} characters")
        if not ALPHANUMERICS.search(value):
            raise UsageError(f"value {number} has no letter or digit")
        if UNDECODED.search(value):
            raise UsageError(f"value {number} is not valid text")
