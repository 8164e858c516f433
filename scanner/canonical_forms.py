"""Reduces a value to the canonical form that is hashed. Stored hashes depend on these rules."""

import re
from functools import lru_cache

from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

from dbs.lexicons import fold
from matchers.dictation import in_figures
from matchers.people.words import ALPHANUMERICS, name_key

INTERNATIONAL = re.compile(r"\(?(\+|00)")
COUNTRY_PREFIXES = set(map(str, COUNTRY_CODE_TO_REGION_CODE))
YEAR = re.compile(r"\d{4}")
CENTURY_FIRST = re.compile(r"(?:19|20)(\d{10})")
DICTATED = {"NATIONAL_ID", "CARD"}
CACHED_VALUES = 2_000


@lru_cache(maxsize=CACHED_VALUES)
def canonical(label: str, text: str) -> str:
    """Return the one form that all the ways of writing a value share.

    >>> canonical("PERSON", "NOVÁK, Jan") == canonical("PERSON", "Jan Novak")
    True
    >>> canonical("PHONE", "+46 (0)8 123 45 67") == canonical("PHONE", "08-1234567")
    True
    >>> canonical("DATE", "1984-03-09") == canonical("DATE", "9. 3. 1984")
    True
    """
    if label == "SECRET":
        return text
    if label in ("EMAIL", "URL", "IP"):
        return "".join(fold(text).split())
    words = ALPHANUMERICS.findall(fold(in_figures(text) if label in DICTATED else text))
    if label == "PERSON":
        return name_key(*words)
    if label in ("DATE", "TIME"):
        year_last = words[::-1] if words and YEAR.fullmatch(words[0]) else words
        return " ".join(word.lstrip("0") for word in year_last)
    if label == "PHONE":
        return _national_number(text)
    joined = "".join(words)
    if label == "NATIONAL_ID" and (with_century := CENTURY_FIRST.fullmatch(joined)):
        return with_century[1]
    return joined


def _national_number(phone: str) -> str:
    """Return a phone number's digits without the country's prefix or the trunk prefix."""
    digits = re.sub(r"\D", "", phone)
    if INTERNATIONAL.match(phone) or (len(digits) == 11 and digits.startswith("1")):
        digits = digits.lstrip("0")
        prefix = next((n for n in (1, 2, 3) if digits[:n] in COUNTRY_PREFIXES), 0)
        digits = digits[prefix:]
    return digits.lstrip("0")


def canonical_forms(text: str) -> set[str]:
    """Return the canonical form of a value under each label that it could have."""
    labels = ["SECRET", "EMAIL", "PERSON", "DATE", "NATIONAL_ID", "CODE"]
    if re.fullmatch(r"[\d\s()+./-]+", text):
        labels.append("PHONE")
    return {canonical(label, text) for label in labels} - {""}
