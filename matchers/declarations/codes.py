"""Other keys to a person, such as employee and patient numbers, and any number left over."""

from dataclasses import replace

from matchers.checks import Contains, Starts
from matchers.conditions import (
    After,
    Before,
    Found,
    Frequent,
    InTable,
    Is,
    Keyword,
    Longer,
    Shaped,
    Spaced,
    Tagged,
    Under,
)
from matchers.declarations.fields import labelled_as
from matchers.declarations.shorthand import (
    ATTACHED,
    HAS_DIGITS,
    LONG_NUMBER,
    NEW_LINE,
    NEW_PARAGRAPH,
    SIGN,
    announced,
    by_pattern,
    by_tagger,
)
from matchers.engine import Direction, Matcher
from matchers.pattern import Pattern

KINDS = tuple((kind, Starts(announced(kind))) for kind in ("patient_number", "employee_number"))
# A user name has no digits, so it must follow its label at once.
LABELLED_WORD = After(Is(": =") & After(Keyword("person_code"))) | Under("person_code")
JOINER = Is("- / . _") & ATTACHED
DOTTED = Shaped("lower") & Before(Is(". _") & ATTACHED & Before(ATTACHED))
USER_NAME = Shaped("lower") & ~Frequent() | DOTTED
RARE_USER_NAME = Shaped("lower") & ~Frequent(2) | DOTTED
# "user=hmarsh" in a log, but not "connect(user=dbuser)" in a program.
_IN_LOG_ENTRY = (
    After(Is("=") & ATTACHED & After(Is("user ruser uid usr logname") & Spaced("blank")))
    & ATTACHED
    & Shaped("lower")
    & ~Frequent(2)
    & ~Before(ATTACHED)
)

ANNOUNCED_CODE = Matcher(
    label="CODE",
    pivot=labelled_as("person_code", within=4) & LONG_NUMBER
    | _IN_LOG_ENTRY
    | LABELLED_WORD & ~SIGN & (Tagged("CODE", 0.05) | USER_NAME)
    | After(Keyword("person_code"), 2, ~Keyword("copula")) & RARE_USER_NAME & ~Before(Is(":")),
    grow=~SIGN & ~Keyword("person_code"),
    tolerance=1,
    split=~(ATTACHED & (JOINER | ~SIGN & After(JOINER)))
    & ~(Tagged("CODE") & After(Tagged("CODE"))),
    finer_kinds=KINDS,
)
# "Employee NV10417", but not "patient 3" or "student 2024".
AFTER_ROLE = replace(
    ANNOUNCED_CODE,
    pivot=After(Keyword("private_role"), 2, ~Is(": #"))
    & ~NEW_LINE
    & ~InTable()
    & (
        HAS_DIGITS & Longer(4)
        | Shaped("capitals initial") & Before(JOINER & Before(ATTACHED & LONG_NUMBER))
    )
    & ~Before(Keyword("currency")),
    grow=~SIGN,
    direction=Direction.FORWARDS,
)
# "You get in as hmarsh, and the password is …"
BEFORE_PASSWORD = replace(
    ANNOUNCED_CODE,
    pivot=Before(Found("SECRET"), 12, NEW_PARAGRAPH)
    & ~ATTACHED
    & (
        Tagged("CODE", 0.005) & RARE_USER_NAME
        | Tagged("CODE", 0.1) & (Shaped("alphanumeric") | ~SIGN & Before(JOINER))
    ),
    direction=Direction.FORWARDS,
)
PLATE = Pattern(
    "number_plate",
    r"\b(?:[A-Z]{2}\d\d ?[A-Z]{3}"  # Britain
    r"|[A-Z]{3} ?\d\d[\dA-Z]"  # Sweden
    r"|\d[A-Z][\dA-Z] ?\d{4}"  # Czechia
    r"|[A-Z]{2}[ -]?\d{3}[ -]?[A-Z]{2}"  # France, Italy and Slovakia
    r"|\d{4} ?[B-DF-HJ-NP-TV-Z]{3}"  # Spain
    r"|[A-Z]{1,3}-[A-Z]{1,2} \d{1,4}"  # Germany
    r"|[A-Z]{1,2}-\d{3}-[A-Z]{1,2}|\d\d?-[A-Z]{3}-\d\d?)\b",  # the Netherlands
)
_MAY_BE_A_CODE = Tagged("CODE", 0.1)
NUMBER_PLATE = by_pattern(
    "CODE",
    "number_plate",
    PLATE,
    _MAY_BE_A_CODE | Before(_MAY_BE_A_CODE, 4),
    Contains(_MAY_BE_A_CODE) & ~Starts(announced("reference", within=4)),
)
TAGGED_CODE = by_tagger(
    "CODE",
    Contains(HAS_DIGITS | Tagged("CODE", 0.9))
    & Contains(Longer(2))
    & ~Starts(announced("reference", within=4)),
    KINDS,
    veto=Under("pay"),
)
NUMBER = Matcher(
    label="NUMBER",
    pivot=Shaped("digits") & Longer(1),
    grow=Shaped("digits"),
    direction=Direction.FORWARDS,
    most=1,
)
