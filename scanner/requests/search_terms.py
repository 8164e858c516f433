"""Turns a name or number that someone asks for into every form in which the index may hold it."""

import re
from collections.abc import Iterator
from enum import StrEnum
from itertools import combinations
from string import ascii_lowercase
from unicodedata import normalize

from phonenumbers import country_code_for_region

from dbs.lexicons import LANGUAGES, phrase_key
from dbs.lexicons.declension import declined
from dbs.lexicons.names import is_common_name, name_standing, nominatives
from scanner.reading.name_words import (
    abbreviated,
    in_address,
    is_given_name,
    is_keyword,
    name_words,
    phrase,
    surnames,
)
from scanner.reading.values import WORDS, canonical, canonical_forms

ADDRESS = re.compile(r"[^\s<>:,;\"()]+@[^\s<>,;\"()]*\w")
NUMBER = re.compile(r"[\d\s()+./‐-―-]+")
TOKEN = re.compile(r"\w[^\s,]*")
SHORTEST_NUMBER = 7
ID_LENGTHS = (9, 10)  # a spreadsheet drops their leading zeros
SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ø": "oe", "ü": "ue", "å": "aa"})


class Match(StrEnum):
    """How a file names someone, surest first."""

    VALUE = "value"
    NAME = "name"
    SIMILAR_NAME = "similar name"
    INITIAL = "initial"
    IN_ADDRESS = "name in an e-mail address"
    SURNAME = "surname"

    @property
    def rank(self) -> int:
        return list(Match).index(self)

    @property
    def is_weak(self) -> bool:
        return self.rank > Match.NAME.rank


Probe = tuple[str, Match]


def probes(value: str, language: str | None = None) -> dict[str, Match]:
    """Give the forms to hash, each with the best match that it means in a file of this language.

    With no language they are all the forms that any file may hold.
    """
    value = normalize("NFKC", value).strip()
    exact = {canonical("EMAIL", address) for address in ADDRESS.findall(value)}
    exact |= canonical_forms(value) | _number_forms(value)
    found = dict.fromkeys(exact, Match.VALUE)
    name = ADDRESS.sub("", value).replace("mailto:", "")
    if not any(map(str.isdigit, name)):
        found = dict.fromkeys(exact, Match.NAME) if name == value else found
        for spelling in {name, name.lower().translate(SPELT_OUT) if not name.isascii() else name}:
            for form, match in _name_probes(spelling, language):
                found[form] = min(match, found.get(form, match), key=lambda each: each.rank)
    return found


def _number_forms(value: str) -> set[str]:
    """Spell a number with and without a country's prefix, leading zeros or a century."""
    digits = re.sub(r"\D", "", value)
    if not NUMBER.fullmatch(value) or len(digits) < SHORTEST_NUMBER:
        return set()
    own = canonical("PHONE", value)
    prefixes = {
        str(country_code_for_region(country)) for each in LANGUAGES for country in each.countries
    }
    bare = {own.removeprefix(prefix) for prefix in prefixes if len(own) > max(ID_LENGTHS)}
    forms = {digits.lstrip("0"), *(digits.zfill(length) for length in ID_LENGTHS)}
    for number in {own, *bare}:
        forms |= {number, "0" + number, *(prefix + number for prefix in prefixes)}
    return forms | {century + digits for century in ("19", "20") if len(digits) == 10}


def _name_probes(name: str, language: str | None) -> Iterator[Probe]:
    words = _without_titles(name)
    if len(words) == 1:  # asked as "Al Smith", a lone "Smith" is a weak match
        is_all = len(WORDS.findall(name)) == 1
        for (form,), is_similar in _forms(tuple(words), language):
            is_sure = is_all and not is_similar
            yield form, Match.NAME if is_sure else Match.SURNAME
            yield from ((abbreviated(each, form), Match.SURNAME) for each in ascii_lowercase + "?")
    last_names = surnames(words)
    first = next((word for word in words if len(word) > 1 and word not in last_names), None)
    for pair in combinations(words, 2):
        if not set(pair).isdisjoint(last_names) or pair == (words[0], words[-1]):
            is_main = first in pair or pair == (words[0], words[-1])
            yield from _pair_probes(pair, Match.NAME if is_main else Match.SIMILAR_NAME, language)


def _pair_probes(asked: tuple[str, ...], best: Match, language: str | None) -> Iterator[Probe]:
    for pair in [asked, *nominatives(*asked)]:
        for both, is_similar in _forms(pair, language):
            yield phrase(*both), Match.SIMILAR_NAME if is_similar else best
        yield in_address(*pair), Match.IN_ADDRESS
        for given_name, surname in (pair, pair[::-1]):
            if surname not in surnames(list(pair)):
                continue
            yield in_address(given_name[0], surname), Match.IN_ADDRESS
            yield phrase(given_name, surname[0]), Match.INITIAL
            for (form,), _ in _forms((surname,), language):
                if form == surname or not is_given_name(form):
                    yield phrase(given_name[0], form), Match.INITIAL
                    yield form, Match.SURNAME
                if len(given_name) == 1:
                    yield abbreviated(given_name, form), Match.INITIAL


def _forms(base: tuple[str, ...], language: str | None) -> Iterator[tuple[tuple[str, ...], bool]]:
    """Give the cases of a name in a file of one language, and whether each may be another name.

    A file may have a passage in a second language, so that one's endings count too, unless they
    only make other common names: Paula Martin is no case of Paul Martin in an English file.
    """
    own = declined(*base, language=language)
    for form in declined(*base):
        changed = [new for old, new in zip(base, form, strict=True) if old != new]
        if form in own:
            # Martina Berg is hardly a case of Martin Berg, as Martina Berga would be.
            yield form, len(changed) == 1 and is_common_name(changed[0])
        elif not all(map(is_common_name, changed)):
            yield form, all(map(name_standing, changed))


def _without_titles(name: str) -> list[str]:
    """Give a name's words without titles, with the surname last if a comma says which it is."""
    plain = TOKEN.sub(lambda token: "" if _is_title(token[0]) else token[0], name)
    surname, _, rest = plain.partition(",")
    return name_words(f"{rest} {surname}") or name_words(name)


def _is_title(token: str) -> bool:
    key = phrase_key(token.rstrip("."))
    is_listed = is_keyword(key, "title") or is_keyword(key, "honorific")
    return is_listed and max(map(len, key.split())) > 1 and not is_common_name(key)
