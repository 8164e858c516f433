"""The surer mentions of people, firms and places, on which other rules build."""

from matchers.checks import Contains, Starts
from matchers.conditions import (
    After,
    Before,
    Frequent,
    Inside,
    Is,
    Keyword,
    Longer,
    Shaped,
    Under,
)
from matchers.declarations.dates import BIRTH_YEAR, MONTH
from matchers.declarations.names import (
    COMMON_GIVEN_NAME,
    COMMON_SURNAME,
    GIVEN_NAME,
    LISTED_NAME,
    SURNAME,
)
from matchers.declarations.places import LEGAL_FORM, POSTCODE, STREET, TOWN
from matchers.declarations.shorthand import (
    CAPITALISED,
    HAS_DIGITS,
    HYPHEN_IN_WORD,
    SIGN,
    near,
)
from matchers.training.weak.parts import (
    BREAK,
    CITY,
    COUNTRY,
    CUES,
    IN_NAME,
    INITIAL,
    INSTITUTION,
    NAME,
    NAME_JOINER,
    PROPER,
    TITLE,
    Elsewhere,
    Within,
    firm_from,
    name_from,
    run_of,
)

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
SINGLE = NAME & ~CITY & ~COUNTRY & ~SURE_FIRM & ~SURE_PLACE
