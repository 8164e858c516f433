"""Turns a name or number that someone asks for into every form in which the index may hold it."""

import re
from unicodedata import normalize

from phonenumbers import country_code_for_region

from dbs.lexicons import LANGUAGES
from matchers.people.search_forms import Match, name_probes
from scanner.canonical_forms import canonical, canonical_forms

ADDRESS = re.compile(r"[^\s<>:,;\"()]+@[^\s<>,;\"()]*\w")
NUMBER = re.compile(r"[\d\s()+./‐-―-]+")
SHORTEST_NUMBER = 7
ID_LENGTHS = (9, 10)  # a spreadsheet drops their leading zeros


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
        for form, match in name_probes(name, language):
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
