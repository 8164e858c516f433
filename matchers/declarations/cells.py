"""Cells that are what their field's name says, whatever the tagger makes of them.

So a record gives the same entities in any shape, though the words around its values differ.
"""

from dataclasses import replace

from matchers.checks import ANYTHING, Check, Contains, Ends, Starts
from matchers.conditions import (
    Before,
    Condition,
    Found,
    Frequent,
    InCellWith,
    InRecordWith,
    Is,
    Keyword,
    Longer,
    MostOfColumn,
    OpensCell,
    Says,
    Shaped,
    Tagged,
    Under,
)
from matchers.declarations import names
from matchers.declarations.shorthand import ATTACHED, CAPITALISED, HAS_DIGITS, SIGN
from matchers.engine import Direction, Matcher


def filled(classes: str) -> Condition:
    """Under such a name, with a value that is not "none", "no" or the like."""
    return Under(classes) & InCellWith(~SIGN) & ~Says("blank", Under(classes))


def whole_cell(label: str, kind: str, where: Condition, valid: Check = ANYTHING) -> Matcher:
    """Declare each cell whose words meet a condition, without the signs at its ends."""
    return Matcher(
        label=label,
        kind=kind,
        pivot=where & ~SIGN,
        grow=where & ~SIGN,
        direction=Direction.FORWARDS,
        tolerance=2,
        split=OpensCell() | ~where,
        valid=valid,
    )


# A translation or a blank form has "Surname" where the surname would be.
_LABEL = Keyword("name name_label birth address phone organisation") & ~names.COMMON_SURNAME
_NOT_IN_A_NAME = HAS_DIGITS | SIGN & ~Is("- ' . ,") | Keyword("legal_form") & ~OpensCell() | _LABEL
_COMMON = names.COMMON_GIVEN_NAME | names.COMMON_SURNAME
_MAY_BE_A_NAME = ~SIGN & (names.CONCEIVABLY | _COMMON | ~Frequent(3) | names.PARTICLE)
_KNOWN_NAME = (names.LISTED_NAME & _MAY_BE_A_NAME | Tagged("PERSON")) & (
    CAPITALISED | names.COMMON_GIVEN_NAME | ~Frequent(3)
)
_BESIDE_A_NAME = InRecordWith(Under("name name_label") & _KNOWN_NAME & ~_LABEL)
_IN_NAME_FIELD = (
    filled("name")
    & (InCellWith(_MAY_BE_A_NAME) | InCellWith(CAPITALISED) & _BESIDE_A_NAME)
    & (_BESIDE_A_NAME | MostOfColumn(_KNOWN_NAME, 0.5, 2))
)
# "Name" may head anything, so there the value must be a given name and a surname.
_IN_FULL_NAME = (
    Under("name_label")
    & InCellWith(names.COMMON_GIVEN_NAME)
    & InCellWith(CAPITALISED & ~names.TITLE, 2)
    & ~InCellWith(Frequent(3.5) & ~SIGN & ~_COMMON & ~names.TITLE & ~names.PARTICLE & Longer(1))
    & ~Under("thing")
)
NAME = replace(
    whole_cell(
        "PERSON",
        "",
        (_IN_NAME_FIELD | _IN_FULL_NAME)
        & ~InCellWith(_NOT_IN_A_NAME)
        & ~InCellWith(~SIGN, 7)
        & ~InCellWith(Is(","), 2)
        & ~(names.TITLE & InCellWith(~SIGN, 2) & ~_COMMON),
        Contains(~names.PARTICLE & ~SIGN),
    ),
    finer_kinds=names.PERSON.finer_kinds,
)

# A spreadsheet's serial number, seconds since 1970, or digits that run on into a time.
BIRTH_DATE = whole_cell(
    "DATE",
    "date_of_birth",
    filled("birth_date") & InCellWith(HAS_DIGITS & Longer(4)) & ~InCellWith(~SIGN, 3),
)

# Exports may keep the number in a field of its own.
STREET = whole_cell(
    "ADDRESS",
    "",
    filled("street") & ~InCellWith(Found("ADDRESS")) & ~InCellWith(~SIGN, 9),
    Contains(Longer(2) & ~HAS_DIGITS)
    & (
        Contains(HAS_DIGITS)
        | Starts(CAPITALISED)
        & Ends(Before(HAS_DIGITS, 10) | InRecordWith(Under("postcode") & HAS_DIGITS))
    ),
)
POSTCODE = whole_cell(
    "ADDRESS",
    "postcode",
    filled("postcode") & InRecordWith(Found("ADDRESS")) & ~InCellWith(~SIGN, 3),
    Contains(HAS_DIGITS),
)

_IS_ONE_TOKEN = ~InCellWith(~ATTACHED & ~OpensCell())
_UNDER_ROLE = Under("name_label") & Under("private_role party")  # "Employee: E1041"
_RARE_WORD = Shaped("lower") | Shaped("capitals") & ~Under("party")
_LOGIN = _RARE_WORD & ~Frequent(3.5) & ~Keyword("person_code") | Is(". _") & Before(ATTACHED)
IN_KEY_FIELD = filled("key") & InCellWith(HAS_DIGITS | _LOGIN) | _UNDER_ROLE & (
    InCellWith(Shaped("alphanumeric") | _LOGIN & ~InCellWith(Shaped("digits")))
    | MostOfColumn(HAS_DIGITS & Longer(3), 1, 1) & ~Under("party plural")  # "Patients: 1345"
)
KEY = whole_cell("CODE", "", IN_KEY_FIELD & _IS_ONE_TOKEN & ~InRecordWith(Found("PERSON")))
