"""What makes a valid number somebody's: a keyword, its column, or the way it is written."""

from dataclasses import replace
from functools import cache

from matchers.conditions import (
    ALWAYS,
    NEVER,
    After,
    Before,
    Condition,
    Inside,
    InTable,
    InValidSeries,
    Is,
    Keyword,
    Longer,
    MostOfColumn,
    Opens,
    OpensCell,
    Shaped,
    Tagged,
    Under,
    ValidByChance,
)
from matchers.conditions.series import IN_SERIES
from matchers.declarations.examples import ILLUSTRATES
from matchers.declarations.fields import field_names
from matchers.declarations.shorthand import (
    ANNOUNCED_AS_OTHER,
    ATTACHED,
    HAS_DIGITS,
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
_LONG = HAS_DIGITS & (
    Longer(5) | Before(HAS_DIGITS & Before(HAS_DIGITS, 2), 2) | Longer(2) & Before(LONG_NUMBER, 2)
)
NEAR_LONG_NUMBER = _LONG | Before(_LONG, 3)
_IN_FIELD_NAME = Inside(field_names(IDENTIFYING, "identifier"))
_KEYWORD = Keyword(IDENTIFYING) | _IN_FIELD_NAME
NEAR_KEYWORD = NEAR_DIGITS & (Under(IDENTIFYING) | After(_KEYWORD, REACH) | Before(_KEYWORD, 6))

_OTHER_KEYWORD = Keyword("phone bank_account person_code") & ~_KEYWORD
_RELABELLED = After(_OTHER_KEYWORD, 4, LONG_NUMBER | _KEYWORD)
UNCLAIMED = ~ANNOUNCED_AS_OTHER & ~_RELABELLED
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
    return NEAR_KEYWORD & (After(Keyword(name), REACH, interrupts) | follows) & UNCLAIMED


def fills_column(pattern: Pattern, odds: int, share: float = 0.85) -> Condition:
    """In a column or list of valid numbers that nothing announces as something else."""
    return IN_SERIES & ~ANNOUNCED_AS_OTHER & InValidSeries(pattern, odds, share)


def by_chance(pattern: Pattern, unlike: Condition = NEVER) -> Condition:
    """Valid among numbers of its layout that are not, such as one lucky order number."""
    return ValidByChance(pattern, announced("phone bank_account company_id") | unlike)


def written_as(form: Pattern) -> Condition:
    """In a form so distinctive that it needs no keyword."""
    return Opens(form) & UNCLAIMED & ~_AFTER_PREFIX


def alone_among_codes(form: Pattern) -> Condition:
    """Opens a cell in a column of codes, most of which have some other form."""
    is_code = HAS_DIGITS | Shaped("capitals initial") & Before(HAS_DIGITS & ATTACHED, 2)
    return OpensCell() & MostOfColumn(is_code, 0.85, 1) & ~MostOfColumn(Opens(form), 0.3, 1)


def follows_name(checked: Pattern) -> Condition:
    """Directly after a name, a number with both a date and a check digit in it is that person's."""
    return LONG_NUMBER & After(Tagged("PERSON"), 2, ~Is(", (")) & ~InTable() & written_as(checked)


def only_where(shared: Condition, matcher: Matcher) -> Matcher:
    """Put first a condition that many matchers share, so that each costs one step without it."""
    return replace(matcher, pivot=shared & matcher.pivot)


def personal_number(
    pattern: Pattern, evidence: Condition, general: Condition = ALWAYS, unlike: Condition = NEVER
) -> Matcher:
    """The pattern's name is the kind. A general keyword is evidence too, where `general` holds.

    `unlike` opens other numbers of the same layout, which do not speak against this one.
    """
    where = NEAR_DIGITS & (evidence | labelled("national_id") & general) & Opens(pattern)
    where &= ~(ILLUSTRATES & ~NAME_IS_NEAR)
    where &= labelled(PERSONAL) | NEAR_KEYWORD & ~InTable() | ~by_chance(pattern, unlike)
    return by_pattern("NATIONAL_ID", pattern.name, pattern, where)
