"""Addresses, other places, and organisations."""

from matchers.checks import Contains, Ends, Starts
from matchers.conditions import (
    After,
    Before,
    Begins,
    Frequent,
    InFieldName,
    InTable,
    Is,
    Keyword,
    Listed,
    Longer,
    MostOfColumn,
    OpensCell,
    Shaped,
    Tagged,
    Under,
)
from matchers.declarations.fields import QUOTE, right_after
from matchers.declarations.local_forms import IN_POSTCODE
from matchers.declarations.shorthand import (
    ATTACHED,
    CAPITALISED,
    HAS_DIGITS,
    NEW_CELL,
    NEW_LINE,
    NEW_PARAGRAPH,
    SIGN,
    by_tagger,
    near,
)
from matchers.engine import Direction, Matcher

STREET = Keyword("street")
TOWN = Listed("places") & CAPITALISED
NUMBERED_STREET = STREET & CAPITALISED & Longer(6) & Before(HAS_DIGITS & ~Longer(4) & ~NEW_LINE)
IN_ADDRESS_COLUMN = InTable() & (
    Under("address home street") & ~Under("phone email postcode")
    | MostOfColumn(Begins() & Tagged("ADDRESS"), 0.5, 3) & ~Under("name_label caption")
)
LIKELY = Tagged("ADDRESS", 0.25) | Tagged("ADDRESS", 0.05) & ~Tagged("PERSON") & (
    TOWN | STREET | IN_POSTCODE
)

# "7 Len Firth, 88 Queensway" is a line of a list, and "7 Len Firth" no street.
_AFTER_ITEM_NUMBER = After(Shaped("digits") & NEW_LINE & ~Longer(3), 2, ~Is(". )"))
_LISTED_GIVEN_NAME = (
    _AFTER_ITEM_NUMBER
    & Listed("given_names", "common")
    & Before(Listed("surnames") & ~STREET & Before(Is(",") & Before(HAS_DIGITS & ~Longer(3))))
)
_LISTED_PERSON = _LISTED_GIVEN_NAME | near(_LISTED_GIVEN_NAME, 1)
# "Bytem" or "Address" announces one, and is no part of it.
ADDRESS_WORD = (
    ~SIGN
    & ~_LISTED_PERSON
    & (
        STREET
        | ~Keyword("address home seat phone pay") & ~Tagged("PERSON") & ~Under("name name_label")
    )
)
_OPENS_AMOUNT = Before(Is(". ,") & ATTACHED & Before(ATTACHED & Shaped("digits")))

# Most words are a village somewhere, so a small place counts only where a town would stand.
TOWN_AFTER_NUMBER = (
    TOWN
    & After(Shaped("digits") | HAS_DIGITS & ~Longer(4), 5)
    & (
        Listed("places", "common")
        | ~Frequent() & (After(Is(",") | HAS_DIGITS & Longer(3)) | NEW_LINE)
    )
)
STREET_AFTER_NAME = (
    Starts(
        After(Tagged("PERSON"), 8)
        & Shaped("capitalised")
        & (After(Is(",")) | NEW_LINE | NEW_CELL | After(HAS_DIGITS))
    )
    & Contains(Tagged("ADDRESS") & Shaped("digits"))
    & ~Contains(~SIGN, 5)
)
SURE_STREET = Contains(Tagged("ADDRESS", 0.9) & Shaped("digits")) & Contains(
    Tagged("ADDRESS", 0.9) & Shaped("capitalised lower") & Longer(3)
)
# A row of results: "12 Ann Moore 159".
BETWEEN_FIGURES = (
    Starts(Shaped("digits")) & Ends(Shaped("digits") & ~Longer(3)) & ~Contains(STREET | IN_POSTCODE)
)

ADDRESS = Matcher(
    label="ADDRESS",
    pivot=ADDRESS_WORD
    & (Tagged("ADDRESS", 0.35) | NUMBERED_STREET & Tagged("ADDRESS", 0.05) | IN_ADDRESS_COLUMN),
    grow=ADDRESS_WORD & (LIKELY | IN_ADDRESS_COLUMN | After(NUMBERED_STREET)),
    tolerance=2,
    least=2,
    most=24,
    split=Begins(0.8) & Tagged("ADDRESS") & ~After(Tagged("ADDRESS"), 2, NEW_LINE)
    | NEW_PARAGRAPH
    | _LISTED_PERSON
    | InFieldName()
    | After(InFieldName())
    | NEW_CELL & ~(Tagged("ADDRESS") & (TOWN | HAS_DIGITS & ~_OPENS_AMOUNT | IN_POSTCODE | STREET))
    | NEW_LINE
    & Listed("given_names", "common")
    & ~Listed("places", "common")
    & Before(Listed("surnames") & ~STREET)
    | NEW_LINE & (InTable() | Before(Is(":")))
    | Tagged("PERSON") & ~STREET
    | ~(LIKELY | Is(", . - /") | IN_ADDRESS_COLUMN | After(NUMBERED_STREET)),
    valid=Contains(HAS_DIGITS)
    & Contains(~HAS_DIGITS & Longer(2))
    & (
        Contains(
            STREET | IN_ADDRESS_COLUMN | IN_POSTCODE & Tagged("ADDRESS", 0.2) | TOWN_AFTER_NUMBER
        )
        | Starts(After(Keyword("address home seat"), 6))
        | Ends(Before(TOWN_AFTER_NUMBER, 3))
        | STREET_AFTER_NAME
        | SURE_STREET
    )
    & ~BETWEEN_FIGURES,
)

# Data that is quoted in a text may have the street in one field, and the number in the next.
_OPENS_FIELD = right_after(Keyword("street")) & After(QUOTE | Is(">"))
STREET_FIELD = Matcher(
    label="ADDRESS",
    pivot=_OPENS_FIELD & CAPITALISED & ~Tagged("PERSON", 0.9),
    grow=~SIGN,
    direction=Direction.FORWARDS,
    tolerance=1,
    most=8,
    split=NEW_CELL | NEW_LINE | SIGN & ~Is(". - /"),
    valid=Contains(HAS_DIGITS) | Ends(Before(HAS_DIGITS, 10)),
)

LEGAL_FORM = Keyword("legal_form")
FIRM_WORD = Tagged("ORG", 0.35) | LEGAL_FORM
ORGANISATION = Matcher(
    label="ORG",
    pivot=Tagged("ORG") & ~SIGN,
    grow=FIRM_WORD & (~SIGN | Is(".") & ATTACHED & After(LEGAL_FORM & ~Longer(1))),
    tolerance=1,
    split=Begins() & Tagged("ORG") & ~LEGAL_FORM | NEW_CELL | NEW_PARAGRAPH | ~(FIRM_WORD | SIGN),
    valid=Contains(Longer(1) & ~LEGAL_FORM),
    finer_kinds=(("care_unit", Contains(Keyword("care_unit"))),),
)

# Firms are often named after people, and then only their column tells.
IN_FIRM_COLUMN = Under("firm_label") & MostOfColumn(
    Tagged("ORG", 0.3) | Before(LEGAL_FORM, 4, NEW_CELL), 0.25, 2
)
FIRM_CELL = Matcher(
    label="ORG",
    pivot=IN_FIRM_COLUMN & OpensCell() & ~SIGN & ~Shaped("digits"),
    grow=~SIGN,
    direction=Direction.FORWARDS,
    tolerance=2,
    split=NEW_CELL | NEW_LINE,
)

LOCATION = by_tagger("LOCATION", Contains(Longer(1) & ~HAS_DIGITS))
