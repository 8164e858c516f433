"""The words that describe a person: titles, gender and jobs."""

from matchers.checks import Contains, Ends, Starts
from matchers.conditions import (
    NEVER,
    UNIT_STARTS,
    After,
    Before,
    Found,
    Frequent,
    Is,
    Keyword,
    Longer,
    Shaped,
    Sharing,
    Tagged,
)
from matchers.declarations.names import PARTICLE, TITLE
from matchers.declarations.shorthand import (
    ATTACHED,
    HYPHEN_IN_WORD,
    NEW_CELL,
    NEW_LINE,
    SIGN,
)
from matchers.engine import Direction, Matcher

_NOT_OF_TITLE = ~(TITLE | SIGN) | NEW_LINE
DEGREE = Matcher(
    label="TITLE",
    pivot=Keyword("title")
    & ~SIGN
    & (
        Before(Found("PERSON"), 10, _NOT_OF_TITLE)
        | After(Found("PERSON"), 10, _NOT_OF_TITLE) & ~NEW_LINE
        | Longer(2) & ~Frequent(4.5) & Sharing("line", Found("PERSON"))
    ),
    grow=Keyword("title") | Is(".") & ATTACHED,
    direction=Direction.FORWARDS,
    split=~ATTACHED,
)

# The Dutch "zijn" is more often "are" than "his", and "ze" is "they" as well as "she".
_SOMEONE = Found("PERSON") | Keyword("gender honorific")
HIS = (
    Keyword("his")
    & Before(Shaped("lower") & ~NEW_LINE & (~Frequent(5.5) | Keyword("gender")))
    & (
        After(_SOMEONE, 12, UNIT_STARTS["sentence"])
        | After(Keyword("qualifier") | UNIT_STARTS["sentence"]) & After(_SOMEONE, 40)
    )
)
SHE = Keyword("she") & After(_SOMEONE | Keyword("she"), 25) & After(Found("PERSON"), 80)
ABBREVIATION = Shaped("capitals") & ~Longer(2) & ~Before(Found("PERSON"), 2)  # MS, HR, NI
GENDER = Matcher(
    label="GENDER",
    pivot=Keyword("honorific gender") & ~PARTICLE & ~ABBREVIATION | HIS | SHE,
    grow=NEVER,
)

JOB = Keyword("job")
_BETWEEN = ~(SIGN | JOB | TITLE | Keyword("gender") | ~Longer(3))
JOB_BESIDE_NAME = JOB & (
    After(Found("PERSON"), 6, _BETWEEN & ~Tagged("JOB_TITLE", 0.1))
    | Before(Found("PERSON"), 6, _BETWEEN | NEW_LINE)
)
JOB_WORD = Tagged("JOB_TITLE", 0.25) | JOB
JOB_TITLE = Matcher(
    label="JOB_TITLE",
    pivot=Tagged("JOB_TITLE") & ~SIGN | JOB & Tagged("JOB_TITLE", 0.05) | JOB_BESIDE_NAME,
    grow=JOB_WORD & ~SIGN,
    tolerance=1,
    most=8,
    split=NEW_CELL | NEW_LINE | ~(JOB_WORD | HYPHEN_IN_WORD),
    valid=Starts(After(Found("PERSON") | Keyword("speaker addressee gender"), 15))
    | Ends(Before(Found("PERSON"), 6))
    | Contains(Tagged("JOB_TITLE", 0.9)),
)
