"""The cues by which an entity is judged to be a person's private matter, or not.

`ownership.json` has their weights, by these names. After a change here, learn them again with
`python -m matchers.training.ownership`.
"""

from matchers.checks import Check, Contains, Ends, Starts
from matchers.conditions import (
    UNIT_STARTS,
    After,
    Before,
    Begins,
    Condition,
    Found,
    InRecordWith,
    InTable,
    Is,
    Keyword,
    Shaped,
    Sharing,
    Tagged,
    Under,
)
from matchers.declarations.chats import TIME_SENT
from matchers.declarations.local_forms import IN_POSTCODE
from matchers.declarations.matters import KINDS
from matchers.declarations.names import COMMON_GIVEN_NAME
from matchers.declarations.parties import (
    FIRM,
    IN_NAME_FIELD,
    INDIVIDUAL,
    LINKED_PRONOUN,
    LINKED_ROLE,
    NAME,
    PAGE,
    PERSONAL_KEY,
    PRIVATE_PARTY,
    TOLD_OF_BY_ROLE,
    WORKER,
)
from matchers.declarations.prose_ties import DISTANT_YEAR
from matchers.declarations.roles import ROLE
from matchers.declarations.shorthand import (
    ATTACHED,
    CAPITALISED,
    NEW_LINE,
    NEW_PARAGRAPH,
    SIGN,
    near,
)


def in_sentence(condition: Condition) -> Check:
    return Starts(Sharing("sentence", condition))


def in_row(condition: Condition) -> Check:
    return Starts(InRecordWith(condition))


def on_page(condition: Condition) -> Check:
    return Starts(near(condition, PAGE))


def around(condition: Condition) -> Check:
    return Starts(After(condition, 30)) | Ends(Before(condition, 15))


ADDRESS = Found("ADDRESS")
PROSE = ~(
    SIGN | NAME | Found("DATE PHONE EMAIL CODE TITLE GENDER NATIONAL_ID") | Keyword("address phone")
)
MATTER = Found("HEALTH MATTER")
MATTER_WORD = Keyword(" ".join(KINDS))
MONEY = Keyword("currency") | Is("€ $ £")
GREETED = NAME & After(Keyword("greeting"), 5)
SOMEONE = NAME | TOLD_OF_BY_ROLE
GIVEN_NAME_ALONE = NAME & ~After(NAME | Keyword("title honorific"), 2) & ~Before(NAME)
FULL_NAME = NAME & COMMON_GIVEN_NAME & Before(NAME, 2)
PUBLIC_FIGURE = Keyword("public_figure")
QUOTED_SPEECH = Is('" ” “ »') & (After(Is(", .")) | Before(Is(",")))
BLANK_FIELD = Is("_ .") & After(Is("_ .")) & Before(Is("_ ."))

