"""What a record is about: a person, someone at work, a firm or a thing.

The names of its fields and the entities found in them decide together.
"""

from matchers.conditions import (
    Before,
    Found,
    InCellWith,
    InFieldName,
    InRecordWith,
    InTable,
    Is,
    MostOfColumn,
    Shaped,
    Sharing,
    Tagged,
    Under,
)
from matchers.declarations.cells import filled
from matchers.declarations.names import COMMON_GIVEN_NAME, COMMON_SURNAME, LISTED_NAME
from matchers.declarations.parties import FIRM, NAME, NAMELESS_PERSON, PERSONAL_KEY
from matchers.declarations.shorthand import CAPITALISED, HAS_DIGITS, NEW_CELL, NEW_LINE, SIGN, near

_NEXT_IS_NAME = Before(NAME & ~NEW_CELL & ~NEW_LINE, 3, NEW_CELL | NEW_LINE)
_FULL_NAME = NAME & COMMON_GIVEN_NAME & _NEXT_IS_NAME
_NAME_CELL = (
    InCellWith(NAME & (CAPITALISED | _NEXT_IS_NAME))
    & ~InCellWith(~SIGN & ~NAME, 4)
    & ~Under("caption trait place")
)
# The name that a field holds or a group bears, and not one that a remark or a title mentions.
OWN_NAME = NAME & (
    Under("name name_label")
    | _NAME_CELL
    & (MostOfColumn(_NAME_CELL, 0.5, 2) | InCellWith(_FULL_NAME) & MostOfColumn(_NAME_CELL, 0.5, 1))
    | InFieldName() & ~InTable() & Sharing("line", _FULL_NAME)
)
# Firms, ships and horses have names too, and the tagger takes some for people's.
PERSONAL_NAME = OWN_NAME & (
    Under("name")
    | MostOfColumn(InCellWith(_FULL_NAME), 0.5, 1)
    | InCellWith(NAME & ~SIGN, 2) & InCellWith(COMMON_GIVEN_NAME | Shaped("initial"))
    | MostOfColumn(InCellWith(Tagged("PERSON", 0.9) & LISTED_NAME), 0.6, 1)
    & InCellWith(NAME & ~SIGN, 2)
)

_SURELY_A_PERSON = (
    NAME & Under("name")
    | Found("NATIONAL_ID")
    | OWN_NAME & MostOfColumn(InCellWith(_FULL_NAME), 0.6, 1)
    | NAMELESS_PERSON & ~Under("thing")
)
_SIGN_OF_A_THING = Under("trait") | Under("thing") & Under("name_label caption")
IN_THINGS_RECORD = InRecordWith(_SIGN_OF_A_THING) & ~InRecordWith(_SURELY_A_PERSON) | InRecordWith(
    Under("trait") & Under("thing")
) & ~InRecordWith(NAME & Under("name"))

# A translation or a schema has a record's fields, with words where dates and numbers would be.
_OF_FIGURES = filled("birth_date phone pay postcode email")
_FIGURE = _OF_FIGURES & (HAS_DIGITS | Is("@")) | Found("NATIONAL_ID ADDRESS IBAN")
_FAMILIAR_NAME = NAME & (COMMON_GIVEN_NAME | COMMON_SURNAME | MostOfColumn(NAME, 0.5, 2))
IN_RECORD_OF_LABELS = InRecordWith(_OF_FIGURES) & ~InRecordWith(_FIGURE | _FAMILIAR_NAME)

IN_PERSONS_RECORD = ~IN_THINGS_RECORD & (
    InRecordWith(OWN_NAME) & InRecordWith(_FAMILIAR_NAME | _FIGURE | OWN_NAME & LISTED_NAME)
    | InRecordWith(Found("NATIONAL_ID") | NAMELESS_PERSON)
)
# Many like rows, and none of them anybody's.
IN_STATISTICS = (
    MostOfColumn(InTable(), 1, 4)
    & ~InCellWith(~SIGN, 6)
    & ~InRecordWith(OWN_NAME | NAMELESS_PERSON | PERSONAL_KEY)
    & ~near(PERSONAL_NAME & Under("name name_label") & ~Under("thing"), 60)
)

_IS_PRIVATE = InRecordWith(PERSONAL_KEY | Under("pay"))
IN_WORKERS_RECORD = (
    Under("work_role") | InRecordWith(OWN_NAME & Under("work_role"))
) & ~_IS_PRIVATE
_SIGN_OF_A_FIRM = (
    Under("firm_label company_id") & ~Under("private_role")
    | Found("COMPANY_ID")
    | Under("name_label") & InCellWith(FIRM) & ~InCellWith(NAME)
)
IN_FIRMS_RECORD = InRecordWith(_SIGN_OF_A_FIRM) & ~_IS_PRIVATE
IN_LIST_OF_FIRMS = InRecordWith(MostOfColumn(Tagged("ORG", 0.3), 0.6, 5)) & ~InRecordWith(
    MostOfColumn(NAME, 0.4, 1) | PERSONAL_KEY | Found("CODE") | NAMELESS_PERSON
)
