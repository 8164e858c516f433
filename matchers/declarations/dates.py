"""Dates, clock times and ages."""

import re
from datetime import date

from matchers.checks import Contains, Ends, Starts
from matchers.conditions import (
    After,
    Before,
    InCellWith,
    InRecordWith,
    Is,
    Keyword,
    Longer,
    MostOfColumn,
    Opens,
    OpensCell,
    Shaped,
    Tagged,
    Under,
)
from matchers.declarations.shorthand import (
    ATTACHED,
    HAS_DIGITS,
    LONG_NUMBER,
    NEW_CELL,
    NEW_LINE,
    NEW_PARAGRAPH,
    SIGN,
    announced,
    by_pattern,
    by_tagger,
    near,
)
from matchers.engine import Direction, Matcher
from matchers.pattern import Pattern

LEAP_YEAR = 2000


def is_date(value: str) -> bool:
    """Whether some order of day and month makes it one.

    >>> is_date("29. 2. 1984"), is_date("02/29/84"), is_date("31.4.1984")
    (True, True, False)
    """
    first, second, third = map(int, re.findall(r"\d+", value))
    readings = [(second, third)] if first > 31 else [(second, first), (first, second)]
    return any(_exists(month, day) for month, day in readings)


def _exists(month: int, day: int) -> bool:
    try:
        return bool(date(LEAP_YEAR, month, day))
    except ValueError:
        return False


def _dates_in(years: str) -> str:
    day, month = r"(?:0[1-9]|[12]\d|3[01])", r"(?:0[1-9]|1[0-2])"
    return (
        rf"\b(?:{years}(?:[./-]\d\d?[./-]\d\d?|{month}{day})"
        rf"|(?:\d\d?[./-] ?\d\d?[./-] ?|{day}{month}){years})\b"
    )


YEAR = r"(?:19|20)\d\d"
NUMERIC_DATE = Pattern(
    "numeric_date",
    rf"\b({YEAR}[./-]\d\d?[./-]\d\d?"
    rf"|\d\d?(?:\. ?\d\d?\. ?|-\d\d?-|/\d\d?/){YEAR}|\d\d?/\d\d?/\d\d)(?:\b|T)",
    is_date,
)
SHORT_DATE = Pattern(
    "short_date",
    rf"\b(?:\d\d?[.-] ?\d\d?[.-] ?\d\d|{YEAR}[01]\d[0-3]\d|[0-3]\d[01]\d{YEAR}"
    r"|\d\d[01]\d[0-3]\d)\b",
)
CLOCK_TIME = Pattern("clock_time", r"(?i)\b(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?(?: ?[ap]m)?\b")

# "Jan Novák (* 1. 2. 1980)", "Ann Lee, b. 1 Feb 1980"
BIRTH_SIGN = (Is("* °") | Is(".") & After(Shaped("lower") & ~Longer(1))) & After(
    Tagged("PERSON"), 3, NEW_LINE
)
# In a list of people with no header, the first date after a name, if it is long enough ago.
BIRTH_YEAR = Is(" ".join(map(str, range(1920, 2020))))
IN_LIST_OF_BIRTHS = (
    After(Tagged("PERSON"), 7, LONG_NUMBER | NEW_LINE & ~Tagged("PERSON"))
    & ~NEW_LINE
    & near(Keyword("birth"), 150)
    & (BIRTH_YEAR | Before(BIRTH_YEAR, 4))
)
# A column with no header, beside one of names, whose dates are too old and too varied for events.
_ADULTS_BIRTH = Pattern("adults_birth", _dates_in(r"(?:19[2-9]\d|200\d)"))
_ELDERS_BIRTH = Pattern("elders_birth", _dates_in(r"19(?:[2-8]\d|9[0-4])"))
IN_COLUMN_OF_BIRTHS = (
    Under("unnamed")
    & OpensCell()
    & InRecordWith(MostOfColumn(Tagged("PERSON"), 0.5, 1) & ~InCellWith(~SIGN, 5))
    & MostOfColumn(Opens(_ADULTS_BIRTH), 0.85, 2)
    & MostOfColumn(Opens(_ELDERS_BIRTH), 0.3, 1)
)
OF_BIRTH = (
    Under("birth")
    | IN_COLUMN_OF_BIRTHS
    | After(Keyword("birth"), 7, LONG_NUMBER)
    | After(BIRTH_SIGN & ~NEW_LINE)
    | IN_LIST_OF_BIRTHS
)
MONTH = Keyword("month")
DAY = HAS_DIGITS & ~Longer(4)
FULL_DATE = Contains(HAS_DIGITS, 3) | Contains(MONTH) & Contains(HAS_DIGITS, 2)
KINDS = (
    ("date_of_birth", Starts(OF_BIRTH) & FULL_DATE),
    ("full_date", FULL_DATE),
    ("date_part", ~FULL_DATE),
)

WRITTEN_DATE = Matcher(
    label="DATE",
    pivot=MONTH & (After(DAY, 2) | Before(DAY)),
    grow=DAY & (Tagged("DATE", 0.1) | After(MONTH) | Before(MONTH, 2, ~SIGN)),
    tolerance=1,
    least=3,
    most=6,
    split=NEW_CELL | NEW_PARAGRAPH | ~(DAY | MONTH | Is(". , - / of")),
    valid=Contains(HAS_DIGITS, 2) & Ends(Shaped("digits") & Longer(3)),
    finer_kinds=KINDS,
)
# Exports often keep the day, month and year of birth in a column each.
_PART_OF_BIRTH = Under("birth") & Shaped("digits") & OpensCell() & ~Longer(4)
SPLIT_BIRTH_DATE = Matcher(
    label="DATE",
    kind="date_of_birth",
    pivot=_PART_OF_BIRTH,
    grow=_PART_OF_BIRTH,
    direction=Direction.FORWARDS,
    tolerance=1,
    least=3,
    most=5,
    split=NEW_LINE | ~(_PART_OF_BIRTH | Is(", ; |")),
    valid=Contains(HAS_DIGITS, 3) & Contains(BIRTH_YEAR),
)
SMALL_NUMBER = Shaped("digits") & ~Longer(2) & ~(ATTACHED & After(After(HAS_DIGITS) & ATTACHED))
AGE = Matcher(
    label="AGE",
    pivot=(announced("age_label", within=2) | Before(Keyword("age"), 2, ~SIGN)) & SMALL_NUMBER
    | Tagged("AGE") & ~SIGN & ~(Shaped("digits") & Longer(3)),
    grow=SMALL_NUMBER,
    direction=Direction.FORWARDS,
    most=1,
    valid=Starts(After(Tagged("PERSON") | Keyword("gender private_role speaker"), 25))
    | Ends(Before(Tagged("PERSON") | Keyword("gender private_role"), 8))
    | Contains(Tagged("AGE", 0.9)),
)

SURE = (
    by_pattern("DATE", "", NUMERIC_DATE, finer_kinds=KINDS),
    by_pattern(
        "DATE", "date_of_birth", SHORT_DATE, announced("birth", within=4) | IN_COLUMN_OF_BIRTHS
    ),
    WRITTEN_DATE,
    SPLIT_BIRTH_DATE,
    by_pattern("TIME", "", CLOCK_TIME),
)
TAGGED_DATE = by_tagger(
    "DATE",
    Contains(HAS_DIGITS & ~Longer(8) | MONTH) & ~Starts(After(Keyword("reference")) & ~MONTH),
    KINDS,
)
TAGGED_TIME = by_tagger("TIME", Contains(HAS_DIGITS))
