"""People's names, and the words that go with them: titles, gender and jobs."""

from matchers.checks import Contains, Ends, Starts
from matchers.conditions import (
    After,
    Before,
    Begins,
    Frequent,
    Is,
    Keyword,
    KnownName,
    Listed,
    Longer,
    Shaped,
    Tagged,
    Under,
)
from matchers.declarations.shorthand import (
    ATTACHED,
    CAPITALISED,
    HAS_DIGITS,
    HYPHEN_IN_WORD,
    NEW_CELL,
    NEW_LINE,
    NEW_PARAGRAPH,
    SIGN,
)
from matchers.engine import Direction, Matcher

GIVEN_NAME = Listed("given_names")
LISTED_NAME = GIVEN_NAME | Listed("surnames")
COMMON_NAME = Listed("given_names", "common") | Listed("surnames", "common")
TITLE = Keyword("title honorific") & ~(COMMON_NAME & Tagged("PERSON", 0.9))
SOMETHING_ELSE = Tagged("ORG") | Tagged("ADDRESS") | Tagged("LOCATION") | Tagged("DATE")

# The databases veto the tagger: an everyday word that is nobody's name is no name.
ORDINARY_WORD = Frequent(3.5) & ~LISTED_NAME & Longer(3) & ~Keyword("particle")
NAME_WORD = ~(
    SIGN | HAS_DIGITS | TITLE | ORDINARY_WORD | Keyword("legal_form") & ~Tagged("PERSON", 0.9)
)
# And they extend it, by the surname that it dropped.
DROPPED_NAME = CAPITALISED & ~NEW_LINE & ~SOMETHING_ELSE & Tagged("PERSON", 0.05) & LISTED_NAME
NAME_AGAIN = (
    CAPITALISED
    & KnownName()
    & ~Tagged("ADDRESS")
    & (Tagged("PERSON", 0.02) | ~Frequent(4.5) & ~Tagged("ORG", 0.9))
)
# In a form, what stands under "Surname" is the next field's label.
IN_NAME_COLUMN = Under("name") & CAPITALISED & (Tagged("PERSON", 0.01) | ~Frequent(3))
AFTER_HONORIFIC = CAPITALISED & After(Keyword("honorific"), 2, ~Is(".")) & Tagged("PERSON", 0.05)
STOP_OF_INITIAL = Is(".") & After(Shaped("initial"))
GIVEN_THEN_SURNAME = (
    Shaped("capitalised")
    & Listed("given_names", "common")
    & ~Frequent(5)
    & ~SOMETHING_ELSE
    & Before(Shaped("capitalised") & Listed("surnames", "common") & ~Frequent(4.5) & ~NEW_LINE)
)
LISTED_PAIR = GIVEN_THEN_SURNAME | After(GIVEN_THEN_SURNAME)
NAME = (Tagged("PERSON") | LISTED_PAIR | NAME_AGAIN | IN_NAME_COLUMN | AFTER_HONORIFIC) & NAME_WORD

SURE_NAME = Tagged("PERSON", 0.85) & CAPITALISED & Longer(2) & NAME_WORD & ~Keyword("particle")

PERSON = Matcher(
    label="PERSON",
    pivot=NAME,
    grow=NAME | (Tagged("PERSON", 0.3) | DROPPED_NAME) & NAME_WORD,
    tolerance=1,
    most=10,
    split=Begins() & Tagged("PERSON")
    | NEW_CELL
    | NEW_PARAGRAPH
    | NEW_LINE & ~Tagged("PERSON")
    | TITLE
    | ~(
        Tagged("PERSON", 0.3) | CAPITALISED | HYPHEN_IN_WORD | STOP_OF_INITIAL | Keyword("particle")
    ),
    valid=Contains(Longer(1) & ~Keyword("particle")) | Contains(Shaped("initial"), 2),
    finer_kinds=(
        ("full_name", Contains(~SIGN & ~Keyword("particle"), 2)),
        (
            "first_name",
            Starts(
                GIVEN_NAME
                & ~After(TITLE, 2)
                & (Listed("given_names", "common") | ~Listed("surnames"))
            ),
        ),
        ("last_name", Starts(~SIGN)),
    ),
)

BESIDE_NAME = Before(Tagged("PERSON"), 8, ~(TITLE | SIGN)) | After(
    Tagged("PERSON"), 8, ~(TITLE | SIGN)
)
DEGREE = Matcher(
    label="TITLE",
    pivot=Keyword("title") & BESIDE_NAME & ~SIGN,
    grow=Keyword("title") | Is(".") & ATTACHED,
    direction=Direction.FORWARDS,
    split=~ATTACHED,
)
# The Dutch "zijn" is "his" only before a noun, and "are" or "to be" far more often.
HIS = Keyword("his") & Before(Keyword("gender health pay job home")) & After(Tagged("PERSON"), 60)
GENDER = Matcher(
    label="GENDER",
    pivot=Keyword("honorific gender") & ~Keyword("particle") | HIS,
    grow=Keyword("honorific gender"),
    most=1,
)
JOB = Keyword("job")
NEAR_SOMEONE = Starts(After(Tagged("PERSON") | Keyword("speaker addressee gender"), 12)) | Ends(
    Before(Tagged("PERSON"), 5)
)
JOB_TITLE = Matcher(
    label="JOB_TITLE",
    pivot=Tagged("JOB_TITLE") & ~SIGN | JOB & Tagged("JOB_TITLE", 0.05),
    grow=Tagged("JOB_TITLE", 0.3) & ~SIGN | JOB,
    tolerance=1,
    most=8,
    split=NEW_CELL | NEW_LINE | ~(Tagged("JOB_TITLE", 0.3) | JOB | HYPHEN_IN_WORD),
    valid=NEAR_SOMEONE | Contains(Tagged("JOB_TITLE", 0.9)),
)

MATCHERS = (PERSON, DEGREE)
DESCRIPTIONS = (GENDER, JOB_TITLE)