# The first of these that holds, and weighs for it, is the reason: "Home address at line 4: …".
TELLING_CUES: dict[str, Check] = {
    "the text calls it private": Starts(Under("home") | After(Keyword("home"), 7, ADDRESS)),
    "it is in a person's row": in_row(NAME | PERSONAL_KEY),
    "it is said of someone whom the text introduces and then calls by their role": in_sentence(
        TOLD_OF_BY_ROLE
    ),
    "it stands under a person's name": Starts(After(INDIVIDUAL, 14, PROSE)),
    "it is called someone's own": Starts(After(Keyword("speaker addressee") | Found("GENDER"), 4)),
    "it is said of a named person": in_sentence(INDIVIDUAL),
    "it is said of someone by their given name": in_sentence(GIVEN_NAME_ALONE),
    "it is said of a person by name and role": in_sentence(WORKER),
    "it is said in the first person": in_sentence(Keyword("speaker")),
    "it is said of him or her": in_sentence(Found("GENDER")),
    "it is said to a named person": in_sentence(Keyword("addressee")) & on_page(GREETED),
    "it directly follows a name": Starts(After(SOMEONE, 4)),
    "it follows a tenant, patient, employee or the like": Starts(
        After(PRIVATE_PARTY | PERSONAL_KEY | TOLD_OF_BY_ROLE, 25, FIRM)
    ),
    "it heads a table of people": Ends(Before(NAME & InTable(), 40)),
    "a name follows it": Ends(Before(INDIVIDUAL, 7, FIRM | NEW_PARAGRAPH)),
    "it is in the record of a tenant, patient, employee or the like": on_page(PRIVATE_PARTY),
    "it is in a record with a personal number or birth date": on_page(PERSONAL_KEY),
    "it is in a form filled in with a name": on_page(IN_NAME_FIELD),
    "it is in a letter to a named person": on_page(GREETED),
    "a person is named just before": Starts(After(INDIVIDUAL, 25)),
    "a person is named just after": Ends(Before(INDIVIDUAL, 30)),
    "the last party named before it is a person": Starts(After(INDIVIDUAL, 60, FIRM | WORKER)),
}
OTHER_CUES: dict[str, Check] = {
    # Firms and work
    "called a firm's": Starts(Under("seat") | After(Keyword("seat"), 7, ADDRESS)),
    "in a firm's row": in_row(FIRM),
    "directly after a firm": Starts(After(FIRM, 4, NAME)),
    "under a firm and a name": Starts(After(FIRM, 14, PROSE | NEW_PARAGRAPH)),
    "a firm is the last party named": Starts(After(FIRM, 60, NAME)),
    "before a firm": Ends(Before(FIRM, 7, NAME | NEW_PARAGRAPH)),
    "beside a company number": Ends(Before(Found("COMPANY_ID"), 12, NAME))
    | Starts(After(Found("COMPANY_ID"), 12, NAME)),
    "after someone at work": Starts(After(WORKER, 20, INDIVIDUAL)),
    "after a word of attention": Starts(After(Keyword("attention"), 15)),
    "in a signature": Starts(After(Keyword("closing"), 30)),
    "before contact details": Ends(Before(Found("PHONE EMAIL"), 6)),
    "before a web address": Ends(
        Before(Found("URL") | Found("EMAIL") & Keyword("shared_mailbox"), 20, NAME)
    ),
    "after a lawyer or a court": Starts(
        After(Keyword("counsel"), 20, Keyword("home private_role"))
    ),
    # The entity itself
    "in a table": Starts(InTable()),
    "at the start of a line": Starts(NEW_LINE),
    "capitalised": Starts(CAPITALISED),
    "several words": Contains(~SIGN, 2),
    "a field's label": Ends(Before(Is(":"), 2)),
    "a field's value": Starts(After(Is(":"), 3)),
    "after an address word": Starts(After(Keyword("address"), 5) | Under("address")),
    "after a party's role": Starts(After(Keyword("private_role"), 10)),
    "before a number": Ends(Before(Shaped("digits") & ~Found("DATE"), 6)),
    "before a blank field": Ends(Before(BLANK_FIELD | Is("☐"), 10)),
    "a medical word": Contains(Keyword("health")),
    "in a listed phrase": Contains(MATTER_WORD & near(MATTER_WORD, 1)),
    "a person is its subject": Starts(After(SOMEONE & ~WORKER, 3, ~Keyword("auxiliary"))),
    "a person is its object": Ends(Before(INDIVIDUAL & ~NEW_LINE, 2, ~Keyword("honorific"))),
    "tagged as health": Contains(Tagged("HEALTH")),
    "a medical word tagged as health": Contains(Keyword("health") & Tagged("HEALTH", 0.8)),
    "surely tagged as health": Contains(Tagged("HEALTH", 0.95)),
    "perhaps tagged as a matter": Contains(Tagged("MATTER", 0.1)),
    "tagged as a matter": Contains(Tagged("MATTER")),
    "surely tagged as a matter": Contains(Tagged("MATTER", 0.9)),
    "surely tagged as an address": Contains(Tagged("ADDRESS", 0.9)),
    "a postcode": Contains(IN_POSTCODE),
    "a street type": Contains(Keyword("street")),
    "under a header of its kind": Starts(Under("health pay birth bank_account")),
    "straight after a word for birth": Starts(After(Keyword("birth"), 4)),
    "in brackets before a verb": Starts(After(Is("("), 4))
    & Ends(Before(Is(")") & Before(Keyword("copula")), 8)),
    "in markup": Starts(After(Is(">") & ATTACHED, 3)) | Ends(Before(Is("<"), 3)),
    "after a word for a firm": Starts(After(Keyword("organisation legal_form"), 8)),
    "after a general word": Starts(After(Keyword("general"), 6)),
    "after him or her": Starts(After(Found("GENDER"), 8)),
    "after the writer": Starts(After(Keyword("speaker"), 8)),
    "after a name in its sentence": Starts(After(SOMEONE, 20, UNIT_STARTS["sentence"])),
    # Its sentence
    "sentence: a titled name": in_sentence(Found("TITLE")),
    "sentence: a sure name": in_sentence(NAME & Tagged("PERSON", 0.9) | TOLD_OF_BY_ROLE),
    "sentence: a job": in_sentence(Keyword("job work_role")),
    "sentence: a word for a firm": in_sentence(Keyword("organisation")),
    "sentence: another matter": in_sentence(MATTER & After(MATTER, 30) & ~After(MATTER)),
    "paragraph: an individual": Starts(Sharing("paragraph", INDIVIDUAL)),
    "paragraph: him or her": Starts(Sharing("paragraph", Found("GENDER"))),
    "sentence: general": in_sentence(Keyword("general")),
    "sentence: a question": in_sentence(Is("?")),
    "sentence: a private party": in_sentence(PRIVATE_PARTY),
    "sentence: a party's role": in_sentence(Keyword("private_role")),
    "sentence: a firm": in_sentence(FIRM),
    "sentence: the reader": in_sentence(Keyword("addressee")),
    "sentence: a date": in_sentence(Found("DATE") & ~TIME_SENT),
    "sentence: a time": in_sentence(Found("TIME") & ~TIME_SENT),
    "sentence: money": in_sentence(MONEY),
    "sentence: a percentage": in_sentence(Is("%")),
    "sentence: a quotation": in_sentence(Is('" „ “ ”')),
    "sentence: a provision": in_sentence(Keyword("provision")),
    "sentence: a role's holder": in_sentence(Found(LINKED_ROLE)),
    "sentence: a role that nobody holds": in_sentence(ROLE & ~Found(LINKED_ROLE)),
    "sentence: a pronoun for a role's holder": in_sentence(Found(LINKED_PRONOUN)),
    "sentence: a public figure": in_sentence(PUBLIC_FIGURE),
    "sentence: computing": in_sentence(Keyword("computing")),
    # The lines around it
    "around: a public figure": around(PUBLIC_FIGURE),
    "around: computing": around(Keyword("computing")),
    "around: a distant year": around(DISTANT_YEAR),
    "around: money": around(MONEY),
    "around: the reader": around(Keyword("addressee")),
    "around: a party's role": around(Keyword("private_role")),
    "around: a name": around(SOMEONE),
    "around: general": around(Keyword("general")),
    "around: him or her": around(Found("GENDER")),
    "around: the writer": around(Keyword("speaker")),
    "around: pay": around(Keyword("pay")),
    "around: a reference": around(Keyword("reference")),
    "around: tagged health": around(Tagged("HEALTH", 0.8)),
    "around: another tagged matter": around(Tagged("MATTER") & Begins()),
    "around: an age": around(Found("AGE")),
    "around: a personnel matter": around(Keyword("appraisal discipline dismissal debt")),
    # Its page
    "page: him or her": on_page(Found("GENDER")),
    "page: him or her again and again": on_page(Found("GENDER") & After(Found("GENDER"), 25)),
    "page: a full name": on_page(FULL_NAME),
    "page: a titled name": on_page(Found("TITLE")),
    "page: a run of names": on_page(
        NAME & After(Is(",") & After(NAME)) & Before(Is(",") & Before(NAME), 3)
    ),
    "page: clock times": on_page(Found("TIME") & NEW_LINE),
    "page: a shared mailbox": on_page(Found("EMAIL") & Keyword("shared_mailbox")),
    "page: a sign-off": on_page(Keyword("closing")),
    "page: a reference": on_page(Keyword("reference")),
    "page: a firm's seat": on_page(Keyword("seat attention")),
    "page: an individual": on_page(INDIVIDUAL),
    "page: a given name alone": on_page(GIVEN_NAME_ALONE),
    "page: someone at work": on_page(WORKER),
    "page: an honorific": on_page(Keyword("honorific")),
    "page: a party's role": on_page(Keyword("private_role")),
    "page: a key to a person": on_page(Found("CODE")),
    "page: a company number": on_page(Found("COMPANY_ID") | Keyword("company_id")),
    "page: a firm": on_page(FIRM),
    "page: the reader": on_page(Keyword("addressee")),
    "page: the writer": on_page(Keyword("speaker")),
    "page: general": on_page(Keyword("general")),
    "page: blank fields": on_page(BLANK_FIELD),
    "page: a home": on_page(Keyword("home")),
    "page: a role's holder": on_page(Found(LINKED_ROLE)),
    "page: a public figure": on_page(PUBLIC_FIGURE),
    "page: public figures again and again": on_page(
        PUBLIC_FIGURE & After(PUBLIC_FIGURE, 60) & ~After(PUBLIC_FIGURE)
    ),
    "page: reporting": on_page(Keyword("reporting")),
    "page: reporting, further off": Starts(near(Keyword("reporting"), 4 * PAGE)),
    "page: quotations": on_page(QUOTED_SPEECH & After(QUOTED_SPEECH, PAGE)),
    "page: a distant year": on_page(DISTANT_YEAR),
    "page: a web address": on_page(Found("URL")),
}
CUES = TELLING_CUES | OTHER_CUES
