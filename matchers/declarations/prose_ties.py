"""Whose an address, a birth date or a matter is in running text, where a rule is surer than cues.

These rules overrule the weighing, and those for records overrule them.
"""

from matchers.checks import Contains, Ends, Starts
from matchers.conditions import (
    After,
    Before,
    Found,
    InTable,
    Is,
    Keyword,
    Longer,
    Shaped,
    Sharing,
    SpeltLike,
    Tagged,
)
from matchers.declarations.parties import (
    CLEAR_NAME,
    FIRM,
    IN_PATIENTS_FILE,
    LINKED_ROLE,
    NAME,
    PAGE,
    WORKER,
)
from matchers.declarations.shorthand import NEW_CELL, NEW_LINE, NEW_PARAGRAPH, SIGN, near
from matchers.entities import Tie, Whose

_OF_THE_PATIENT = Tie(
    Whose.PRIVATE,
    "it is in the file of a named patient",
    Starts(IN_PATIENTS_FILE & ~InTable() & ~Sharing("sentence", Keyword("general")))
    & Contains(Keyword("health") | Tagged("HEALTH", 0.8)),
)

# Nobody who was born by then is alive.
DISTANT_YEAR = Found("DATE") & Is(" ".join(map(str, range(1000, 1900))))
_DISTANT_BIRTH = (
    DISTANT_YEAR & ~InTable() & After(Keyword("birth") | Is("(") & After(NAME), 6, NAME)
)
_HISTORICAL = Tie(
    Whose.NOBODY,
    "it is said of someone who lived long ago",
    Contains(_DISTANT_BIRTH | After(_DISTANT_BIRTH, PAGE, NAME | NEW_PARAGRAPH)),
)

# "The asthma leaflet" and "a lecture on debt", but not "the article about her cancer".
_SOMEONE = NAME | Found(LINKED_ROLE) | Keyword("gender speaker addressee")
_PUBLICATION = Keyword("publication")
_ABOUT = Keyword("about") & After(_PUBLICATION)
_A_SUBJECT = Tie(
    Whose.NOBODY,
    "it is the subject of a talk or a publication",
    Ends(Before(_PUBLICATION & Shaped("lower") & ~NEW_LINE & ~NEW_CELL) & ~After(_SOMEONE))
    | Starts(After(_ABOUT, 5, _SOMEONE | NEW_LINE | Longer(3) & ~Found("HEALTH MATTER") | Is("."))),
)

# "Dismissed the reports" and "the process was terminated", but not "dismissed him for the report".
_THING = Keyword("impersonal") & ~Found("MATTER")
_AUXILIARY = Keyword("auxiliary")
_NO_ARTICLE = Longer(3) | SIGN | _SOMEONE | NEW_LINE | Keyword("qualifier")
_OF_A_THING = Tie(
    Whose.NOBODY,
    "it is said of a thing",
    Ends(Before(_THING & ~NEW_LINE, 3, _NO_ARTICLE))
    | Starts(After(_THING, 3, ~_AUXILIARY) & ~NEW_LINE),
)
_VERB = Keyword("removal_verb")
_DONE_TO_SOMEONE = (
    After(NAME) | After(_AUXILIARY & After(_SOMEONE, 3, ~_AUXILIARY), 2) | Before(_SOMEONE)
)
_OF_A_PROGRAM = Tie(
    Whose.NOBODY,
    "it is said of a program",
    Contains(_VERB & near(Keyword("computing"), 30) & ~_DONE_TO_SOMEONE),
)
_WHOLE_NAME = CLEAR_NAME & ~Before(Is("' ’"), 4, ~NAME) & ~NEW_LINE
_TO_A_NAMED_PERSON = Tie(
    Whose.PRIVATE,
    "it is said of a named person",
    Ends(
        _VERB
        & Before(_WHOLE_NAME, 2, ~Keyword("honorific"))
        & ~Sharing("sentence", Keyword("general"))
        & ~near(Keyword("reporting public_figure"), PAGE)
    ),
)

# A phrase that no list has is the tagger's guess, so someone must be spoken of close to it.
_OF_NOBODY_NEAR = Tie(
    Whose.NOBODY,
    "nobody is spoken of there",
    Starts(
        ~InTable()
        & ~Sharing("sentence", _SOMEONE | Found("GENDER CODE") | Keyword("private_role"))
        & ~After(NAME | Found(LINKED_ROLE), 40)
    ),
)

# A letterhead gives the address, and further down it stands again under a contact's name.
_ADDRESS = Found("ADDRESS")
_OF_A_FIRM = _ADDRESS & (
    After((FIRM | Keyword("seat")) & ~Sharing("line", NAME), 20, ~(_ADDRESS | SIGN))
    | Before(Found("EMAIL") & Keyword("shared_mailbox"), 30, ~(Found("ADDRESS PHONE") | SIGN))
    & ~After(NAME, 20)
)
_FIRMS_ADDRESS_AGAIN = Tie(
    Whose.ORGANISATION,
    "it is also given as a firm's",
    Starts(~_OF_A_FIRM & ~After(Keyword("home"), 7)) & ~Contains(~SpeltLike(_OF_A_FIRM) & ~SIGN),
)

# Line after line has a name and then an address, as on a delivery round.
_BESIDE_A_NAME = (
    _ADDRESS
    & After(NAME, 2, ~Is(", - – :"))
    & ~NEW_LINE
    & ~InTable()
    & ~Sharing("line", FIRM | WORKER | Found("TITLE") | Keyword("seat"))
)
_NEXT_LINE_ALIKE = _BESIDE_A_NAME & After(NEW_LINE & After(_BESIDE_A_NAME, 30), 30)
_IN_LIST_OF_HOMES = Tie(
    Whose.PRIVATE,
    "it is in a list of people and their addresses",
    Starts(_BESIDE_A_NAME & near(_NEXT_LINE_ALIKE & After(_NEXT_LINE_ALIKE, 30), PAGE)),
)

_BY_TOPIC = {
    "address": (_FIRMS_ADDRESS_AGAIN, _IN_LIST_OF_HOMES),
    "health": (_OF_THE_PATIENT,),
    "dismissal": (_OF_A_THING, _OF_A_PROGRAM, _TO_A_NAMED_PERSON),
    "discipline": (_OF_A_THING, _OF_A_PROGRAM, _TO_A_NAMED_PERSON),
    "private_matter": (_OF_A_THING, _OF_A_PROGRAM, _OF_NOBODY_NEAR),
    "debt": (_OF_A_PROGRAM,),
}


def prose_ties(topic: str) -> tuple[Tie, ...]:
    """Give the ties of a topic, of which the first that holds decides."""
    of_nobody = () if topic in ("address", "account") else (_HISTORICAL, _A_SUBJECT)
    return *of_nobody, *_BY_TOPIC.get(topic, ())
