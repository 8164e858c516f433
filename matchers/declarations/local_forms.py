"""Postcodes and phone numbers as each language's `language.toml` says that they are written."""

from functools import reduce
from operator import or_

from dbs.lexicons import ADDED_LANGUAGES, ALL_LANGUAGES, LANGUAGES, Language
from matchers.conditions import ALWAYS, Condition, InPassageOf, Inside
from matchers.pattern import Pattern


def _applies(language: Language) -> Condition:
    return ALWAYS if language.core else InPassageOf(language.code)


def _postcodes(name: str, *languages: Language) -> Condition:
    forms = dict.fromkeys(language.postcode for language in languages if language.postcode)
    return Inside(Pattern(name, rf"\b(?:{'|'.join(forms)})\b"))


IN_POSTCODE = reduce(
    or_,
    (
        _applies(language) & _postcodes(f"{language.code}_postcode", language)
        for language in ADDED_LANGUAGES
        if language.postcode
    ),
    _postcodes("postcode", *LANGUAGES),
)
# Each form of number, and where it counts.
LOCAL_PHONES = [
    (Pattern(f"{language.code}_phone", rf"\b(?:{language.phone})\b"), _applies(language))
    for language in ALL_LANGUAGES
    if language.phone
]
