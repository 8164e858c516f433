"""What is kept of a value: the form that is hashed, and the mask that is shown."""

import re
from functools import lru_cache

from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

from dbs.lexicons import fold
from matchers.dictation import in_figures
from matchers.people.words import name_key

WORDS = re.compile(r"[^\W_]+")
STARS = "***"
INTERNATIONAL = re.compile(r"\(?(\+|00)")
COUNTRY_PREFIXES = set(map(str, COUNTRY_CODE_TO_REGION_CODE))
YEAR = re.compile(r"\d{4}")
CENTURY_FIRST = re.compile(r"(?:19|20)(\d{10})")
NUMBERS = {"NATIONAL_ID": 2, "COMPANY_ID": 2, "PHONE": 2, "BANK_ACCOUNT": 2, "IBAN": 4, "CARD": 4}
DICTATED = {"NATIONAL_ID", "CARD"}
NAMES = {"PERSON", "ORG", "LOCATION", "ADDRESS", "EMAIL"}
CACHED_VALUES = 2_000


@lru_cache(maxsize=CACHED_VALUES)
def canonical(label: str, text: str) -> str:
    """One form for the ways in which a value is written.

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
    words = WORDS.findall(fold(in_figures(text) if label in DICTATED else text))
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
    """Without the country's or the trunk prefix."""
    digits = re.sub(r"\D", "", phone)
    if INTERNATIONAL.match(phone) or (len(digits) == 11 and digits.startswith("1")):
        digits = digits.lstrip("0")
        prefix = next((n for n in (1, 2, 3) if digits[:n] in COUNTRY_PREFIXES), 0)
        digits = digits[prefix:]
    return digits.lstrip("0")


def canonical_forms(text: str) -> set[str]:
    """The canonical form of a value under each label that it could have."""
    labels = ["SECRET", "EMAIL", "PERSON", "DATE", "NATIONAL_ID", "CODE"]
    if re.fullmatch(r"[\d\s()+./-]+", text):
        labels.append("PHONE")
    return {canonical(label, text) for label in labels} - {""}


def mask(label: str, text: str) -> str:
    """Enough to tell values apart in a list, and not enough to tell what they are.

    >>> mask("PERSON", "Jana Dlouhá"), mask("CARD", "4539 1488 0343 6467"), mask("HEALTH", "asthma")
    ('J*** D***', '***6467', '***')
    """
    if label in NUMBERS:
        return (
            STARS
            + "".join(WORDS.findall(in_figures(text) if label in DICTATED else text))[
                -NUMBERS[label] :
            ]
        )
    if label in NAMES:
        return " ".join(map(mask_word, WORDS.findall(text)[:3]))
    return STARS


def mask_word(word: str) -> str:
    return word[0] + STARS if word[0].isalpha() else STARS
