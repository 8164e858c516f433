"""People's names."""

from matchers.checks import Contains, Starts
from matchers.conditions import (
    After,
    Before,
    Begins,
    Frequent,
    InCellWith,
    InFieldName,
    InitialsOf,
    InRecordWith,
    InTable,
    Is,
    Keyword,
    KnownName,
    Listed,
    Longer,
    MostOfColumn,
    OpensCell,
    Shaped,
    Sharing,
    SpeltLike,
    Tagged,
    Under,
)
from matchers.declarations.shorthand import (
    ATTACHED,
    CAPITALISED,
    HAS_DIGITS,
    HYPHEN_IN_WORD,
    NEW_CELL,
    NEW_LINE,
    NEW_PARAGRAPH,
    SIGN,
    near,
)
from matchers.engine import Matcher

PATIENT = "role_patient"
# Keyword classes for what a text calls someone. The words of one class stand for the same person.
ROLES = (
    PATIENT,
    "role_claimant",
    "role_defendant",
    "role_employee",
    "role_tenant",
    "role_child",
    "role_client",
    "role_victim",
)
ROLE_WORD = Keyword(" ".join(ROLES))

GIVEN_NAME, SURNAME = Listed("given_names"), Listed("surnames")
COMMON_GIVEN_NAME, COMMON_SURNAME = Listed("given_names", "common"), Listed("surnames", "common")
LISTED_NAME = GIVEN_NAME | SURNAME
PARTICLE = Keyword("particle")
SURELY, PERHAPS, CONCEIVABLY = (Tagged("PERSON", least) for least in (0.9, 0.25, 0.02))
_FIRM_OR_PLACE = Tagged("ORG") | Tagged("LOCATION")
SOMETHING_ELSE = _FIRM_OR_PLACE | Tagged("ADDRESS") | Tagged("DATE")

# The databases veto the tagger: no title is a name, nor an everyday word that nobody is called.
TITLE = Keyword("title honorific") & ~(
    (COMMON_GIVEN_NAME | COMMON_SURNAME | Shaped("initial")) & SURELY
)
# No list has every adjective that is a surname, so one in a surname's place is let through.
_IN_SURNAMES_PLACE = CAPITALISED & (
    SURELY & After(COMMON_GIVEN_NAME & SURELY) & ~NEW_LINE
    | Under("name_label") & PERHAPS & After(GIVEN_NAME & Tagged("PERSON")) & ~OpensCell()
)
_AMONG_SURNAMES = (
    OpensCell() & CAPITALISED & MostOfColumn(PERHAPS, 0.6, 2) & near(OpensCell() & PERHAPS, 1)
)
ORDINARY_WORD = (
    Frequent(3.5) & ~LISTED_NAME & Longer(3) & ~PARTICLE & ~_IN_SURNAMES_PLACE & ~_AMONG_SURNAMES
)
_NOT_NAMES = "legal_form health gender closing greeting address phone birth name"
OTHER_KEYWORD = (
    Keyword(_NOT_NAMES) & ~SURELY
    | Keyword("pay") & ~COMMON_SURNAME
    | Keyword("month") & Shaped("lower") & After(Keyword("pay"))
)
# "Applicant" is no name, but "Julia Child" and "Pat Lee" are.
MERE_ROLE = (
    ROLE_WORD
    & ~((COMMON_GIVEN_NAME | COMMON_SURNAME) & Tagged("PERSON"))
    & ~(After(Keyword("honorific") | COMMON_GIVEN_NAME & SURELY) & ~NEW_LINE & ~NEW_CELL)
)
_DOT_IN_WORD = Is(". _") & ATTACHED & Before(ATTACHED & ~SIGN)
IN_IDENTIFIER = Shaped("lower") & (
    Before(_DOT_IN_WORD | Is("(") & ATTACHED) | After(_DOT_IN_WORD & After(Longer(1)))
)
IN_HEADER = (
    Frequent(3.5) & ~SURELY & ~COMMON_GIVEN_NAME & ~InTable() & Sharing("line", Before(InTable()))
)
CHANGE_OF_CASE = Shaped("lower") & ~LISTED_NAME & ~PARTICLE & After(CAPITALISED) & ~NEW_LINE
# "Ehlers-Danlos syndrome", "Crohn's disease", "ziekte van Lyme"
_POSSESSIVE = Is("'") & Before(Is("s")) | Is("s") & After(Is("'"))
_EPONYM = Keyword("eponym")
IN_EPONYM = (
    Before(
        _EPONYM & ~NEW_LINE & ~NEW_CELL & (Shaped("lower") | After(HYPHEN_IN_WORD)),
        5,
        NEW_LINE | NEW_CELL | ~(CAPITALISED | PARTICLE | HYPHEN_IN_WORD | _POSSESSIVE),
    )
    & ~near(Keyword("honorific") | COMMON_GIVEN_NAME & Before(Is("'"), 2), 1)
    | After(PARTICLE & After(_EPONYM) | Keyword("eponym_before_name")) & ~NEW_LINE
)
# "Gaucher" alone, in a text on Gaucher disease.
EPONYM_AGAIN = (
    CAPITALISED
    & SpeltLike(IN_EPONYM & CAPITALISED & ~COMMON_GIVEN_NAME)
    & ~After(Keyword("title honorific") | COMMON_GIVEN_NAME & CAPITALISED, 2, ~Is("."))
    & ~InTable()
)
# "receiver: LARCH"
LONE_CODE = (
    Shaped("capitals")
    & OpensCell()
    & ~(InCellWith(~SIGN, 2) | Under("name name_label unnamed") | COMMON_GIVEN_NAME)
    & ~MostOfColumn(Tagged("PERSON"), 0.6, 3)
    & ~InRecordWith(Under("name"))
)
NAME_WORD = ~(
    SIGN
    | HAS_DIGITS
    | TITLE
    | ORDINARY_WORD
    | OTHER_KEYWORD
    | MERE_ROLE
    | IN_IDENTIFIER
    | IN_HEADER
    | CHANGE_OF_CASE
    | IN_EPONYM
    | EPONYM_AGAIN
    | LONE_CODE
    | Under("place") & Listed("places")  # Georgia, Chad
    | Under("place street postcode") & InRecordWith(Under("name"))
    | Under("religion") & ~Under("name") & ~InCellWith(~SIGN, 2)  # Christian
    | Under("firm_label") & ~Under("name name_label") & ~InCellWith(COMMON_GIVEN_NAME & SURELY)
    | InFieldName()
    & ~(LISTED_NAME & CAPITALISED)
    & ~(SURELY & near(LISTED_NAME & SURELY & InFieldName(), 1))
)

