"""What a word may be, by its shape, its place in the sentence and the lists that have it."""

from dbs.lexicons import Standing
from matchers.conditions import (
    UNIT_STARTS,
    After,
    Before,
    Frequent,
    Is,
    Keyword,
    Longer,
    Shaped,
    Sharing,
)
from matchers.declarations.fields import QUOTE
from matchers.declarations.names import PARTICLE
from matchers.declarations.places import LEGAL_FORM, STREET
from matchers.declarations.shorthand import ATTACHED, CAPITALISED, near
from matchers.training.weak.cues import Cue, Named, countries, known
from matchers.training.weak.parts import BREAK, Elsewhere

LOWER, ONE_CAPITAL, CAPITALS, INITIAL = map(Shaped, ("lower", "capitalised", "capitals", "initial"))
OPENS_SENTENCE = UNIT_STARTS["sentence"] | BREAK | After(QUOTE | Is(": - – ( *"))
EVERYDAY_WORD = LOWER & Frequent(4.5) & ~PARTICLE

GIVEN_NAME, COMMON_GIVEN_NAME = Named("given_names"), Named("given_names", Standing.COMMON)
SURNAME, COMMON_SURNAME = Named("surnames"), Named("surnames", Standing.COMMON)
LISTED_NAME, COMMON_NAME = GIVEN_NAME | SURNAME, COMMON_GIVEN_NAME | COMMON_SURNAME
SURNAME_ENDING = Cue("surname_endings", borrowed=True)
TITLE = Keyword("title honorific") & ~COMMON_NAME | Keyword("honorific")
ROLE = Cue("roles") | Keyword("job")

TOWN, CITY = Named("places") & CAPITALISED, Named("places", Standing.COMMON)
PLACE_WORD, COMPASS = Cue("place_words", borrowed=True), Cue("compass")
_IN_REGION = known("regions", *countries())
REGION = _IN_REGION & (CAPITALISED | ~LOWER & near(_IN_REGION & (CAPITALISED | INITIAL), 2))

ABBREVIATION = Cue("abbreviations", borrowed=True) & (CAPITALS | ~LISTED_NAME)
INSTITUTION = Keyword("organisation care_unit") | Cue("firm_words", borrowed=True)
KNOWN_FIRM = (
    known("known_firms")
    & ~(LOWER | TITLE | ABBREVIATION)
    # Or a short word would be a case of an acronym.
    & (Longer(4) | ~ONE_CAPITAL | Cue("known_firms", borrowed=True))
)

_PEOPLE = (
    Cue("peoples")
    & Frequent(2.5)
    & ~REGION
    & ~After(COMMON_GIVEN_NAME & CAPITALISED)
    & ~(COMMON_GIVEN_NAME & Before(ONE_CAPITAL))
)
NO_NAME = _PEOPLE | Cue("calendar") | ABBREVIATION
_ALSO_IN_LOWER_CASE = (
    Elsewhere(LOWER & ~near(Is(". @ _") & ATTACHED & Before(ATTACHED), 1))
    & Frequent(3)
    & ~(COMMON_GIVEN_NAME & ~Frequent(5))
)
_VERY_COMMON = (
    Frequent(5.6)
    & (OPENS_SENTENCE | ~Longer(4))
    & ~(COMMON_GIVEN_NAME & Before(COMMON_SURNAME & CAPITALISED & ~BREAK))
)
_ONLY_OPENS = (
    OPENS_SENTENCE
    & Frequent(3.3)
    & ~(COMMON_GIVEN_NAME | COMMON_SURNAME & ~Frequent(4.5) | CITY & ~Frequent(4.3))
    & (Frequent(4.5) | ~Elsewhere(CAPITALISED & ~OPENS_SENTENCE))
)
_SHOUTED = CAPITALS & Frequent(4.3) & ~COMMON_GIVEN_NAME
ORDINARY = (_ALSO_IN_LOWER_CASE | _VERY_COMMON | _ONLY_OPENS | _SHOUTED) & ~REGION & ~KNOWN_FIRM
PROPER = CAPITALISED & ~(
    ORDINARY | TITLE | NO_NAME | (Keyword("month greeting closing") | ROLE) & ~COMMON_NAME
)
# In running text a capital marks even an ordinary word as part of a name.
SINGLED_OUT = PROPER | (
    ONE_CAPITAL
    & ~(OPENS_SENTENCE | TITLE | ROLE | NO_NAME | Keyword("month"))
    & Sharing("line", EVERYDAY_WORD)
)
OF_FIRM_OR_PLACE = INSTITUTION | PLACE_WORD | STREET
NAME = (
    PROPER
    & ~(OF_FIRM_OR_PLACE & ~COMMON_SURNAME | LEGAL_FORM | KNOWN_FIRM | REGION & ~COMMON_NAME)
    & (LISTED_NAME | ~Frequent(3.6))
)
ALONE = ~(After(PROPER) & ~BREAK) & ~Before((PROPER | INSTITUTION & CAPITALISED) & ~BREAK)
