"""The voters that ask only the databases and the shape of the text. Each may well be wrong."""

import tomllib
from pathlib import Path

from matchers.arrays import Mask
from matchers.checks import ANYTHING, Check, Contains, Ends, Starts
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
    Under,
)
from matchers.declarations.dates import BIRTH_YEAR, DAY, MONTH
from matchers.declarations.fields import QUOTE
from matchers.declarations.names import (
    COMMON_GIVEN_NAME,
    COMMON_SURNAME,
    GIVEN_NAME,
    LISTED_NAME,
    PARTICLE,
    SURNAME,
)
from matchers.declarations.places import LEGAL_FORM, POSTCODE, STREET, TOWN
from matchers.declarations.shorthand import (
    ATTACHED,
    CAPITALISED,
    HAS_DIGITS,
    HYPHEN_IN_WORD,
    NEW_CELL,
    NEW_LINE,
    SIGN,
    near,
)
from matchers.engine import Matcher, match
from matchers.training.weak.votes import NO_ENTITY
from matchers.vertical import Vertical


class Elsewhere(Condition):
    """The same word meets `condition` somewhere in the text."""

    condition: Condition

    def holds(self, vertical: Vertical) -> Mask:
        return vertical.words.among(vertical.words.keys_of(vertical.where(self.condition)))


class Within(Condition):
    """In what a matcher finds when it has the text to itself."""

    matcher: Matcher

    def holds(self, vertical: Vertical) -> Mask:
        return match(self.matcher, vertical, vertical.where(NEVER)).covered()


CUES = tomllib.loads(Path(__file__).with_name("cues.toml").read_text("utf-8"))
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
    crossing = Is("&") | HYPHEN_IN_WORD | Is(",") & Before(LEGAL_FORM) | PARTICLE | Is("of for")
    return run_of("ORG", pivot, word, crossing, Contains(~SIGN, 2) & Contains(CAPITALISED & ~pivot))


FULL_NAME = name_from(NAME & COMMON_GIVEN_NAME, Contains(IN_NAME, 2) & Starts(GIVEN_NAME))
LISTED_PAIR = name_from(
    NAME & GIVEN_NAME & Before(IN_NAME & SURNAME & ~BREAK, 3, ~NAME_JOINER) & ~CITY
)
INITIALS = name_from(NAME & After(Is(".") & After(INITIAL)) & ~BREAK)
TITLED = name_from(
    CAPITALISED
    & ~TITLE
    & ~BREAK
    & After(TITLE, 6, ~NAME_JOINER & ~Is("."))
    & (NAME | COMMON_SURNAME)
)
ANNOUNCED = name_from(
    NAME
    & LISTED_NAME
    & After(Keyword("greeting closing name attention job private_role"), 2, ~SIGN)
    | NAME & Under("name")
)
LEGAL_NAME = firm_from(LEGAL_FORM)
INSTITUTION_NAME = firm_from(INSTITUTION & CAPITALISED)
SURE_PERSON = Within(FULL_NAME) | Within(INITIALS) | Within(TITLED) | Within(LISTED_PAIR)
SURE_FIRM = Within(LEGAL_NAME) | Within(INSTITUTION_NAME)

HOUSE_NUMBER = HAS_DIGITS & ~Longer(4)
STREET_ADDRESS = run_of(
    "ADDRESS",
    STREET & CAPITALISED
    | PROPER & Before(HOUSE_NUMBER & ~BREAK & Before(Inside(POSTCODE), 4)) & ~MONTH
    | Inside(POSTCODE) & near(TOWN & PROPER, 3),
    PROPER & ~SURE_PERSON | HOUSE_NUMBER | CAPITALISED & Before(STREET),
    Is("/") | Is(",") & After(HAS_DIGITS | STREET | TOWN) | HYPHEN_IN_WORD,
    Contains(HAS_DIGITS) & Contains(CAPITALISED & Longer(2)),
)
FREE = ~SURE_PERSON & ~SURE_FIRM & ~Within(STREET_ADDRESS)
YEAR = BIRTH_YEAR | Is(" ".join(map(str, range(2020, 2040))))


BY_PREPOSITION = (
    PROPER
    & After(Is(CUES["before_place"]))
    & ~BREAK
    & FREE
    & ~MONTH
    & ~Shaped("capitals")
    & (TOWN | Frequent(3) & ~LISTED_NAME)
)
SURE_PLACE = Elsewhere(BY_PREPOSITION)
SINGLE = NAME & ~CITY & ~SURE_FIRM & ~SURE_PLACE
# The rules of a family read the same evidence, so only the first that takes a word votes on it.
FAMILIES = (
    {
        "full name": FULL_NAME,
        "listed names": LISTED_PAIR,
        "given name": name_from(SINGLE & COMMON_GIVEN_NAME & ~MONTH),
        "surname": name_from(SINGLE & COMMON_SURNAME & ~Frequent(4.3)),
    },
    {
        "after a title": TITLED,
        "initials": INITIALS,
        "announced name": ANNOUNCED,
        "speaker": name_from(
            NAME
            & ~SURE_FIRM
            & ~SURE_PLACE
            & near(Is(CUES["speech"]), 1)
            & (LISTED_NAME | ~Frequent(2.5))
        ),
    },
    {
        "name again": name_from(NAME & Longer(2) & Elsewhere(SURE_PERSON & NAME) & FREE),
    },
    {
        "legal form": LEGAL_NAME,
        "institution": INSTITUTION_NAME,
        "acronym": run_of(
            "ORG",
            Shaped("capitals")
            & PROPER
            & Longer(1)
            & ~Longer(5)
            & ~CITY
            & FREE
            & near(Shaped("lower"), 1)
            & ~Keyword("currency")
            & ~near(HAS_DIGITS, 1),
            PROPER & FREE,
        ),
    },
    {
        "city": run_of(
            "LOCATION",
            CITY & PROPER & FREE & ~MONTH & (ALONE | near(CITY & CAPITALISED, 1)),
            CITY & CAPITALISED & ~OPENS_SENTENCE,
            HYPHEN_IN_WORD,
        ),
        "town": run_of(
            "LOCATION",
            TOWN
            & PROPER
            & FREE
            & ALONE
            & After(Shaped("lower") & ~Longer(4))
            & ~COMMON_GIVEN_NAME
            & ~COMMON_SURNAME
            & ~Frequent(4),
        ),
    },
    {
        "after a preposition": run_of("LOCATION", BY_PREPOSITION, PROPER & FREE, HYPHEN_IN_WORD),
        "place again": run_of("LOCATION", SURE_PLACE & PROPER & FREE & ALONE),
    },
    {
        "street": STREET_ADDRESS,
        "month": run_of("DATE", MONTH & near(DAY, 2), DAY & near(MONTH, 2) | YEAR, Is(". ,")),
        "job": run_of("JOB_TITLE", Keyword("job") & near(SURE_PERSON, 6)),
        "health": run_of("HEALTH", Keyword("health") & ~Frequent(3.5)),
    },
    {
        "everyday word": run_of(NO_ENTITY, EVERYDAY_WORD),
        "opening word": run_of(NO_ENTITY, CAPITALISED & (ORDINARY & OPENS_SENTENCE | TITLE)),
    },
)
RULES = {name: rule for family in FAMILIES for name, rule in family.items()}