# And they find what it missed.
UNCLAIMED = CAPITALISED & ~SOMETHING_ELSE
DOUBTED_NAME = (
    UNCLAIMED
    & PERHAPS
    & LISTED_NAME
    & Shaped("capitalised")
    & ~Listed("places", "common")
    & (~Frequent(3.3) | COMMON_GIVEN_NAME & Tagged("PERSON", 0.35))
)
_IN_LONGER_NAME = _FIRM_OR_PLACE & near(_FIRM_OR_PLACE | Keyword("legal_form"), 1) & ~PERHAPS
NAME_AGAIN = CAPITALISED & KnownName() & ~_IN_LONGER_NAME & (CONCEIVABLY | ~Frequent(4.5))
AFTER_HONORIFIC = (
    UNCLAIMED & After(Keyword("honorific"), 2, ~Is(".")) & ~NEW_LINE & (CONCEIVABLY | ~Frequent())
)
# In a form, what stands under "Surname" is the next field's label.
IN_NAME_COLUMN = (
    CAPITALISED
    & (Under("name") | InTable() & MostOfColumn(Tagged("PERSON"), 0.6, 3))
    & (CONCEIVABLY | COMMON_GIVEN_NAME | COMMON_SURNAME | ~Frequent(3))
)
_SECOND_NAME = (
    UNCLAIMED & ~NEW_LINE & ~NEW_CELL & (COMMON_SURNAME & ~Frequent(5) | SURNAME & ~Frequent(3.5))
)
_FIRST_NAME = UNCLAIMED & COMMON_GIVEN_NAME & Tagged("PERSON", 0.1) & Before(_SECOND_NAME)
LISTED_PAIR = _FIRST_NAME | After(_FIRST_NAME)
# In a ledger's "Net pay March Ann Lee", which the tagger takes for anything.
_FIRST_OF_PAYEE = (
    CAPITALISED
    & GIVEN_NAME
    & ~Keyword("month")
    & Before(_SECOND_NAME | CAPITALISED & ~Frequent(3) & ~NEW_CELL & ~NEW_LINE)
)
_OPENS_PAYEE = (
    _FIRST_OF_PAYEE & InTable() & After(Keyword("pay"), 4, NEW_CELL | NEW_LINE) & ~OpensCell()
)
PAYEE = (_OPENS_PAYEE | After(_OPENS_PAYEE)) & ~InCellWith(Keyword("legal_form organisation"))
BARE_INITIALS = (
    Shaped("capitals")
    & ~Longer(3)
    & ~Frequent()
    & (Longer(2) | ~SOMETHING_ELSE)
    & ~near(HAS_DIGITS & ATTACHED | HYPHEN_IN_WORD, 1)
    & InitialsOf(Tagged("PERSON") & ~PARTICLE)
)

