"""Votes for addresses, dates, times, ages, jobs and health, and for no entity."""

from matchers.conditions import After, Before, Frequent, Is, Keyword, Longer
from matchers.declarations.dates import DAY, MONTH, SMALL_NUMBER
from matchers.declarations.shorthand import ATTACHED, CAPITALISED, HAS_DIGITS, by_pattern, near
from matchers.pattern import Pattern
from matchers.training.weak import words as word
from matchers.training.weak.mentions import (
    AFTER_ADJECTIVES,
    FREE,
    PLACE_CODE,
    STREET_ADDRESS,
    SURE_PERSON,
)
from matchers.training.weak.parts import BREAK, run_of
from matchers.training.weak.votes import NO_ENTITY

DOTTED_TIME = Pattern("dotted_time", r"\b(?:[01]?\d|2[0-3])\.[0-5]\d\b")
DAY_AND_MONTH = Pattern("day_and_month", r"\b((?:[12]?\d|3[01])\. (?:1[0-2]|[1-9]))\.")
_YEAR = Is(" ".join(map(str, range(1500, 2040))))
_NO_AMOUNT = ~near(Keyword("currency") | Is("% $ £ €"), 3)
_IN_NUMBER = After(Is("/ . ,") & ATTACHED & After(HAS_DIGITS))
_SURE_MONTH = MONTH & (near(DAY, 2) | ~word.LISTED_NAME & Longer(4))

FAMILIES = (
    {
        "street": STREET_ADDRESS,
        "month": run_of("DATE", _SURE_MONTH, DAY & near(MONTH, 2) | _YEAR, Is(". ,")),
        "day and month": by_pattern("DATE", "", DAY_AND_MONTH),
        "year": run_of("DATE", _YEAR & _NO_AMOUNT & ~(BREAK | After(CAPITALISED) | _IN_NUMBER)),
        "time": by_pattern("TIME", "", DOTTED_TIME, _NO_AMOUNT),
        "age": run_of(
            "AGE", SMALL_NUMBER & Longer(1) & After(Is("(") & After(SURE_PERSON)) & Before(Is(")"))
        ),
        "job": run_of("JOB_TITLE", Keyword("job") & near(SURE_PERSON, 6)),
        "health": run_of("HEALTH", Keyword("health") & ~Frequent(3.5)),
        "everyday word": run_of(
            NO_ENTITY, word.EVERYDAY_WORD & FREE & ~(word.PLACE_WORD & AFTER_ADJECTIVES)
        ),
        "opening word": run_of(
            NO_ENTITY,
            CAPITALISED & (word.ORDINARY & word.OPENS_SENTENCE & FREE & ~PLACE_CODE | word.TITLE),
        ),
        "no name": run_of(NO_ENTITY, CAPITALISED & word.NO_NAME & FREE),
    },
)
