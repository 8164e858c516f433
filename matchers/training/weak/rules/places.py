"""Votes for a place: by the lists and its own words, and by those before it."""

from matchers.checks import Contains
from matchers.conditions import After, Frequent, Longer
from matchers.declarations.dates import MONTH
from matchers.declarations.shorthand import CAPITALISED, SIGN, near
from matchers.training.weak import mentions
from matchers.training.weak import words as word
from matchers.training.weak.cues import Cue
from matchers.training.weak.mentions import FREE, PLACE_JOINER, place_from
from matchers.training.weak.parts import BREAK, Elsewhere, run_of
from matchers.training.weak.words import ALONE, CITY, COMMON_GIVEN_NAME, LISTED_NAME, OPENS_SENTENCE

_UNCLAIMED = word.PROPER & FREE
_CITY = (
    CITY
    & _UNCLAIMED
    & (ALONE | near(CITY & CAPITALISED, 1))
    & ~(MONTH | COMMON_GIVEN_NAME & ~Frequent(4.5) | Elsewhere(mentions.SURE_PERSON))
)
_SMALL_TOWN = _UNCLAIMED & word.TOWN & word.ONE_CAPITAL & ALONE & ~(LISTED_NAME | OPENS_SENTENCE)
_HEAD = word.PLACE_WORD & FREE & (CAPITALISED | mentions.AFTER_ADJECTIVES)
_ANNOUNCED = After((Cue("place_kinds") | word.COMPASS) & word.LOWER)
_TOWARDS = After(Cue("towards")) & word.TOWN & (CITY | ~LISTED_NAME) & ~COMMON_GIVEN_NAME

FAMILIES = (
    {
        "region": run_of("LOCATION", word.REGION & FREE, mentions.OF_PLACE, PLACE_JOINER),
        "city": run_of(
            "LOCATION",
            _CITY,
            CITY & CAPITALISED & ~OPENS_SENTENCE | _UNCLAIMED & After(PLACE_JOINER),
            PLACE_JOINER,
        ),
        "place word": place_from(_HEAD, Contains(~SIGN, 2)),
        "place ending": place_from(
            _UNCLAIMED & Cue("place_endings") & Longer(5) & ~LISTED_NAME & ~OPENS_SENTENCE
        ),
        "small town": run_of("LOCATION", _SMALL_TOWN),
        "place code": run_of("LOCATION", mentions.PLACE_CODE),
    },
    {
        "after a preposition": run_of(
            "LOCATION", mentions.BY_PREPOSITION, _UNCLAIMED, PLACE_JOINER
        ),
        "announced place": place_from(_UNCLAIMED & ~BREAK & (_ANNOUNCED | _TOWARDS)),
        "place again": run_of("LOCATION", mentions.SURE_PLACE & _UNCLAIMED & ALONE),
    },
)
