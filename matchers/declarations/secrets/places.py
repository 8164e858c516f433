"""Passwords that are known by their place in a command, in code or in a configuration file."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Collection
from pathlib import Path

from matchers.checks import Contains, Starts
from matchers.conditions import After, Before, Frequent, Is, Keyword, Spaced
from matchers.declarations.fields import QUOTE
from matchers.declarations.secrets.captions import IS_CAPTION
from matchers.declarations.secrets.stand_ins import WORD_LISTS
from matchers.declarations.secrets.values import (
    Reads,
    is_literal,
    is_mixed_literal,
    is_mixed_or_phrase,
    is_passphrase,
    is_random,
    is_strong_password,
    is_word_or_mixed,
)
from matchers.declarations.shorthand import ATTACHED, SIGN, by_pattern
from matchers.pattern import CuedPatterns, Pattern

_DECLARED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_PART = re.compile(r"\{([a-z]+)\}")
VALUE_TESTS: dict[str, Callable[[str], bool]] = {
    "any": is_literal,
    "word": is_word_or_mixed,
    "mixed": is_mixed_or_phrase,
    "strong": is_strong_password,
    "random": is_random,
    "phrase": is_passphrase,
}
LONGEST_VALUE_WORDS = 200


def with_parts(expression: str) -> str:
    r"""Put in the parts that an expression names.

    >>> with_parts("done{end}")
    'done[ \\t]*\\r?$'
    """
    return _PART.sub(lambda part: with_parts(_DECLARED["parts"][part[1]]), expression)


def _places(name: str, values: Collection[str]) -> CuedPatterns:
    """The declared places that take one of these sorts of value."""
    patterns: dict[str, list[Pattern]] = defaultdict(list)
    for place in _DECLARED["places"].values():
        if place["value"] in values:
            patterns[place["cue"]] += (
                Pattern(name, "(?m)" + with_parts(expression), VALUE_TESTS[place["value"]])
                for expression in place["expressions"]
            )
    return CuedPatterns(name, patterns)


SURE_PLACES = _places("password_place", ["any"])
LIKELY_PLACES = _places("likely_password_place", ["word", "mixed", "strong", "random"])
PHRASE_PLACES = _places("passphrase_place", ["phrase"])

# A pattern sees no diacritics, so the value is tested again as it is written.
IS_MEANT = Reads(is_mixed_literal) | Reads(is_literal) & ~Contains(Keyword("placeholder"))
IS_NO_CAPTION = Reads(is_mixed_literal) | ~IS_CAPTION

IN_SURE_PLACE = by_pattern(
    "SECRET", "password", SURE_PLACES, valid=IS_MEANT, most=LONGEST_VALUE_WORDS
)
IN_LIKELY_PLACE = by_pattern(
    "SECRET", "password", LIKELY_PLACES, valid=IS_MEANT & IS_NO_CAPTION, most=LONGEST_VALUE_WORDS
)
# A message has a word such as "is" or "not", or speaks of the password. A passphrase has neither.
_OF_MESSAGE = (
    Frequent(5.7)
    | Keyword("placeholder secret")
    | Is(" ".join(WORD_LISTS["controls"] + WORD_LISTS["messages"]))
)
# In a catalogue of translations, the key is a phrase too.
_TRANSLATES = Starts(After(Spaced("blank") & ~SIGN & Before(QUOTE & ATTACHED), 4))
PASSPHRASE = by_pattern(
    "SECRET",
    "password",
    PHRASE_PLACES,
    valid=IS_MEANT & ~Contains(_OF_MESSAGE) & ~_TRANSLATES & ~IS_CAPTION,
    most=LONGEST_VALUE_WORDS,
)
