"""The pieces in which values are compared, so that case, accents and separators do not matter."""

import re

from matchers.people.words import MARKS, folded

_CAPITALS = "".join(filter(str.isupper, map(chr, range(0x530))))  # Latin, Greek and Cyrillic
_UPPER, _LOWER = f"(?:[{_CAPITALS}]{MARKS})", rf"(?:[^\W\d_{_CAPITALS}]++{MARKS})"
TOKEN = re.compile(rf"\d+|{_UPPER}?{_LOWER}++|{_UPPER}+(?!{_LOWER})")
NO_TOKEN = re.compile(r"[\W_]+")


def compact(value: str) -> str:
    """
    >>> compact("NOVÁK, Jan"), compact("850101/1233")
    ('novakjan', '8501011233')
    """
    if value.isascii():
        return NO_TOKEN.sub("", value).lower()
    return "".join(map(folded, TOKEN.findall(value)))


def in_case_of(model: str, word: str) -> str:
    """
    >>> [in_case_of(model, "Eva") for model in ("JANA", "jana", "Jana")]
    ['EVA', 'eva', 'Eva']
    """
    if model.islower():
        return word.lower()
    return word.upper() if model.isupper() and len(model) > 1 else word[:1].upper() + word[1:]
