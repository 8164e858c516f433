"""What is kept of a value: the form that is hashed, and the mask that is shown."""

import re

from dbs.lexicons import fold

WORDS = re.compile(r"[^\W_]+")
STARS = "***"
PHONE_DIGITS = 9  # the last nine are the same with and without a country or trunk prefix
CENTURY_FIRST = re.compile(r"(?:19|20)(\d{10})")
NUMBERS = {"NATIONAL_ID": 2, "COMPANY_ID": 2, "PHONE": 2, "BANK_ACCOUNT": 2, "IBAN": 4, "CARD": 4}
NAMES = {"PERSON", "ORG", "LOCATION", "ADDRESS", "EMAIL"}


def canonical(label: str, text: str) -> str:
    """One form for the ways in which a value is written.

    >>> canonical("PERSON", "NOVÁK, Jan") == canonical("PERSON", "Jan Novak")
    True
    >>> canonical("PHONE", "+31 6 1234 5678") == canonical("PHONE", "06-12345678")
    True
    """
    if label == "SECRET":
        return text
    if label in ("EMAIL", "URL", "IP"):
        return "".join(fold(text).split())
    words = WORDS.findall(fold(text))
    if label == "PERSON":
        return " ".join(sorted(words))
    if label in ("DATE", "TIME"):
        return " ".join(word.lstrip("0") for word in words)
    joined = "".join(words)
    if label == "NATIONAL_ID" and (with_century := CENTURY_FIRST.fullmatch(joined)):
        return with_century[1]
    return joined[-PHONE_DIGITS:] if label == "PHONE" else joined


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
        return STARS + "".join(WORDS.findall(text))[-NUMBERS[label] :]
    if label in NAMES:
        return " ".join(map(mask_word, WORDS.findall(text)[:3]))
    return STARS


def mask_word(word: str) -> str:
    return word[0] + STARS if word[0].isalpha() else STARS
