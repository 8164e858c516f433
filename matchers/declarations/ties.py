"""What ties each label to a person or an organisation where rules are enough. The first decides."""

from matchers.checks import ANYTHING, Contains, Starts
from matchers.conditions import (
    After,
    Before,
    Found,
    Frequent,
    InCellWith,
    InRecordWith,
    InTable,
    Is,
    Keyword,
    MostOfColumn,
    Shaped,
    Sharing,
    Under,
)
from matchers.declarations.contact import AT_CONSUMER_PROVIDER
from matchers.declarations.matters import KINDS
from matchers.declarations.names import COMMON_GIVEN_NAME, COMMON_SURNAME
from matchers.declarations.parties import (
    FIRM,
    IDENTIFIABLE,
    KEY_AFTER_ROLE,
    NAME,
    NAMELESS_PERSON,
    PAGE,
    PERSONAL_KEY,
)
from matchers.declarations.records import IN_FIRMS_RECORD, IN_THINGS_RECORD, IN_WORKERS_RECORD
from matchers.declarations.shorthand import CAPITALISED, NEW_LINE, NEW_PARAGRAPH, SIGN, near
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
BESIDE_NAME = Tie(
    Whose.WORK,
    "it stands beside a name",
    Starts(After(NAME, 25) | Before(NAME, 8) | InRecordWith(NAME)),
)

_CONSUMER_MAIL = Found("EMAIL") & AT_CONSUMER_PROVIDER
_AT = _CONSUMER_MAIL & Is("@")
_LIST_GOES_ON = After(_AT, 40, Shaped("lower") & Frequent(5) & ~Found("EMAIL PERSON"))
_THIRD_IN_LIST = _AT & _LIST_GOES_ON & After(_AT & _LIST_GOES_ON, 40)
# Mail headers and lists of contributors give people in their working role.
_OPENS_LINE = NEW_LINE | After(NEW_LINE & SIGN, 3, ~SIGN)
_MAIL_HEADER = Keyword("mail_header") & Before(Is(":"))
_AT_WORK = (
    After(Is("<"), 8, Is(">"))
    | After(_MAIL_HEADER, PAGE, NEW_PARAGRAPH | Is(":") & ~After(_MAIL_HEADER)) & ~InTable()
    | After(Keyword("contributors") & (_OPENS_LINE | CAPITALISED), 3 * PAGE) & ~InTable()
)
IN_LIST_OF_PEOPLE = Tie(
    Whose.PRIVATE,
    "it is a private mailbox in a list of people",
    Starts(
        _CONSUMER_MAIL
        & ~_AT_WORK
        & (
            InTable()
            & ~IN_WORKERS_RECORD
            & ~IN_FIRMS_RECORD
            & ~InCellWith(~Found("EMAIL") & ~SIGN)
            & (
                MostOfColumn(Found("EMAIL"), 0.5, 2)
                | Under("private_role")
                | InRecordWith(PERSONAL_KEY | Under("name"))
            )
            | ~InTable() & near(_THIRD_IN_LIST, 80)
        )
    ),
)

_CV_SECTION = Keyword("cv_section") & _OPENS_LINE
_UNDER_CV_TITLE = After(Keyword("cv") & ~Sharing("line", Shaped("lower") & ~Keyword("cv")), 60)
_ABOVE_CV_SECTIONS = Before(_CV_SECTION & Before(_CV_SECTION, 2 * PAGE), PAGE)
IN_CV = Tie(
    Whose.PRIVATE,
    "it is in a CV",
    Starts(
        near(NAME, 40)
        & (_UNDER_CV_TITLE | _ABOVE_CV_SECTIONS)
        & (
            _CONSUMER_MAIL
            | Found("PHONE ADDRESS")
            & (near(_CONSUMER_MAIL, 25) | _UNDER_CV_TITLE & _ABOVE_CV_SECTIONS & ~After(FIRM, 15))
        )
    ),
)
A_THINGS_NAME = Tie(
    Whose.NOBODY, "it names a thing", Starts(IN_THINGS_RECORD & Under("name_label trait"))
)
_WITH_PRIVATE_FIELD = InRecordWith(Under(" ".join([*KINDS, "birth street"])))
STANDS_FOR_SOMEONE = Tie(
    Whose.WORK,
    "it stands for a person",
    Starts(NAMELESS_PERSON & (KEY_AFTER_ROLE | Under("private_role") | _WITH_PRIVATE_FIELD)),
)
NAME_IN_MAILBOX = COMMON_GIVEN_NAME | COMMON_SURNAME

TIES: dict[str, tuple[Tie, ...]] = {
    "PERSON": (A_THINGS_NAME, Tie(Whose.WORK, "", ANYTHING)),
    "NATIONAL_ID": PRIVATE,
    "CARD": PRIVATE,
    "SECRET": PRIVATE,
    "COMPANY_ID": (Tie(Whose.ORGANISATION, "", ANYTHING),),
    "ADDRESS": (IN_CV, *A_FIRMS),
    "IBAN": A_FIRMS,
    "BANK_ACCOUNT": A_FIRMS,
    "PHONE": (CALLED_PRIVATE, IN_CV, BESIDE_NAME, *A_FIRMS),
    "EMAIL": (
        Tie(Whose.ORGANISATION, "it is a shared mailbox", Starts(Keyword("shared_mailbox"))),
        CALLED_PRIVATE,
        IN_CV,
        IN_LIST_OF_PEOPLE,
        BESIDE_NAME,
        Tie(
            Whose.WORK,
            "it is a person's mailbox",
            Contains(NAME_IN_MAILBOX & Before(Is("@"), 6) | Is(".") & Before(Is("@"), 2)),
        ),
    ),
    "CODE": (STANDS_FOR_SOMEONE, BESIDE_NAME),
}
