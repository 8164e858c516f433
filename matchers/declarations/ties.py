"""What ties each label to a person or an organisation where rules are enough. The first decides."""

from functools import cache

from dbs.lexicons import keyword_classes
from matchers.checks import ANYTHING, Contains, Starts
from matchers.conditions import (
    After,
    Before,
    Condition,
    Found,
    Inside,
    InTable,
    Is,
    Keyword,
    Listed,
    MostOfColumn,
    Recurs,
    Sharing,
    Tagged,
    Under,
)
from matchers.declarations.names import COMMON_GIVEN_NAME, COMMON_SURNAME
from matchers.declarations.parties import FIRM, IDENTIFIABLE, NAME, PAGE, PERSONAL_KEY
from matchers.declarations.places import POSTCODE, STREET
from matchers.declarations.shorthand import NEW_CELL, NEW_LINE
from matchers.entities import Tie, Whose

PRIVATE = (Tie(Whose.PRIVATE, "", ANYTHING),)
A_FIRMS = (Tie(Whose.ORGANISATION, "it follows a firm", Starts(After(FIRM, PAGE))),)
CALLED_PRIVATE = Tie(
    Whose.PRIVATE,
    "the text calls it private",
    Starts(
        (Under("home") | After(Keyword("home"), 3, Found("ADDRESS PHONE EMAIL"))) & IDENTIFIABLE
    ),
)
BESIDE_NAME = Tie(Whose.WORK, "it stands beside a name", Starts(After(NAME, 25) | Before(NAME, 8)))
NAME_IN_MAILBOX = COMMON_GIVEN_NAME | COMMON_SURNAME

TIES: dict[str, tuple[Tie, ...]] = {
    "PERSON": (Tie(Whose.WORK, "", ANYTHING),),
    "NATIONAL_ID": PRIVATE,
    "CARD": PRIVATE,
    "SECRET": PRIVATE,
    "COMPANY_ID": (Tie(Whose.ORGANISATION, "", ANYTHING),),
    "ADDRESS": A_FIRMS,
    "IBAN": A_FIRMS,
    "BANK_ACCOUNT": A_FIRMS,
    "PHONE": (CALLED_PRIVATE, BESIDE_NAME, *A_FIRMS),
    "EMAIL": (
        Tie(Whose.ORGANISATION, "it is a shared mailbox", Starts(Keyword("shared_mailbox"))),
        CALLED_PRIVATE,
        BESIDE_NAME,
        Tie(
            Whose.WORK,
            "it is a person's mailbox",
            Contains(NAME_IN_MAILBOX & Before(Is("@"), 6) | Is(".") & Before(Is("@"), 2)),
        ),
    ),
    "CODE": (BESIDE_NAME,),
}

# In a table, a column is one kind of thing. Weighing each row alone would always find a few wrong.
IN_PERSONS_ROW = InTable() & Sharing("line", NAME | Found("NATIONAL_ID"))
_HAS_FIRM_COLUMN = Sharing("line", Under("firm_label company_id")) & ~Sharing("line", PERSONAL_KEY)
_IN_LIST_OF_FIRMS = Tie(
    Whose.ORGANISATION,
    "it is in a list of firms",
    Starts(
        InTable()
        & Sharing("line", MostOfColumn(Tagged("ORG", 0.3), 0.6, 5))
        & ~Sharing("line", MostOfColumn(NAME, 0.4, 1) | PERSONAL_KEY | Found("CODE"))
    ),
)
# A header alone makes an address of "Desk 4, second floor".
_POSTAL = Tagged("ADDRESS", 0.6) | STREET | Inside(POSTCODE) | Listed("places", "common")
_IN_NO_STREET = Tie(
    Whose.WORK,
    "it names no street or town",
    Starts(
        InTable()
        & Found("ADDRESS")
        & ~MostOfColumn(_POSTAL | Before(_POSTAL, 5, NEW_CELL | NEW_LINE), 0.3, 1)
    ),
)


@cache
def table_ties(topic: str) -> tuple[Tie, ...]:
    """The ties that overrule the weighing of cues."""
    labels = {"address": "ADDRESS", "account": "IBAN BANK_ACCOUNT"}.get(topic)
    if not labels:
        headed = (_in_persons_row(Under(topic)),) if topic in keyword_classes() else ()
        return (_IN_LIST_OF_FIRMS, *headed)
    varied = MostOfColumn(Found(labels), 0.5, 8)
    each_their_own = varied & ~Sharing("line", MostOfColumn(FIRM, 0.5, 1))
    return (
        _in_persons_row(Under("home")),
        Tie(
            Whose.ORGANISATION,
            "it is in a firm's row",
            Starts(InTable() & (Under("seat") | _HAS_FIRM_COLUMN)),
        ),
        _IN_NO_STREET,
        _in_persons_row(each_their_own),
        Tie(
            Whose.ORGANISATION,
            "many rows share it",
            Starts(InTable() & MostOfColumn(Recurs(5), 0.5, 1) & ~varied),
        ),
    )


def _in_persons_row(column: Condition) -> Tie:
    return Tie(Whose.PRIVATE, "it is in a person's row", Starts(IN_PERSONS_ROW & column))
