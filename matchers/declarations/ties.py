"""What ties each label to a person or to an organisation. The first tie that holds decides."""

from matchers.checks import ANYTHING, Contains, Ends, Starts
from matchers.conditions import (
    After,
    Before,
    Condition,
    Found,
    InTable,
    Is,
    Keyword,
    Listed,
    Sharing,
    Under,
)
from matchers.declarations.dates import OF_BIRTH
from matchers.declarations.shorthand import NEW_PARAGRAPH, SIGN
from matchers.entities import Whose
from matchers.ownership import Tie

NOBODY, ORGANISATION, WORK, PRIVATE = Whose
PAGE = 300  # words


def near(condition: Condition, within: int) -> Condition:
    return After(condition, within) | Before(condition, within)


def tie(whose: Whose, cue: str, first_word: Condition) -> Tie:
    return Tie(whose, cue, Starts(first_word))


NAME = Found("PERSON")
FIRM = Found("ORG COMPANY_ID")
SOMEONE_IS_NAMED = near(NAME | Found("NATIONAL_ID"), PAGE)
PRIVATE_ROLE = Keyword("private_role") | Under("private_role")
WORK_ROLE = Keyword("work_role attention") | Found("JOB_TITLE")
PRIVATE_KEY = (
    Found("NATIONAL_ID")
    | OF_BIRTH & Found("DATE")
    | Found("CODE") & After(Keyword("patient_number employee_number"), 4)
)
NOT_OF_NAME = ~(NAME | SIGN | Keyword("title honorific name name_label"))
CAST_AS_PRIVATE = (
    After(PRIVATE_ROLE, 8, NOT_OF_NAME)
    | Under("private_role")
    | Before(PRIVATE_KEY, 12, NEW_PARAGRAPH)
)
AT_WORK = (
    After(WORK_ROLE | FIRM, 8, NOT_OF_NAME | NEW_PARAGRAPH)
    | Before(WORK_ROLE | FIRM, 8, NOT_OF_NAME | NEW_PARAGRAPH)
) & ~CAST_AS_PRIVATE
WORKER = NAME & AT_WORK
INDIVIDUAL = NAME & ~AT_WORK
SUBJECT = NAME & CAST_AS_PRIVATE | PRIVATE_KEY

IN_A_PERSONS_ROW = tie(
    PRIVATE, "in a person's row", InTable() & Sharing("line", NAME | PRIVATE_KEY)
)
IN_A_FIRMS_ROW = tie(
    ORGANISATION,
    "in a firm's row",
    InTable() & Sharing("line", FIRM) & ~Sharing("line", PRIVATE_KEY),
)
CALLED_PRIVATE = tie(
    PRIVATE,
    "the text calls it private",
    (Under("home") | After(Keyword("home"), 6, Found("ADDRESS PHONE EMAIL"))) & SOMEONE_IS_NAMED,
)
PARTY = NAME | FIRM

ADDRESS = (
    CALLED_PRIVATE,
    tie(
        ORGANISATION, "called a firm's", Under("seat") | After(Keyword("seat"), 6, Found("ADDRESS"))
    ),
    IN_A_FIRMS_ROW,
    IN_A_PERSONS_ROW,
    Tie(ORGANISATION, "beside a company number", Ends(Before(Found("COMPANY_ID"), 8, NAME))),
    tie(PRIVATE, "it follows a private person", After(SUBJECT, 20, FIRM | Found("ADDRESS"))),
    tie(ORGANISATION, "it follows a firm", After(FIRM | WORKER, 14, INDIVIDUAL | Found("ADDRESS"))),
    tie(
        PRIVATE,
        "it stands under a person's name",
        After(
            INDIVIDUAL,
            12,
            ~(SIGN | NAME | Found("DATE PHONE EMAIL CODE TITLE") | Keyword("address phone")),
        ),
    ),
    tie(
        PRIVATE,
        "given as a person's address",
        After(Keyword("address"), 5)
        & (After(INDIVIDUAL, 40, FIRM) | Sharing("sentence", Keyword("speaker"))),
    ),
)
ACCOUNT = (
    IN_A_FIRMS_ROW,
    IN_A_PERSONS_ROW,
    tie(
        PRIVATE,
        "called someone's own",
        After(Keyword("speaker addressee gender pay"), 7)
        & SOMEONE_IS_NAMED
        & ~Before(FIRM, 20, NAME),
    ),
    Tie(PRIVATE, "held in a person's name", Ends(Before(INDIVIDUAL, 7, FIRM | NEW_PARAGRAPH))),
    Tie(ORGANISATION, "held in a firm's name", Ends(Before(FIRM, 7, NEW_PARAGRAPH))),
    tie(PRIVATE, "it follows a private person", After(SUBJECT, 40, FIRM | Keyword("reference"))),
    tie(PRIVATE, "it follows a person's name", After(INDIVIDUAL, 12, FIRM)),
    tie(ORGANISATION, "it follows a firm", After(FIRM, PAGE)),
)
PHONE = (
    CALLED_PRIVATE,
    tie(WORK, "beside a name", After(NAME, 25) | Before(NAME, 5)),
)
EMAIL = (
    tie(ORGANISATION, "a shared mailbox", Keyword("shared_mailbox")),
    CALLED_PRIVATE,
    tie(WORK, "beside a name", After(NAME, 25) | Before(NAME, 5)),
    Tie(
        WORK,
        "a person's mailbox",
        Contains((Listed("given_names") | Listed("surnames")) & Before(Is("@"), 6)),
    ),
)

IN_GENERAL = Sharing("sentence", Keyword("general"))
SAID_OF_SOMEONE = (
    IN_A_PERSONS_ROW,
    tie(NOBODY, "", IN_GENERAL & ~near(SUBJECT, PAGE)),
    tie(PRIVATE, "said of a named person", Sharing("sentence", INDIVIDUAL)),
    tie(
        PRIVATE,
        "said of a person",
        Sharing("sentence", Keyword("speaker gender")) & SOMEONE_IS_NAMED,
    ),
    tie(PRIVATE, "in a person's record", near(SUBJECT, PAGE) & ~IN_GENERAL),
    tie(
        PRIVATE,
        "said to a named person",
        Sharing("sentence", Keyword("addressee"))
        & After(NAME & After(Keyword("greeting"), 5), PAGE),
    ),
)

TIES: dict[str, tuple[Tie, ...]] = {
    "PERSON": (Tie(WORK, "", ANYTHING),),
    "NATIONAL_ID": (Tie(PRIVATE, "", ANYTHING),),
    "CARD": (Tie(PRIVATE, "", ANYTHING),),
    "SECRET": (Tie(PRIVATE, "", ANYTHING),),
    "COMPANY_ID": (Tie(ORGANISATION, "", ANYTHING),),
    "ADDRESS": ADDRESS,
    "IBAN": ACCOUNT,
    "BANK_ACCOUNT": ACCOUNT,
    "PHONE": PHONE,
    "EMAIL": EMAIL,
    "CODE": (tie(WORK, "beside a name", near(NAME, 25)),),
    "DATE": (tie(PRIVATE, "given for a person", OF_BIRTH & SOMEONE_IS_NAMED),),
    "HEALTH": SAID_OF_SOMEONE,
    "MATTER": SAID_OF_SOMEONE,
}
