"""Whose the addresses, accounts, birth dates and matters in a record are.

These rules overrule the weighing of cues, which would find a few of many rows wrong, and would
weigh one record differently in each shape. Where none holds, the weighing stands.
"""

from functools import cache

from matchers.checks import Starts
from matchers.conditions import (
    After,
    Before,
    Condition,
    Found,
    InCellWith,
    InRecordWith,
    InTable,
    Is,
    Keyword,
    Listed,
    Longer,
    MostOfColumn,
    Recurs,
    Shaped,
    Sharing,
    Tagged,
    Under,
)
from matchers.declarations import records
from matchers.declarations.contact import AT_CONSUMER_PROVIDER
from matchers.declarations.dates import IN_COLUMN_OF_BIRTHS
from matchers.declarations.local_forms import IN_POSTCODE
from matchers.declarations.matters import IN_OUTCOME, KINDS, in_field_of
from matchers.declarations.parties import FIRM, KEY_AFTER_ROLE, NAME, NAMELESS_PERSON
from matchers.declarations.places import STREET
from matchers.declarations.shorthand import ATTACHED, NEW_LINE, SIGN, near
from matchers.entities import Tie, Whose


def _tie(whose: Whose, cue: str, where: Condition) -> Tie:
    return Tie(whose, cue, Starts(where))


def _in_persons_record(field: Condition) -> Tie:
    return _tie(Whose.PRIVATE, "it is in a person's row", field & records.IN_PERSONS_RECORD)


_OF_A_THING = _tie(
    Whose.NOBODY,
    "it is in the record of a thing",
    records.IN_THINGS_RECORD | records.IN_RECORD_OF_LABELS,
)
_OF_FIRMS = _tie(Whose.ORGANISATION, "it is in a list of firms", records.IN_LIST_OF_FIRMS)
_SAID_OF_A_KEY = _tie(
    Whose.PRIVATE,
    "it is said of someone by their number",
    After(NAMELESS_PERSON & KEY_AFTER_ROLE, 15, NEW_LINE)
    & ~InTable()
    & ~Sharing("sentence", Keyword("general")),
)
_SAID_BY_SENDER = _tie(
    Whose.PRIVATE,
    "it is said in the first person",
    Under("message")
    & (
        Tagged("HEALTH", 0.1)
        | Tagged("MATTER", 0.25)
        | Found("ADDRESS") & After(Keyword("home"), 6)
    )
    & Sharing("sentence", Keyword("speaker") & Under("message"))
    & InRecordWith(Under("sender")),
)
_AMOUNT = Shaped("digits") & Longer(2) & Before(Is(". ,") & ATTACHED & Before(ATTACHED))
_PAID_TO_A_PERSON = _tie(
    Whose.PRIVATE,
    "it is booked to a named person",
    InCellWith(NAME, 2) & ~InCellWith(~SIGN, 8) & ~InCellWith(FIRM) & near(_AMOUNT, 25),
)
_NAMES_NO_PERSON = InRecordWith(Under("name_label")) & ~InRecordWith(NAME | NAMELESS_PERSON)
# A header alone makes an address of "Desk 4, second floor".
_POSTAL = Tagged("ADDRESS", 0.6) | STREET | IN_POSTCODE | Listed("places", "common")
_IN_NO_STREET = _tie(
    Whose.WORK,
    "it names no street or town",
    InTable()
    & Found("ADDRESS")
    & ~Under("street postcode message")
    & ~MostOfColumn(InCellWith(_POSTAL), 0.3, 1),
)
_HAS_WORK_MAIL = InRecordWith(Found("EMAIL") & ~AT_CONSUMER_PROVIDER)


@cache
def record_ties(topic: str) -> tuple[Tie, ...]:
    """Give the ties of a topic, of which the first that holds decides."""
    if topic == "address":
        return _address_or_account_ties("ADDRESS", Under("address street postcode"))
    if topic == "account":
        return _address_or_account_ties("IBAN BANK_ACCOUNT", Under("bank_account"))
    if topic == "birth":
        return _detail_ties(Under("birth") | IN_COLUMN_OF_BIRTHS)
    if topic in KINDS:
        is_all_matter = ~InCellWith(~SIGN & ~Found("HEALTH MATTER"), 2)
        outcome = IN_OUTCOME & InCellWith(Keyword(topic)) & is_all_matter
        figures = _tie(Whose.NOBODY, "it is in nobody's row", Under(topic) & records.IN_STATISTICS)
        of_something = _tie(Whose.NOBODY, "it is said of no person", IN_OUTCOME & _NAMES_NO_PERSON)
        paid = (_PAID_TO_A_PERSON,) if topic == "pay" else ()
        return *_detail_ties(in_field_of(topic) | outcome), *paid, figures, of_something
    return _OF_A_THING, _OF_FIRMS, _SAID_BY_SENDER


def _detail_ties(field: Condition) -> tuple[Tie, ...]:
    return _OF_A_THING, _OF_FIRMS, _in_persons_record(field), _SAID_OF_A_KEY, _SAID_BY_SENDER


def _address_or_account_ties(labels: str, named: Condition) -> tuple[Tie, ...]:
    varied = MostOfColumn(Found(labels), 0.5, 8)
    beside_names = (
        Under("unnamed")
        & MostOfColumn(Found(labels), 0.7, 2)
        & InRecordWith(MostOfColumn(NAME, 0.7, 2))
    )
    of_a_firm = Under("seat") | Under("firm") & ~InRecordWith(records.OWN_NAME & Under("firm"))
    # A family shares a home, but seldom an employer.
    shared = Recurs(5) | Recurs(3) & _HAS_WORK_MAIL
    shared_street = MostOfColumn(shared & Found(labels), 0.5, 1) & ~varied & ~Under("postcode")
    identified = records.PERSONAL_NAME & Under("name name_label") | NAMELESS_PERSON & Found("CODE")
    return (
        _in_persons_record(Under("home")),
        _SAID_BY_SENDER,
        _OF_A_THING,
        _tie(Whose.ORGANISATION, "it is in a firm's row", of_a_firm | records.IN_FIRMS_RECORD),
        _IN_NO_STREET,
        _tie(Whose.WORK, "it is someone's at work", records.IN_WORKERS_RECORD & ~varied),
        _tie(
            Whose.ORGANISATION,
            "many rows share it",
            shared_street | Under("postcode") & InRecordWith(shared_street),
        ),
        _in_persons_record(
            (varied | beside_names) & ~InRecordWith(MostOfColumn(FIRM, 0.5, 1))
            | named & InRecordWith(identified)
        ),
    )
