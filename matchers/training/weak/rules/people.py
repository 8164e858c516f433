"""Votes for a person: by the lists, by the words around, by an ending, and by a surer mention."""

from matchers.conditions import After, Before, Frequent, Keyword, Longer, Under
from matchers.declarations.dates import MONTH
from matchers.declarations.shorthand import SIGN, near
from matchers.training.weak import mentions
from matchers.training.weak import words as word
from matchers.training.weak.cues import Cue
from matchers.training.weak.mentions import FREE, SURE_FIRM, SURE_PERSON, name_from
from matchers.training.weak.parts import BREAK, Elsewhere, Within
from matchers.training.weak.words import CITY, LISTED_NAME, NAME, ONE_CAPITAL, OPENS_SENTENCE, TOWN

_UNCLAIMED = NAME & ~SURE_FIRM & ~word.REGION
_NO_PLACE = _UNCLAIMED & ~(
    CITY | mentions.SURE_PLACE | mentions.PLACE_CODE | Within(mentions.STREET_ADDRESS)
)
_RARE = _NO_PLACE & ONE_CAPITAL & ~TOWN & ~Frequent(3.3)
_ANNOUNCED = After(Keyword("greeting closing name attention job private_role"), 2, ~SIGN)

FAMILIES = (
    {
        "full name": mentions.FULL_NAME,
        "listed names": mentions.LISTED_PAIR,
        "given name": name_from(
            _NO_PLACE & word.COMMON_GIVEN_NAME & ~MONTH & ~After(Cue("articles"))
        ),
        "surname": name_from(_NO_PLACE & word.COMMON_SURNAME & ONE_CAPITAL & ~Frequent(4.3)),
        "rare surname": name_from(
            _RARE & word.SURNAME & Longer(3) & ~(OPENS_SENTENCE & Frequent(3)) & word.ALONE
        ),
        "rare given name": name_from(
            _NO_PLACE & word.GIVEN_NAME & ~Frequent(3.5) & Before(NAME & ~Frequent(3.3) & ~BREAK)
        ),
    },
    {
        "after a title": mentions.TITLED,
        "initials": mentions.INITIALS,
        "announced name": name_from(NAME & (LISTED_NAME & _ANNOUNCED | Under("name"))),
        "after a role": name_from(
            _UNCLAIMED & ONE_CAPITAL & After(word.ROLE | Cue("before_person")) & ~BREAK & ~CITY
        ),
        "speaker": name_from(
            _UNCLAIMED & ONE_CAPITAL & near(Cue("speech"), 1) & (LISTED_NAME | ~Frequent(2.5))
        ),
    },
    {
        "surname ending": name_from(
            _RARE & word.SURNAME_ENDING & Longer(5) & ~(OPENS_SENTENCE & Frequent(1))
        ),
    },
    {"name again": name_from(NAME & Longer(2) & Elsewhere(SURE_PERSON & NAME) & FREE)},
)
