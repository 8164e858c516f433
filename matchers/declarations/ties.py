"""What ties each label to a person or an organisation where rules are enough. The first decides."""

from matchers.checks import ANYTHING, Contains, Starts
from matchers.conditions import After, Before, Found, Is, Keyword, Listed, Under
from matchers.declarations.parties import FIRM, IDENTIFIABLE, NAME, PAGE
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
NAME_IN_MAILBOX = Listed("given_names", "common") | Listed("surnames", "common")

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
