"""How a document introduces a person under a role, and how it refers to them afterwards."""

from typing import NamedTuple

from matchers.conditions import (
    UNIT_STARTS,
    After,
    Before,
    Condition,
    Found,
    InFieldName,
    InTable,
    Is,
    Keyword,
    Longer,
    Shaped,
    Sharing,
)
from matchers.declarations.names import PATIENT, ROLE_WORD
from matchers.declarations.parties import (
    BETWEEN,
    CLEAR_NAME,
    FIRM,
    IN_NAME_FIELD,
    NAME,
    PAGE,
    PERSONAL_KEY,
    WORKER,
)
from matchers.declarations.shorthand import (
    CAPITALISED,
    HYPHEN_IN_WORD,
    NEW_CELL,
    NEW_LINE,
    NEW_PARAGRAPH,
    SIGN,
    near,
)

ROLE = ROLE_WORD & ~NAME & ~FIRM


class Introduction(NamedTuple):
    """A role word gives its role to the nearest such name on one side."""

    role: Condition
    name: Condition
    is_name_first: bool


_ACTS_FOR_OTHERS = Keyword("counsel work_role attention")
_REPRESENTATIVE = NAME & (
    After(_ACTS_FOR_OTHERS, 8, BETWEEN) | Before(Keyword("counsel"), 8, BETWEEN | NEW_LINE)
)
_TITLED = NAME & After(Found("TITLE"), 5, ~NAME)
# A doctor, judge or lawyer is named in someone's file, but the file is not about them.
PROFESSIONAL = _REPRESENTATIVE | _TITLED | WORKER
_PARTY = CLEAR_NAME & ~After(_ACTS_FOR_OTHERS, 8, BETWEEN)
_ENDS_SENTENCE = Is(". ! ?") & After(Shaped("lower") & Longer(4))

# "The applicant, Mr Lee", "Patient name: Ann Lee", but not "counsel for the applicant, Mr Lee".
_BLANK = Is("_") | Is(".") & After(Is("."))
_NOT_IN_APPOSITION = (
    ~(SIGN | Keyword("title honorific name name_label copula") | Found("CODE") | ROLE)
    | _ENDS_SENTENCE
    | _BLANK
    | NEW_LINE
)
_NAMED_NEXT = _PARTY & ~_REPRESENTATIVE & ~(_TITLED & ~After(Is(":"), 6, BETWEEN))
_HEADS_ITS_LINE = NEW_LINE & CAPITALISED & Before(NEW_LINE | Is(":") & Before(NEW_LINE))
_BEFORE_NAME = (
    ROLE
    & ~After(Keyword("counsel job work_role greeting"), 3, SIGN | NEW_LINE)
    & (
        Before(_NAMED_NEXT & ~NEW_LINE, 8, _NOT_IN_APPOSITION)
        | _HEADS_ITS_LINE & Before(_NAMED_NEXT & ~PROFESSIONAL, 5, BETWEEN | _BLANK)
    )
)

# 'Ann Lee ("the applicant")', "Ann Lee, the tenant,", and the captions of judgments.
_NO_ARTICLE = Longer(3) | SIGN | NAME
_CLOSED = Before(Is(') " “ ” » , - –') & ~HYPHEN_IN_WORD)
_DEFINED = (
    After(Keyword("hereinafter"), 5, Longer(3))
    | After(Is('( " „ “ « - –') & ~HYPHEN_IN_WORD, 2, _NO_ARTICLE) & _CLOSED
    | After(Is(",") & After(NAME), 2, _NO_ARTICLE) & _CLOSED
    | Keyword("role_claimant role_defendant")
    & (NEW_LINE | NEW_CELL)
    & Before(NEW_LINE | Is(",") & Before(NEW_LINE))
)
_AFTER_NAME = ROLE & _DEFINED & After(_PARTY, 50, FIRM | ROLE | _ENDS_SENTENCE | _BLANK)

# A form or a case report opens with its subject's particulars, and then speaks of their role.
REFERENCE = ROLE & ~InFieldName() & ~After(Keyword("indefinite"), 2, SIGN | Longer(3))
_AGE_FOLLOWS = Before(Found("AGE"), 8, UNIT_STARTS["sentence"])
_FORMS_SUBJECT = _PARTY & IN_NAME_FIELD & ~InTable() & near(PERSONAL_KEY | Found("AGE"), 60)
_CASES_SUBJECT = (
    _PARTY & ~_TITLED & (_AGE_FOLLOWS | Before(PERSONAL_KEY, 12, NEW_PARAGRAPH)) | _FORMS_SUBJECT
)
_THE_PATIENT = REFERENCE & Keyword(PATIENT) & ~Sharing("sentence", Keyword("provision"))

INTRODUCTIONS = (
    Introduction(_BEFORE_NAME, _NAMED_NEXT, is_name_first=False),
    Introduction(_AFTER_NAME, _PARTY, is_name_first=True),
    Introduction(
        _THE_PATIENT & After(_CASES_SUBJECT, 2 * PAGE, _THE_PATIENT),
        _CASES_SUBJECT,
        is_name_first=True,
    ),
    Introduction(
        REFERENCE & After(_FORMS_SUBJECT, PAGE, REFERENCE), _FORMS_SUBJECT, is_name_first=True
    ),
)
PRONOUN = Keyword("pronoun") & ~InTable()
