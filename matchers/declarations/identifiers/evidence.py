"""What makes a valid number somebody's: a keyword, its column, or the way it is written."""

from functools import cache

from matchers.conditions import (
    ALWAYS,
    After,
    Before,
    Condition,
    Inside,
    InTable,
    Is,
    Keyword,
    MostOfColumn,
    Opens,
    OpensCell,
    Shaped,
    Tagged,
    Under,
)
from matchers.declarations.examples import ILLUSTRATES
from matchers.declarations.fields import field_names
from matchers.declarations.shorthand import (
    ANNOUNCED_AS_OTHER,
    ATTACHED,
    HAS_DIGITS,
    IN_UNNAMED_COLUMN,
    LONG_NUMBER,
    NEW_LINE,
    NEW_PARAGRAPH,
    announced,
    by_pattern,
    near,
)
from matchers.engine import Matcher
from matchers.pattern import Pattern

PERSONAL = "national_id cz_birth_number nl_bsn se_personnummer gb_nino gb_nhs us_ssn passport"
IDENTIFYING = f"{PERSONAL} company_id"
REACH = 16  # words

# Cheap conditions that come first, so that most texts are spared the rest.
NEAR_DIGITS = HAS_DIGITS | Before(HAS_DIGITS)
_IN_FIELD_NAME = Inside(field_names(IDENTIFYING, "identifier"))
_KEYWORD = Keyword(IDENTIFYING) | _IN_FIELD_NAME
NEAR_KEYWORD = NEAR_DIGITS & (Under(IDENTIFYING) | After(_KEYWORD, REACH) | Before(_KEYWORD, 6))
_OPENS_UNNAMED_CELL = OpensCell() & LONG_NUMBER & IN_UNNAMED_COLUMN

_OTHER_KEYWORD = Keyword("phone bank_account person_code") & ~_KEYWORD
_RELABELLED = After(_OTHER_KEYWORD, 4, LONG_NUMBER | _KEYWORD)
_UNCLAIMED = ~ANNOUNCED_AS_OTHER & ~_RELABELLED
_AFTER_PREFIX = ATTACHED & After(
    Is("- / _") & ATTACHED & After(Shaped("capitals initial"))
)  # "PO-…"
NAME_IS_NEAR = near(Tagged("PERSON"), 12)


@cache
def keyword(name: str) -> Condition:
    """A keyword of one class, in prose or at the end of a field's name."""
    return Keyword(name) | _IN_FIELD_NAME & Inside(field_names(name))


@cache
def labelled(name: str) -> Condition:
    """Announced by a keyword of one class, with no other label in between."""
    in_field = After(_IN_FIELD_NAME & keyword(name), 4, LONG_NUMBER)
    return NEAR_KEYWORD & (Under(name) | (announced(name) | in_field) & ~_RELABELLED)


def mentioned(name: str) -> Condition:
    """Later in a list or a sentence that has the keyword, or just before it: "… (BSN)"."""
    interrupts = NEW_PARAGRAPH | _KEYWORD | Keyword("reference")
    follows = Before(Keyword(name) & Before(Is(") .")), 6, NEW_LINE | Is(", ;"))
    return NEAR_KEYWORD & (After(Keyword(name), REACH, interrupts) | follows) & _UNCLAIMED


def fills_column(pattern: Pattern, share: float = 0.85) -> Condition:
    return _OPENS_UNNAMED_CELL & MostOfColumn(Opens(pattern), share)


def written_as(form: Pattern) -> Condition:
    """In a form so distinctive that it needs no keyword."""
    return Opens(form) & _UNCLAIMED & ~_AFTER_PREFIX


def follows_name(checked: Pattern) -> Condition:
    """Directly after a name, a number with both a date and a check digit in it is that person's."""
    return LONG_NUMBER & After(Tagged("PERSON"), 2, ~Is(", (")) & ~InTable() & written_as(checked)


def personal_number(pattern: Pattern, evidence: Condition, general: Condition = ALWAYS) -> Matcher:
    """The pattern's name is the kind. A general keyword is evidence too, where `general` holds."""
    where = NEAR_DIGITS & (evidence | labelled("national_id") & general)
    where &= ~(ILLUSTRATES & ~NAME_IS_NEAR)
    return by_pattern("NATIONAL_ID", pattern.name, pattern, where)
