"""The conditions and forms of matcher that the rules are made of. None asks the tagger."""

import tomllib
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from phonenumbers.geodata.locale import LOCALE_DATA

from dbs.lexicons import LANGUAGES
from matchers.bits import Bits
from matchers.checks import ANYTHING, Check, Contains, Ends
from matchers.conditions import (
    NEVER,
    UNIT_STARTS,
    After,
    Before,
    Condition,
    Frequent,
    Inside,
    Is,
    Keyword,
    Listed,
    Longer,
    Shaped,
)
from matchers.declarations.fields import QUOTE
from matchers.declarations.names import (
    COMMON_GIVEN_NAME,
    COMMON_SURNAME,
    GIVEN_NAME,
    LISTED_NAME,
    PARTICLE,
)
from matchers.declarations.places import LEGAL_FORM
from matchers.declarations.shorthand import (
    ATTACHED,
    CAPITALISED,
    HYPHEN_IN_WORD,
    NEW_CELL,
    NEW_LINE,
    SIGN,
    near,
)
from matchers.engine import Matcher, match
from matchers.vertical import Vertical
from matchers.word_list import WordList


class Elsewhere(Condition):
    """The same word meets `condition` somewhere in the text."""

    condition: Condition

    def holds(self, vertical: Vertical) -> Bits:
        return vertical.words.among(vertical.words.keys_of(vertical.bits(self.condition)))


class Within(Condition):
    """In what a matcher finds when it has the text to itself."""

    matcher: Matcher

    def holds(self, vertical: Vertical) -> Bits:
        spans = match(self.matcher, vertical)
        return spans.inside if spans else 0


def _countries() -> Iterator[str]:
    for names, language in product(LOCALE_DATA.values(), LANGUAGES):
        name = names.get(language.code, "*aa")
        yield names[name[1:]] if name.startswith("*") else name  # a star refers to another language


CUES = tomllib.loads(Path(__file__).with_name("cues.toml").read_text("utf-8"))
COUNTRIES = WordList("countries", [*_countries(), *CUES["regions"].split()])
COUNTRY = Inside(COUNTRIES) & CAPITALISED
BREAK = NEW_LINE | NEW_CELL
OPENS_SENTENCE = UNIT_STARTS["sentence"] | BREAK | After(QUOTE | Is(": - – ( *"))
EVERYDAY_WORD = Shaped("lower") & Frequent(4.5) & ~PARTICLE
INITIAL = Shaped("initial")
TITLE = Keyword("title honorific") & ~COMMON_SURNAME & ~COMMON_GIVEN_NAME | Keyword("honorific")
INSTITUTION = Keyword("organisation care_unit")
CITY = Listed("places", "common")
ORDINARY = (
    Elsewhere(Shaped("lower") & ~near(Is(". @ _") & ATTACHED & Before(ATTACHED), 1))
    & Frequent(3)
    & ~(COMMON_GIVEN_NAME & ~Frequent(5))
    | Frequent(5.6)
    & (OPENS_SENTENCE | ~Longer(4))
    & ~(COMMON_GIVEN_NAME & Before(COMMON_SURNAME & CAPITALISED & ~BREAK))
    | OPENS_SENTENCE & Frequent(3.3) & ~(COMMON_GIVEN_NAME | COMMON_SURNAME & ~Frequent(4.5) | CITY)
)
PROPER = CAPITALISED & ~ORDINARY & ~TITLE & ~(Keyword("month job greeting closing") & ~LISTED_NAME)
NAME = PROPER & ~INSTITUTION & ~LEGAL_FORM & (LISTED_NAME | ~Frequent(3.3))
IN_NAME = NAME | CAPITALISED & COMMON_SURNAME & ~Frequent(5.6) & After(NAME & GIVEN_NAME)
NAME_JOINER = PARTICLE | HYPHEN_IN_WORD | INITIAL | Is(".") & After(INITIAL)
ALONE = ~(After(PROPER) & ~BREAK) & ~Before((PROPER | INSTITUTION & CAPITALISED) & ~BREAK)


def run_of(
    label: str,
    pivot: Condition,
    grow: Condition = NEVER,
    crossing: Condition = NEVER,
    valid: Check = ANYTHING,
) -> Matcher:
    split = BREAK | ~(pivot | grow | crossing)
    return Matcher(
        label=label, pivot=pivot, grow=pivot | grow, tolerance=2, split=split, valid=valid
    )


def name_from(pivot: Condition, valid: Check = ANYTHING) -> Matcher:
    no_firm = ~Ends(Before((LEGAL_FORM | INSTITUTION & CAPITALISED) & ~BREAK))
    grow = IN_NAME | INITIAL & Before(Is(".") & ATTACHED)
    return run_of("PERSON", pivot, grow, NAME_JOINER, valid & no_firm & Contains(Longer(1)))


def firm_from(pivot: Condition) -> Matcher:
    word = CAPITALISED & ~TITLE & ~(OPENS_SENTENCE & Frequent(5.3)) | LEGAL_FORM
    crossing = (
        Is("&") | HYPHEN_IN_WORD | Is(",") & Before(LEGAL_FORM) | PARTICLE | Is(CUES["in_firm"])
    )
    return run_of("ORG", pivot, word, crossing, Contains(~SIGN, 2) & Contains(CAPITALISED & ~pivot))
