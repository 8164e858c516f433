"""The voters that ask only the databases and the shape of the text. Each may well be wrong."""

from matchers.conditions import (
    After,
    Before,
    Frequent,
    Is,
    Keyword,
    Longer,
    Shaped,
)
from matchers.declarations.dates import DAY, MONTH
from matchers.declarations.names import (
    COMMON_GIVEN_NAME,
    COMMON_SURNAME,
    LISTED_NAME,
    SURNAME,
)
from matchers.declarations.places import TOWN
from matchers.declarations.shorthand import (
    CAPITALISED,
    HAS_DIGITS,
    HYPHEN_IN_WORD,
    near,
)
from matchers.training.weak.mentions import (
    ANNOUNCED,
    BY_PREPOSITION,
    FREE,
    FULL_NAME,
    INITIALS,
    INSTITUTION_NAME,
    LEGAL_NAME,
    LISTED_PAIR,
    SINGLE,
    STREET_ADDRESS,
    SURE_FIRM,
    SURE_PERSON,
    SURE_PLACE,
    TITLED,
    YEAR,
)
from matchers.training.weak.parts import (
    ALONE,
    BREAK,
    CITY,
    COUNTRY,
    CUES,
    EVERYDAY_WORD,
    NAME,
    OPENS_SENTENCE,
    ORDINARY,
    PROPER,
    TITLE,
    Elsewhere,
    name_from,
    run_of,
)
from matchers.training.weak.votes import NO_ENTITY

# The rules of a family read the same evidence, so only the first that takes a word votes on it.
FAMILIES = (
    {
        "full name": FULL_NAME,
        "listed names": LISTED_PAIR,
        "given name": name_from(SINGLE & COMMON_GIVEN_NAME & ~MONTH),
        "surname": name_from(SINGLE & COMMON_SURNAME & ~Frequent(4.3)),
        "rare surname": name_from(
            SINGLE & SURNAME & ~TOWN & ~Frequent(3.3) & ~OPENS_SENTENCE & ALONE
        ),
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
            & ~COUNTRY
            & FREE
            & near(Shaped("lower"), 1)
            & ~Keyword("currency")
            & ~near(HAS_DIGITS, 1),
            PROPER & FREE,
        ),
    },
    {
        "country": run_of("LOCATION", COUNTRY & FREE),
        "city": run_of(
            "LOCATION",
            CITY & PROPER & FREE & ~MONTH & (ALONE | near(CITY & CAPITALISED, 1)),
            CITY & CAPITALISED & ~OPENS_SENTENCE,
            HYPHEN_IN_WORD,
        ),
    },
    {
        "after a preposition": run_of("LOCATION", BY_PREPOSITION, PROPER & FREE, HYPHEN_IN_WORD),
        "place again": run_of("LOCATION", SURE_PLACE & PROPER & FREE & ALONE),
    },
    {
        "street": STREET_ADDRESS,
        "month": run_of("DATE", MONTH & near(DAY, 2), DAY & near(MONTH, 2) | YEAR, Is(". ,")),
        "year": run_of(
            "DATE", YEAR & After(Shaped("lower")) & ~BREAK & ~Before(Keyword("currency"))
        ),
        "job": run_of("JOB_TITLE", Keyword("job") & near(SURE_PERSON, 6)),
        "health": run_of("HEALTH", Keyword("health") & ~Frequent(3.5)),
    },
    {
        "everyday word": run_of(NO_ENTITY, EVERYDAY_WORD),
        "opening word": run_of(NO_ENTITY, CAPITALISED & (ORDINARY & OPENS_SENTENCE | TITLE)),
    },
)
RULES = {name: rule for family in FAMILIES for name, rule in family.items()}
