"""Cards and personal numbers as they are dictated in calls and spelt out in chats."""

from collections.abc import Callable

from matchers.checks import Contains
from matchers.conditions import (
    NEVER,
    After,
    Before,
    Condition,
    Inside,
    InTable,
    Is,
    Keyword,
    Longer,
    OpensCell,
    Shaped,
)
from matchers.declarations.banking import is_card_number
from matchers.declarations.identifiers import (
    belgium,
    britain,
    czechia,
    netherlands,
    others,
    sweden,
    united_states,
)
from matchers.declarations.identifiers.evidence import only_where
from matchers.declarations.shorthand import by_pattern, near
from matchers.dictation import DIGIT_WORDS, LONGEST_INTERRUPTION, Dictated, Interrupted
from matchers.engine import Matcher
from matchers.pattern import Pattern

REACH = 150  # words from the question to the last group of its answer
CLAIM = 30  # words within which a keyword says what a number is

_SPOKEN = Is(" ".join(sorted(DIGIT_WORDS)))
_DIGIT = _SPOKEN | Shaped("digits") & ~Longer(1)
_THREE_IN_A_ROW = _DIGIT & Before(_DIGIT & Before(_DIGIT, 2), 2)
_RUN = _THREE_IN_A_ROW & (_SPOKEN | Before(_THREE_IN_A_ROW, 2))  # and not a version, 1.2.3
_IN_DICTATION = _RUN | near(_RUN, LONGEST_INTERRUPTION)
_OTHER = Keyword("reference phone bank_account company_id person_code")


def _dictated(
    label: str,
    kind: str,
    is_valid: Callable[[str], object],
    keyword: Condition,
    suffices: Condition = NEVER,
) -> Matcher:
    """Asked for by a keyword, and not since by that of another number."""
    is_claimed = After(_OTHER & ~keyword, CLAIM) & ~After(keyword, CLAIM)
    where = (After(keyword, REACH) | suffices) & ~is_claimed
    marker = Dictated(f"dictated_{kind or label.lower()}", is_valid)
    in_one_cell = ~Contains(OpensCell(), 2)
    return only_where(_IN_DICTATION, by_pattern(label, kind, marker, where, in_one_cell, most=120))


def _personal(pattern: Pattern, keywords: str) -> Matcher:
    return _dictated("NATIONAL_ID", pattern.name, pattern.accepts, Keyword(keywords))


_CARD_NUMBER = Keyword("card") & (Longer(8) | Before(Keyword("card qualifier")))
MATCHERS = (
    by_pattern(
        "CARD",
        "",
        Interrupted("interrupted_card", is_card_number),
        After(_CARD_NUMBER, REACH, _OTHER) & ~InTable(),
    ),
    _dictated("CARD", "", is_card_number, Keyword("card"), suffices=_SPOKEN),
    _personal(belgium.ANY_FORM, "national_id"),
    _personal(sweden.ANY_FORM, "se_personnummer"),
    _personal(czechia.ANY_FORM, "cz_birth_number"),
    _personal(britain.NINO, "gb_nino"),
    _personal(britain.NHS, "gb_nhs"),
    _personal(netherlands.ANY_FORM, "nl_bsn"),
    _personal(united_states.ANY_FORM, "us_ssn"),
    _dictated(
        "NATIONAL_ID", "", others.fits_any_scheme, Keyword("national_id") | Inside(others.LABELS)
    ),
)