NAME = NAME_WORD & (
    Tagged("PERSON")
    | DOUBTED_NAME
    | NAME_AGAIN
    | AFTER_HONORIFIC
    | IN_NAME_COLUMN
    | LISTED_PAIR
    | BARE_INITIALS
    | PAYEE
    | _AMONG_SURNAMES & Under("unnamed") & ~InCellWith(~SIGN, 2) & near(GIVEN_NAME & PERHAPS, 1)
)
# The tagger is apt to take a surname that no list has for a medicine.
STRANGE_SURNAME = (
    UNCLAIMED
    & CONCEIVABLY
    & ~Frequent(3)
    & ~NEW_LINE
    & ~NEW_CELL
    & After(GIVEN_NAME & Tagged("PERSON", 0.8))
)
SURE_NAME = (
    (Tagged("PERSON", 0.8) | STRANGE_SURNAME & PERHAPS)
    & CAPITALISED
    & Longer(2)
    & NAME_WORD
    & ~PARTICLE
)
REST_OF_NAME = NAME_WORD & (
    PERHAPS
    | STRANGE_SURNAME
    | UNCLAIMED & Tagged("PERSON", 0.05) & COMMON_SURNAME & After(NAME)
    | CAPITALISED & ~NEW_LINE & After(NAME & PARTICLE)
)

# The comma of "Marsh, Helen" is inside a name; that of "Helen Marsh, Daniel Holt" is not.
_LONE_SURNAME = NAME & ~COMMON_GIVEN_NAME & (NEW_LINE | NEW_CELL | ~After(NAME & ~PARTICLE))
_LONE_GIVEN_NAME = NAME & GIVEN_NAME & ~NEW_LINE & ~Before(NAME & ~PARTICLE & ~NEW_LINE & ~NEW_CELL)
LISTING_COMMA = Is(",") & After(_LONE_SURNAME) & Before(_LONE_GIVEN_NAME)
JOINER = HYPHEN_IN_WORD | Is(".") & After(Shaped("initial")) | PARTICLE | LISTING_COMMA
_OPENS_NAME = NAME & COMMON_GIVEN_NAME & (NEW_LINE | NEW_CELL | ~After(NAME))
_ITS_SURNAME = (
    ~NEW_LINE & ~COMMON_GIVEN_NAME & (After(_OPENS_NAME) | After(PARTICLE & After(_OPENS_NAME)))
)
GOES_ON = After(LISTING_COMMA | HYPHEN_IN_WORD) | _ITS_SURNAME
_IN_SURNAMES_TURN = (
    After(TITLE, 2) & ~NEW_CELL
    | SURNAME & After(_OPENS_NAME, 2, NEW_LINE & ~NAME) & NEW_CELL & ~NEW_LINE
)

# Lower case says nothing for a name, so there a list must speak for it.
_NAME_IN_LOWER_CASE = (
    Shaped("lower")
    & ~PARTICLE
    & (COMMON_GIVEN_NAME | COMMON_SURNAME | LISTED_NAME & SURELY)
    & ~(Frequent(4.3) & After(Keyword("speaker")) & ~NEW_LINE)  # "my rose garden"
)
_TWO_HEADINGS = Contains(NEW_LINE, 2) & ~Contains(LISTED_NAME)  # German has capitals on any noun

PERSON = Matcher(
    label="PERSON",
    pivot=NAME,
    grow=NAME | REST_OF_NAME,
    tolerance=1,
    most=10,
    split=Begins() & Tagged("PERSON") & ~GOES_ON
    | NEW_CELL
    | NEW_PARAGRAPH
    | NEW_LINE & (~Tagged("PERSON") | Before(LISTING_COMMA))
    | ~(NAME | REST_OF_NAME | JOINER | SIGN & PERHAPS),
    valid=(Contains(CAPITALISED | _NAME_IN_LOWER_CASE) | Contains(Shaped("initial"), 2))
    & ~_TWO_HEADINGS,
    finer_kinds=(
        ("full_name", Contains(~SIGN & ~PARTICLE, 2)),
        ("first_name", Starts(~_IN_SURNAMES_TURN & (COMMON_GIVEN_NAME | GIVEN_NAME & ~SURNAME))),
        ("last_name", Starts(~SIGN)),
    ),
)
