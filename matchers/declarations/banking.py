"""IBANs, domestic account numbers and payment cards."""

import re

from stdnum import iban, luhn
from stdnum.cz import bankaccount as czech_account

from matchers.checks import Contains
from matchers.conditions import (
    After,
    Before,
    Caseless,
    Condition,
    Found,
    InCellWith,
    InRecordWith,
    InTable,
    Is,
    Keyword,
    Longer,
    MostOfColumn,
    Opens,
    OpensCell,
    Under,
)
from matchers.declarations.examples import is_test_card
from matchers.declarations.fields import labelled_as
from matchers.declarations.identifiers.evidence import by_chance, fills_column
from matchers.declarations.shorthand import (
    ANNOUNCED_AS_OTHER,
    HAS_DIGITS,
    LONG_NUMBER,
    NEW_LINE,
    SIGN,
    announced,
    by_pattern,
    near,
)
from matchers.engine import Matcher
from matchers.pattern import Pattern

# Visa, Mastercard, American Express, Diners, JCB, Discover, UnionPay and Maestro.
CARD_SCHEMES = re.compile(
    r"4\d{12}(\d{3}){0,2}|(5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12}"
    r"|(3[05689]|5[06-8]|6\d|81)\d{14,17}"
)
LEAST_ACCOUNT_DIGITS = 6
AMOUNT = re.compile(r"\d+\.\d\d?")


def is_iban(value: str) -> bool:
    """
    >>> is_iban("NL91 ABNA 0417 1643 00"), is_iban("NL92 ABNA 0417 1643 00")
    (True, False)
    """
    return bool(iban.is_valid("".join(value.split()), check_country=False))


def is_card_number(value: str) -> bool:
    """
    >>> is_card_number("4539 1488 0343 6467"), is_card_number("4539 1488 0343 6468")
    (True, False)
    """
    digits = re.sub(r"\D", "", value)
    return bool(CARD_SCHEMES.fullmatch(digits) and luhn.is_valid(digits)) and not is_test_card(
        digits
    )


def is_account_number(value: str) -> bool:
    is_long = sum(map(str.isdigit, value)) >= LEAST_ACCOUNT_DIGITS
    return is_long and len(set(value)) > 3 and not AMOUNT.fullmatch(value)


GAP = r"(?:\s{1,2}|-)"
IBAN = Pattern(
    "iban",
    rf"(?i)\b[a-z]{{2}} ?\d\d(?:{GAP}?[a-z\d]{{4}}){{2,7}}(?:{GAP}?[a-z\d]{{1,3}})?\b",
    is_iban,
    greedy=True,
)
GROUPED_CARD = Pattern(
    "grouped_card",
    rf"\b\d{{4}}{GAP}(?:\d{{4}}{GAP}\d{{4}}{GAP}\d{{4}}(?:[ -]\d{{3}})?|\d{{6}}{GAP}\d{{4,5}})\b"
    rf"|\b(?:62|81)\d{{4}}{GAP}\d{{13}}\b",  # as UnionPay prints its nineteen digits
    lambda value: "\t" not in value and is_card_number(value),
    greedy=True,
)
CARD_DIGITS = Pattern("card_digits", r"\b[2-68]\d{12,18}\b", is_card_number)
SPACED_CARD = Pattern(
    "spaced_card",
    r"\b[2-68]\d{0,7}(?:(?: ?[.,/-] ?| )\d{1,8}){1,18}\b",
    is_card_number,
    greedy=True,
)
EXPIRY = Pattern("expiry", r"(?:^|[^/\d])((?:0[1-9]|1[0-2]) ?/ ?(?:20)?[2-4]\d)(?:[^/\d]|$)")
CZECH_ACCOUNT = Pattern(
    "cz_account",
    r"\b(?:\d{1,6}-)?\d{5,10} ?/ ?\d{4}\b",
    lambda value: czech_account.is_valid(value.replace(" ", "")),
)
BRITISH_ACCOUNT = Pattern("gb_account", r"\b\d\d-\d\d-\d\d(?: | ?[,/] ?)\d{8}\b")
# An account's number after its bank's, with a word or two between them.
SECOND_HALF = Pattern(
    "second_half", r"\b(?:\d\d-\d\d-\d\d|\d{9}),?(?: [A-Za-z/.:#]+){1,2} (\d{8,12})\b"
)
ACCOUNT_DIGITS = Pattern("account_digits", r"\b\d+(?:(?:[ ./-]|, )\d+){0,6}\b", is_account_number)

_IS_MONTH = HAS_DIGITS & ~InCellWith(HAS_DIGITS, 3) & ~InCellWith(Longer(4))  # and no whole date
# In a row, "Visa" or "gift card" is as often the cell before an order's number.
_NAMED_AS_CARD = Under("card") | After(Keyword("card"), 12, Keyword("reference") | NEW_LINE) & (
    ~InTable() | ~OpensCell() | ~MostOfColumn(LONG_NUMBER & Longer(3), 0.85, 3)
)
# "About your account, customer number 77310452"
_AFTER_OTHER_LABEL = After(Keyword("person_code") & ~Keyword("bank_account"), 2, ~SIGN) & ~After(
    Keyword("bank_account"), 2
)


def _card(pattern: Pattern, evidence: Condition) -> Matcher:
    where = evidence & Opens(pattern) & (_NAMED_AS_CARD | ~by_chance(pattern))
    return by_pattern("CARD", "", pattern, where, ~Contains(OpensCell(), 2))


SURE = (by_pattern("IBAN", "", IBAN),)
MATCHERS = (
    _card(GROUPED_CARD, ~ANNOUNCED_AS_OTHER),
    _card(
        CARD_DIGITS,
        Under("card")
        | After(Keyword("card"), 12, Keyword("reference"))
        | ~ANNOUNCED_AS_OTHER & Before(Is("/"), 9) & Before(Opens(EXPIRY), 8)
        | near(Caseless(), 2) & ~ANNOUNCED_AS_OTHER  # the keyword may be one that we cannot read
        | ~ANNOUNCED_AS_OTHER & OpensCell() & InRecordWith(Under("expiry") & _IS_MONTH)
        | fills_column(CARD_DIGITS, odds=25, share=0.7),
    ),
    _card(SPACED_CARD, announced("card")),
    by_pattern(
        "BANK_ACCOUNT",
        "cz_account",
        CZECH_ACCOUNT,
        ~announced("reference", within=3)
        & Opens(CZECH_ACCOUNT)
        & (announced("bank_account") | ~by_chance(CZECH_ACCOUNT)),
    ),
    by_pattern("BANK_ACCOUNT", "", BRITISH_ACCOUNT, ~announced("reference", within=3)),
    by_pattern(
        "BANK_ACCOUNT",
        "",
        ACCOUNT_DIGITS,
        labelled_as("bank_account", within=5) & ~_AFTER_OTHER_LABEL,
    ),
    by_pattern(
        "BANK_ACCOUNT", "", SECOND_HALF, After(Found("BANK_ACCOUNT"), 7, Keyword("reference phone"))
    ),
)
