"""The other personal numbers that python-stdnum validates, as listed in `others.toml`."""

import tomllib
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from importlib import import_module
from operator import or_
from pathlib import Path

from dbs.lexicons import phrase_key
from matchers.checks import Starts
from matchers.conditions import After, Before, Condition, Headed, InTable, Is, Keyword, Opens
from matchers.declarations.identifiers.evidence import NAME_IS_NEAR, NEAR_DIGITS, labelled
from matchers.declarations.identifiers.writing import compact, is_dummy
from matchers.declarations.shorthand import announced_by, by_pattern
from matchers.pattern import Pattern
from matchers.word_list import WordList

GROUP = r"[A-Za-z]{0,6}\d[A-Za-z0-9]*"
ANY_NUMBER = rf"\b(?:[XYZ]-)?{GROUP}(?:[ .+-]{GROUP}){{0,7}}(?:[ -][A-Z]{{1,2}})?\b"
A_PERSONS = NAME_IS_NEAR & ~(After(Keyword("legal_form"), 20) | Before(Keyword("legal_form"), 8))


def announced_by_any(name: str, keywords: list[str]) -> Condition:
    """Keywords also count in snake_case and camelCase. The slow word list is asked last."""
    spellings = [keyword.replace(" ", joint) for keyword in keywords for joint in (" ", "_", "")]
    listed = WordList(f"{name}_keywords", spellings)
    phrases = [phrase_key(spelling).split() for spelling in spellings]
    opens, closes = (Is(" ".join(words[end] for words in phrases)) for end in (0, -1))
    is_near = After(opens & (closes | Before(closes, 6)), 14)
    return InTable() & Headed(listed) | is_near & announced_by(listed)


@dataclass(frozen=True)
class Scheme:
    kind: str
    module: str
    lengths: list[int]
    keywords: list[str]
    also_of_firms: bool = False

    def is_valid(self, value: str) -> bool:
        """
        >>> pesel = Scheme("pl_pesel", "pl.pesel", [11], ["PESEL"])
        >>> pesel.is_valid("44051401359"), pesel.is_valid("44051401358")
        (True, False)
        """
        number = compact(value)
        if len(number) not in self.lengths or is_dummy(number):
            return False
        module = import_module(f"stdnum.{self.module}")
        return bool(module.is_valid(number) or module.is_valid(value))

    @cached_property
    def pattern(self) -> Pattern:
        return Pattern(self.kind, ANY_NUMBER, self.is_valid, greedy=True)

    @cached_property
    def named(self) -> Condition:
        """A valid number after one of the scheme's own keywords."""
        named = announced_by_any(self.kind, self.keywords) & Opens(self.pattern)
        return named & A_PERSONS if self.also_of_firms else named


_ROWS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
SCHEMES = [Scheme(kind, **row) for kind, row in _ROWS.items()]


@lru_cache(maxsize=4096)
def fits_any_scheme(value: str) -> bool:
    return any(scheme.is_valid(value) for scheme in SCHEMES)


_NAMED = announced_by_any("other_id", [word for scheme in SCHEMES for word in scheme.keywords])
_VALID_AS_NAMED = _NAMED & reduce(or_, (scheme.named for scheme in SCHEMES))

PERSONAL_NUMBER = by_pattern(
    "NATIONAL_ID",
    "",  # after a general keyword, a checksum does not tell the country
    Pattern("other_id", ANY_NUMBER, fits_any_scheme, greedy=True),
    NEAR_DIGITS & (_VALID_AS_NAMED | labelled("national_id") & ~_NAMED),
    finer_kinds=tuple((scheme.kind, Starts(scheme.named)) for scheme in SCHEMES),
)
