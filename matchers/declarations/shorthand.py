"""Conditions and forms of matcher that several declarations share."""

from matchers.checks import ANYTHING, Check, Ends
from matchers.conditions import (
    ALWAYS,
    NEVER,
    After,
    Before,
    Begins,
    Closes,
    Condition,
    Headed,
    Inside,
    Is,
    Keyword,
    Longer,
    Opens,
    OpensCell,
    Shaped,
    Spaced,
    Tagged,
    Under,
)
from matchers.engine import Direction, Matcher
from matchers.marks import Marker

SIGN = Shaped("sign")
CAPITALISED = Shaped("capitalised capitals")
HAS_DIGITS = Shaped("digits alphanumeric")
ATTACHED = ~Spaced("blank")
NEW_LINE = Spaced("line")
NEW_PARAGRAPH = Spaced("paragraph")
NEW_CELL = Spaced("cell") & ~NEW_LINE | OpensCell()
HYPHEN_IN_WORD = Is("- '") & ATTACHED & Before(ATTACHED & ~SIGN)
LONG_NUMBER = HAS_DIGITS & Longer(2)


def near(condition: Condition, within: int) -> Condition:
    return After(condition, within) | Before(condition, within)


def announced(classes: str, within: int = 7) -> Condition:
    """Under a header with such a keyword, or the first long number to follow one."""
    return Under(classes) | After(Keyword(classes), within, LONG_NUMBER | Keyword("reference"))


def announced_by(keywords: Marker, within: int = 7) -> Condition:
    """Like `announced`, for keywords that have no class."""
    return Headed(keywords) | After(Inside(keywords), within, LONG_NUMBER | Keyword("reference"))


# What speaks against a number that only happens to pass a checksum.
ANNOUNCED_AS_OTHER = Under("reference company_id bank_account phone currency") | After(
    Keyword("reference company_id bank_account phone currency"), 4, LONG_NUMBER | NEW_LINE
)


def by_pattern(
    label: str,
    kind: str,
    pattern: Marker,
    where: Condition = ALWAYS,
    valid: Check = ANYTHING,
    finer_kinds: tuple[tuple[str, Check], ...] = (),
    most: int = 60,
) -> Matcher:
    """Each whole value of a pattern whose first word meets `where`."""
    return Matcher(
        label=label,
        kind=kind,
        pivot=where & Opens(pattern),
        grow=Inside(pattern),
        direction=Direction.FORWARDS,
        most=most,
        split=Opens(pattern),
        valid=Ends(Closes(pattern)) & valid,
        finer_kinds=finer_kinds,
    )


def by_tagger(
    label: str,
    valid: Check = ANYTHING,
    finer_kinds: tuple[tuple[str, Check], ...] = (),
    veto: Condition = NEVER,
) -> Matcher:
    """Each entity that the tagger is sure of somewhere, as far as it thinks it likely."""
    return Matcher(
        label=label,
        pivot=Tagged(label) & ~SIGN & ~veto,
        grow=Tagged(label, 0.35) & ~veto,
        split=Begins() & Tagged(label) | NEW_CELL | NEW_PARAGRAPH,
        valid=valid,
        finer_kinds=finer_kinds,
    )
