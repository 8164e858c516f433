"""Who stands around an entity: firms, people at work, and people as private parties."""

import sys

from matchers.conditions import (
    After,
    Before,
    Found,
    InCellWith,
    InRecordWith,
    InTable,
    Is,
    Keyword,
    MostOfColumn,
    OpensCell,
    Sharing,
    Tagged,
    Under,
)
from matchers.declarations.cells import IN_KEY_FIELD
from matchers.declarations.chats import NAMELESS_SENDER
from matchers.declarations.contact import AT_CONSUMER_PROVIDER
from matchers.declarations.dates import OF_BIRTH
from matchers.declarations.names import LISTED_NAME
from matchers.declarations.shorthand import CAPITALISED, NEW_LINE, NEW_PARAGRAPH, SIGN, near

PAGE = 200  # words


NAME = Found("PERSON") | NAMELESS_SENDER
FIRM = Found("ORG COMPANY_ID") | Keyword("legal_form") & CAPITALISED & After(~SIGN) & ~NEW_LINE
_COPYRIGHT = Is("©") | Is("c") & After(Is("(")) & Before(Is(")")) & Before(Found("DATE"), 6)
WORK_ROLE = Keyword("work_role attention") | Found("JOB_TITLE") | _COPYRIGHT
PERSONAL_KEY = (
    Found("NATIONAL_ID")
    | Found("DATE") & OF_BIRTH
    | Found("CODE") & After(Keyword("patient_number employee_number"), 4)
)
BETWEEN = ~(NAME | SIGN | Keyword("title honorific name name_label")) | NEW_PARAGRAPH

PRIVATE_PARTY = NAME & (
    After(Keyword("private_role"), 8, BETWEEN & ~NEW_PARAGRAPH)
    | Under("private_role")
    | Before(PERSONAL_KEY, 12, NEW_PARAGRAPH)
)
WORKER = (
    NAME
    & ~PRIVATE_PARTY
    & (After(WORK_ROLE | FIRM, 8, BETWEEN) | Before(WORK_ROLE | FIRM, 8, BETWEEN))
)
# A staff number, a login or a private mailbox stands for a person where no name does.
KEY_AFTER_ROLE = Found("CODE") & After(
    Keyword("private_role patient_number employee_number"),
    5,
    ~(SIGN | Found("CODE") | Keyword("qualifier")),
)
_KEY = (
    KEY_AFTER_ROLE
    | Found("CODE EMAIL") & IN_KEY_FIELD
    | Found("EMAIL")
    & (AT_CONSUMER_PROVIDER | Under("email") & ~InCellWith(Keyword("shared_mailbox") & OpensCell()))
)
NAMELESS_PERSON = _KEY & ~InRecordWith(NAME) & (InTable() | ~Sharing("line", NAME) & ~near(NAME, 8))
IN_NAME_FIELD = NAME & (After(Keyword("name name_label"), 3) | Under("name name_label"))

# What `matchers.roles` marks as found: the words that stand for someone who was introduced under a
# role, and the place from which the text has a patient.
LINKED_ROLE, LINKED_PRONOUN, PATIENT_KNOWN = "LINKED_ROLE", "LINKED_PRONOUN", "PATIENT_KNOWN"
# "If the employee falls ill" tells nothing of her.
TOLD_OF_BY_ROLE = Found(LINKED_ROLE) & ~Sharing("sentence", Keyword("provision"))
IN_PATIENTS_FILE = After(Found(PATIENT_KNOWN), sys.maxsize) | Before(Found(PATIENT_KNOWN), PAGE)

INDIVIDUAL = NAME & ~WORKER | TOLD_OF_BY_ROLE | NAMELESS_PERSON & KEY_AFTER_ROLE
# One doubtful word must not make a ledger or a price list someone's private matter.
_BESIDE_A_NAME = After(NAME, 2, NEW_LINE) & ~NEW_LINE | Before(NAME & ~NEW_LINE, 2, NEW_LINE)
_BORNE_OUT = LISTED_NAME | _BESIDE_A_NAME | After(Keyword("title honorific name name_label"), 3)
CLEAR_NAME = NAME & (
    Tagged("PERSON", 0.8) & _BORNE_OUT & (~Under("caption") | _BESIDE_A_NAME & LISTED_NAME)
    | LISTED_NAME & near(NAME, 1)
    | Under("name name_label")
    | NAMELESS_SENDER
    | InTable() & MostOfColumn(NAME, 0.6, 3)
)
IDENTIFIABLE = (
    near(
        CLEAR_NAME
        | Found(f"NATIONAL_ID {LINKED_ROLE} {LINKED_PRONOUN}")
        | Found("CODE") & PERSONAL_KEY
        | Found("ADDRESS EMAIL") & Sharing("line", PERSONAL_KEY)
        | NAMELESS_PERSON & KEY_AFTER_ROLE,
        3 * PAGE,
    )
    | InRecordWith(CLEAR_NAME | NAMELESS_PERSON)
    | IN_PATIENTS_FILE
)
