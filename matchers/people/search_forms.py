"""Defines the forms of a name that a scan stores as hashes, and those that `find` looks up.

Indexes outlive releases, so the stored forms must never change.
"""

import re
from collections.abc import Iterator
from enum import StrEnum
from itertools import combinations, product
from string import ascii_lowercase

from dbs.lexicons import fold, phrase_key
from dbs.lexicons.declension import declined
from dbs.lexicons.names import is_common_name, name_standing, nominatives
from matchers.people.inflection import may_be_another_name
from matchers.people.words import (
    ALPHANUMERICS,
    MOST_WORDS,
    is_given_name,
    is_keyword,
    name_key,
    name_words,
)

LETTERS = re.compile(r"[^\W\d_]+")
TOKEN = re.compile(r"\w[^\s,]*")
SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ø": "oe", "ü": "ue", "å": "aa"})


class Match(StrEnum):
    """Says how a file names someone. The surest comes first."""

    VALUE = "value"
    NAME = "name"
    SHARED_NAME = "name that a colleague has too"
    SIMILAR_NAME = "similar name"
    INITIAL = "initial"
    IN_ADDRESS = "name in an e-mail address"
    SURNAME = "surname"
    GIVEN_NAME = "given name"

    @property
    def rank(self) -> int:
        return list(Match).index(self)

    @property
    def is_weak(self) -> bool:
        return self.rank > Match.NAME.rank


Probe = tuple[str, Match]  # a form to look up, and what it means if a file has it


def stored_forms(words: list[str]) -> Iterator[str]:
    """Yield the forms to store of a name. Any two words find it, whatever stands between them."""
    if len(words) == 1:
        yield words[0]
    yield from (name_key(*pair) for pair in combinations(words, 2) if max(map(len, pair)) > 1)
    for surname in _surnames(words):
        if given_name := next((word for word in words if word != surname), None):
            yield _abbreviated(given_name, surname)


def stored_forms_of_parts(first: list[str], second: list[str]) -> Iterator[str]:
    """Yield the forms to store of a name whose two parts stand apart."""
    return (name_key(*pair) for pair in product(first, second))


def stored_forms_of_address(address: str) -> Iterator[str]:
    """Yield the forms to store of the name that an e-mail address may hold."""
    words = LETTERS.findall(fold(address.partition("@")[0]))[:MOST_WORDS]
    return (_in_address(*pair) for pair in combinations(words, 2))


def name_probes(name: str, language: str | None) -> Iterator[Probe]:
    """Yield the forms to look up for a name in a file of this language, or of any for None."""
    for spelling in {name, name.lower().translate(SPELT_OUT) if not name.isascii() else name}:
        yield from _spelling_probes(spelling, language)


def _spelling_probes(name: str, language: str | None) -> Iterator[Probe]:
    words = _without_titles(name)
    if len(words) == 1:  # asked as "Al Smith", a lone "Smith" is a weak match
        is_all = len(ALPHANUMERICS.findall(name)) == 1
        for (form,), is_similar in _forms(tuple(words), language):
            is_sure = is_all and not is_similar
            yield form, Match.NAME if is_sure else Match.SURNAME
            yield from ((_abbreviated(each, form), Match.SURNAME) for each in ascii_lowercase + "?")
    last_names = _surnames(words)
    first = next((word for word in words if len(word) > 1 and word not in last_names), None)
    if len(words) > 1 and len(given_name := first or words[0]) > 1:
        forms = _forms((given_name,), language)
        yield from ((form, Match.GIVEN_NAME) for (form,), is_similar in forms if not is_similar)
    for pair in combinations(words, 2):
        if not set(pair).isdisjoint(last_names) or pair == (words[0], words[-1]):
            is_main = first in pair or pair == (words[0], words[-1])
            yield from _pair_probes(pair, Match.NAME if is_main else Match.SIMILAR_NAME, language)


def _pair_probes(asked: tuple[str, ...], best: Match, language: str | None) -> Iterator[Probe]:
    for pair in [asked, *nominatives(*asked)]:
        for both, is_similar in _forms(pair, language):
            yield name_key(*both), Match.SIMILAR_NAME if is_similar else best
        yield _in_address(*pair), Match.IN_ADDRESS
        for given_name, surname in (pair, pair[::-1]):
            if surname not in _surnames(list(pair)):
                continue
            yield _in_address(given_name[0], surname), Match.IN_ADDRESS
            yield name_key(given_name, surname[0]), Match.INITIAL
            for (form,), _ in _forms((surname,), language):
                if form == surname or not is_given_name(form):
                    yield name_key(given_name[0], form), Match.INITIAL
                    yield form, Match.SURNAME
                if len(given_name) == 1:
                    yield _abbreviated(given_name, form), Match.INITIAL


def _forms(base: tuple[str, ...], language: str | None) -> Iterator[tuple[tuple[str, ...], bool]]:
    """Give the cases of a name in a file of one language, and whether each may be another name.

    A file may have a passage in a second language, so that one's endings count too, unless they
    only make other common names: Paula Martin is no case of Paul Martin in an English file.
    """
    own = declined(*base, language=language)
    for form in declined(*base):
        changed = [new for old, new in zip(base, form, strict=True) if old != new]
        if form in own:
            yield form, may_be_another_name(base, form)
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


def _surnames(words: list[str]) -> list[str]:
    """Return the words that may be a surname, whichever way round the name is written."""
    whole = [word for word in words if len(word) > 1]
    return [word for word in whole if not is_given_name(word)] or whole[-1:]


def _abbreviated(given_name: str, surname: str) -> str:
    """Return the form by which an initial and a surname find a full name."""
    initial = given_name[0] if "a" <= given_name[0] <= "z" else "?"
    return f"\0short for {initial} {surname}"


def _in_address(one: str, other: str) -> str:
    return f"\0in an address {name_key(one, other)}"
