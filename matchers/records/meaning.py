"""What a field holds and whose it is, from its name in any spelling and its parents' names.

>>> sorted(meaning_of(("employees", "homePostalAddress")).classes)
['address', 'home', 'private_role']
>>> sorted(meaning_of(("Cdtr", "Nm")).classes), sorted(meaning_of(("allergies", "text")).classes)
(['name_label', 'party'], ['health'])
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from dbs.lexicons import classes_of, fold
from dbs.lexicons.fields import field_terms
from dbs.lexicons.folding import phrase_key

Path = tuple[str, ...]  # the names of a field's groups, and last its own
Classes = frozenset[str]

CACHED_NAMES = 20_000
LONGEST_NAME = 100  # characters
LONGEST_TERM = 4  # words
UNNAMED = "unnamed"  # the class of a column that has no header

NAMES = frozenset({"name", "name_label"})
CONTACTS = frozenset({"street", "address", "postcode", "phone", "email"})
OPINIONS = frozenset({"religion", "ethnicity", "union", "politics", "sex_life"})
MATTERS = OPINIONS | {"health", "conviction", "pay", "appraisal", "discipline", "dismissal", "debt"}
NUMBERS = frozenset(
    {"national_id", "us_ssn", "nl_bsn", "gb_nhs", "se_personnummer", "bank_account"}
)
NUMBERS |= {"cz_birth_number", "gb_nino", "passport", "card", "company_id", "person_code", "secret"}
# A group with such a name is a part of its parent's record, as an address is.
ASPECTS = NAMES | CONTACTS | MATTERS | NUMBERS | {"birth_date", "place", "outcome", "status"}
CONTENTS = ASPECTS | {"clinical", "caption", "trait", "type", "message", "expiry"}
PEOPLE = ("patient", "private_role", "party")
# A firm that a keyword names is the one that a record is about; an employer or a bank is not.
FIRMS = ("firm_label", "firm")
NO_PRIVATE_PEOPLE = ("work_role", *FIRMS, "thing")
ROLES = (*PEOPLE, *NO_PRIVATE_PEOPLE)
SPHERES = frozenset({"home", "seat"})
FILLERS = frozenset({"filler", "value", "key", "text"})

_OF_VALUES = frozenset({"blank", "dismissed", "disciplined", "ill", "inactive"})
_FROM_KEYWORDS = {"birth": "birth_date"}
# The keywords for a street are its types, such as "lane", which name no field.
_TELLING_KEYWORDS = CONTENTS - {"street"} | {
    "private_role",
    "work_role",
    "firm_label",
    *_FROM_KEYWORDS,
}
_SHORTEST_OPINION = 4  # letters: "RMT" is a union, and a part of many other names
_NAMED_BY_NAME = OPINIONS | {"health", "clinical", "place", "street", "caption"}  # "drug name"
_IMPLIED = {"birth_date": {"birth"}, "patient": {"private_role"}}
_REMARK = re.compile(r"(?<=\w)\s*[(\[][^()\[\]]*[)\]]")
_JOINT = re.compile(r"(?<=[a-zß-ÿ])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_WORD = re.compile(r"[^\W\d_]+")
_NO_KEY = re.compile(r"[^a-z0-9]")


class Meaning(NamedTuple):
    holds: Classes = frozenset()
    role: str = ""  # of whom or what it speaks
    sphere: Classes = frozenset()

    @property
    def classes(self) -> Classes:
        """Give it as the classes that `Under` asks for."""
        classes = self.holds | self.sphere | {"firm" if self.role in FIRMS else self.role} - {""}
        if self.role in FIRMS and "name_label" in classes:
            classes = classes - {"name_label"} | {"firm_label"}
        return classes.union(*(_IMPLIED.get(each, ()) for each in classes))


class Term(NamedTuple):
    """A word or phrase of a name."""

    text: str
    meanings: Classes

    @property
    def role(self) -> str:
        return next((role for role in ROLES if role in self.meanings), "")


@lru_cache(maxsize=CACHED_NAMES)
def meaning_of(path: Path) -> Meaning:
    """Read a path from its end. A name that says little, such as "value", defers to its parent."""
    if len(path) > 1 and "street" in field_terms().get(key_of(path[-2] + path[-1]), ()):
        path = (*path[:-2], f"{path[-2]} {path[-1]}")  # an address's "line"
    names = [terms_of(name) for name in reversed(path)]
    role, holds = _role(names), _content(names)
    own = names[0][0].meanings if names[0] else frozenset()  # of the last term
    if not holds and "text" in own:
        holds = frozenset({"message"})
    if (holds == {"key"} and role not in PEOPLE) or _role(names[:1]) in NO_PRIVATE_PEOPLE:
        holds -= {"key", "person_code"}
    elif "person_code" in holds or (holds == {"key"} and _role(names[:1])):
        holds |= {"key", "person_code"}  # but a mere "id" is no staff number
    spheres = (term.meanings & SPHERES for terms in names[:3] for term in terms)
    sphere = next(filter(None, spheres), frozenset()) if holds & CONTACTS else frozenset()
    if holds & (NAMES | {"key"}) and any("sender" in t.meanings for ts in names[:3] for t in ts):
        holds |= {"sender"}
    return Meaning(holds | (own & {"plural"}), role, sphere)


def _role(names: list[tuple[Term, ...]]) -> str:
    """Give the nearest role. A parent that is named in unknown words hides those above it."""
    for depth, terms in enumerate(names):
        if role := next((term.role for term in terms if term.role), ""):
            return role
        if depth and terms and not any(term.meanings for term in terms):
            break
    return ""


def _content(names: list[tuple[Term, ...]]) -> Classes:
    """Give the last term that says what a field holds: "key" or a name if only a role does."""
    passed: Classes = frozenset()
    for depth, terms in enumerate(names):
        for term in terms:
            holds = term.meanings & CONTENTS
            if "name_label" in passed and not (term.meanings <= FILLERS and term.meanings):
                return holds if holds & _NAMED_BY_NAME and not term.role else passed & CONTENTS
            if holds and holds != {"name_label"}:
                return frozenset() if holds & NAMES and "key" in passed else holds
            if not term.meanings:
                return frozenset()
            passed |= term.meanings
        if passed.intersection(ROLES):
            if "key" in passed and "name_label" not in passed:
                return frozenset({"key"})
            is_bare_role = depth == 0 and passed.isdisjoint(FILLERS)
            return frozenset({"name_label"}) if is_bare_role else passed & NAMES
    return passed & NAMES if "key" not in passed else frozenset()


@lru_cache(maxsize=CACHED_NAMES)
def terms_of(name: str) -> tuple[Term, ...]:
    """Cut a name into the longest known terms, last first.

    >>> [term.text for term in terms_of("EMP_dateOfBirth2 (dd/mm)")]
    ['date of birth', 'emp']
    """
    name = name[-LONGEST_NAME:].removeprefix("urn:oid:")
    if whole := field_terms().get(key_of(name), frozenset()) - _OF_VALUES:
        return (Term(name.lower(), whole),)
    text = _JOINT.sub(" ", _REMARK.sub("", name)).lower()
    words = list(_WORD.finditer(text))
    terms: list[Term] = []
    while words:
        for size in range(min(len(words), LONGEST_TERM), 0, -1):
            phrase = " ".join(word[0] for word in words[-size:])
            with_signs = phrase_key(text[words[-size].start() : words[-1].end()])  # "anst.nr"
            if (meanings := _meanings(phrase) or _meanings(with_signs)) or size == 1:
                terms += [Term(phrase, meanings)] if meanings else _compound(phrase)
                del words[-size:]
                break
    return tuple(terms)


def key_of(text: str) -> str:
    """Give the form in which a name, or a value that says nothing, is listed."""
    return _NO_KEY.sub("", fold(text))


@lru_cache(maxsize=CACHED_NAMES)
def _meanings(phrase: str) -> Classes:
    key = key_of(phrase)
    if listed := field_terms().get(key, frozenset()) - _OF_VALUES:
        return listed
    keywords = classes_of(phrase) & _TELLING_KEYWORDS if key[2:] else frozenset()
    keywords -= OPINIONS if len(key) < _SHORTEST_OPINION else set()
    if not keywords and key[3:] and phrase.endswith("s") and (singular := _meanings(phrase[:-1])):
        return singular | ({"plural"} if singular.intersection(PEOPLE) else set())
    return frozenset(_FROM_KEYWORDS.get(each, each) for each in keywords)


def _compound(word: str) -> Iterator[Term]:
    """Part a word such as "kundnamn" or "homephone", if it has two known parts."""
    terms, key = field_terms(), key_of(word)
    for cut in range(3, len(key) - 1):
        if key[cut:] in terms and (first := _meanings(key[:cut])):
            yield from (Term(key[cut:], terms[key[cut:]]), Term(key[:cut], first))
            return
    yield Term(word, frozenset())
