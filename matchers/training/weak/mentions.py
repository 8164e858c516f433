"""How far the name of a person, firm or place reaches, and the surer mentions of each."""

from matchers.checks import ANYTHING, Check, Contains, Ends, Starts
from matchers.conditions import After, Before, Condition, Frequent, Is, Longer
from matchers.declarations.dates import MONTH
from matchers.declarations.local_forms import IN_POSTCODE
from matchers.declarations.names import PARTICLE
from matchers.declarations.places import LEGAL_FORM, STREET
from matchers.declarations.shorthand import (
    ATTACHED,
    CAPITALISED,
    HAS_DIGITS,
    HYPHEN_IN_WORD,
    SIGN,
    near,
)
from matchers.engine import Matcher
from matchers.training.weak import words as word
from matchers.training.weak.cues import Cue, countries
from matchers.training.weak.parts import BREAK, Elsewhere, Within, run_of
from matchers.training.weak.words import (
    CITY,
    COMMON_GIVEN_NAME,
    COMMON_SURNAME,
    GIVEN_NAME,
    INITIAL,
    INSTITUTION,
    NAME,
    OPENS_SENTENCE,
    PROPER,
    REGION,
    SINGLED_OUT,
    TITLE,
    TOWN,
)

_IN_NAME = NAME | After(NAME & GIVEN_NAME) & ~word.ROLE & (
    CAPITALISED & COMMON_SURNAME & ~Frequent(5.9)
    | PROPER & ~(word.OF_FIRM_OR_PLACE | LEGAL_FORM | REGION)
)
_JOINER = PARTICLE | HYPHEN_IN_WORD | INITIAL | Is(".") & After(INITIAL)
_LEADS_NAME = INITIAL & Before(Is(".") & ATTACHED) | (
    PARTICLE & CAPITALISED & Before(NAME) & ~OPENS_SENTENCE
)
_STANDS_FREE = ~Starts(After(word.PLACE_WORD & CAPITALISED) & ~BREAK) & ~Ends(
    Before((LEGAL_FORM | word.OF_FIRM_OR_PLACE & CAPITALISED) & ~BREAK)
)
_IN_FIRM = LEGAL_FORM | CAPITALISED & ~(TITLE | word.ROLE | OPENS_SENTENCE & Frequent(5.3))
_FIRM_JOINER = (
    Is("&")
    | HYPHEN_IN_WORD
    | Is(",") & Before(LEGAL_FORM)
    | Cue("in_firm", borrowed=True) & After(INSTITUTION)
    | Cue("in_place")
)
PLACE_JOINER = HYPHEN_IN_WORD | Cue("in_place")
OF_PLACE = CAPITALISED & (word.PLACE_WORD | word.COMPASS)


def name_from(pivot: Condition, valid: Check = ANYTHING) -> Matcher:
    valid &= _STANDS_FREE & Contains(Longer(1))
    return run_of("PERSON", pivot, _IN_NAME | _LEADS_NAME, _JOINER, valid)


def firm_from(pivot: Condition, valid: Check = ANYTHING) -> Matcher:
    return run_of("ORG", pivot, _IN_FIRM, _FIRM_JOINER, valid)


def place_from(pivot: Condition, valid: Check = ANYTHING) -> Matcher:
    return run_of("LOCATION", pivot, SINGLED_OUT | OF_PLACE, PLACE_JOINER, valid)


FULL_NAME = name_from(NAME & COMMON_GIVEN_NAME, Contains(_IN_NAME, 2) & Starts(GIVEN_NAME))
LISTED_PAIR = name_from(
    NAME & GIVEN_NAME & Before(_IN_NAME & word.SURNAME & ~BREAK, 3, ~_JOINER) & ~CITY
)
INITIALS = name_from(NAME & After(Is(".") & After(INITIAL & ~REGION)) & ~BREAK)
TITLED = name_from(
    CAPITALISED & ~TITLE & ~BREAK & After(TITLE, 6, ~_JOINER & ~Is(".")) & (NAME | COMMON_SURNAME)
)
SURE_PERSON = Within(FULL_NAME) | Within(INITIALS) | Within(TITLED) | Within(LISTED_PAIR)

# Czech and Swedish give a capital to the first word only: "Světová zdravotnická organizace".
ADJECTIVE = Cue("adjective_endings")
AFTER_ADJECTIVES = After(SINGLED_OUT & ~SURE_PERSON & ADJECTIVE, 2, ~ADJECTIVE) & ~BREAK
_HEAD = INSTITUTION & (CAPITALISED & ~(COMMON_SURNAME & SURE_PERSON) | AFTER_ADJECTIVES)
_COMPOUND = CAPITALISED & Longer(8) & ~Frequent(4.3) & ~(OPENS_SENTENCE & Frequent(3.5))
INSTITUTION_NAME = firm_from(
    _HEAD | word.LOWER & ADJECTIVE & Before(_HEAD & word.LOWER),
    Contains(~SIGN, 2)
    & Contains(CAPITALISED & ~(INSTITUTION & OPENS_SENTENCE))
    & ~Contains(word.CAPITALS, 5)  # that is a headline
    | Contains(_COMPOUND),
)
LEGAL_NAME = firm_from(LEGAL_FORM, Contains(CAPITALISED & ~LEGAL_FORM))
KNOWN_NAME = run_of(
    "ORG", word.KNOWN_FIRM & ~SURE_PERSON, SINGLED_OUT & ~SURE_PERSON & After(word.KNOWN_FIRM)
)
SURE_FIRM = Within(LEGAL_NAME) | Within(INSTITUTION_NAME) | Within(KNOWN_NAME)

_HOUSE_NUMBER = HAS_DIGITS & ~Longer(4)
STREET_ADDRESS = run_of(
    "ADDRESS",
    STREET & CAPITALISED
    | PROPER & Before(_HOUSE_NUMBER & ~BREAK & Before(IN_POSTCODE, 4)) & ~MONTH
    | IN_POSTCODE & near(TOWN & PROPER, 3),
    PROPER & ~SURE_PERSON | _HOUSE_NUMBER | CAPITALISED & Before(STREET),
    Is("/") | Is(",") & After(HAS_DIGITS | STREET | TOWN) | PLACE_JOINER,
    Contains(HAS_DIGITS) & Contains(CAPITALISED & Longer(2)),
)
FREE = ~SURE_PERSON & ~SURE_FIRM & ~Within(STREET_ADDRESS)

BY_PREPOSITION = (
    PROPER
    & After(Cue("before_place"))
    & FREE
    & ~(BREAK | MONTH | word.CAPITALS | COMMON_GIVEN_NAME & ~CITY)
    & (TOWN | Frequent(3) & ~word.LISTED_NAME)
)
SURE_PLACE = Elsewhere(BY_PREPOSITION)
# "Ann Lee (Can)" and "Salem, OR".
PLACE_CODE = (
    CAPITALISED
    & After(Is("(") & After(PROPER))
    & Before(Is(")"))
    & Is(" ".join(country[:3] for country in countries()))
    & Longer(2)
) | word.CAPITALS & ~(Longer(2) | LEGAL_FORM | TITLE) & After(Is(",") & After(TOWN & ~SURE_PERSON))
