"""Votes for an organisation: by its own words, by those around it, and by a surer mention."""

from matchers.conditions import After, Before, Frequent, Keyword, Longer
from matchers.declarations.shorthand import HAS_DIGITS, HYPHEN_IN_WORD, near
from matchers.training.weak import mentions
from matchers.training.weak import words as word
from matchers.training.weak.cues import Cue
from matchers.training.weak.mentions import FREE, SURE_FIRM, firm_from
from matchers.training.weak.parts import BREAK, Elsewhere, MixedCase, run_of
from matchers.training.weak.words import CAPITALS, CITY, LISTED_NAME, PROPER, REGION

_UNCLAIMED = word.SINGLED_OUT & FREE & ~REGION
_ACRONYM = (
    CAPITALS
    & PROPER
    & _UNCLAIMED
    & ~(Longer(5) | CITY | mentions.PLACE_CODE | Keyword("currency"))
    & ~near(HAS_DIGITS, 1)
    & near(word.LOWER, 3)
    & ~Before(HYPHEN_IN_WORD)
)
_OPENS_FIRM = SURE_FIRM & ~After(SURE_FIRM)

FAMILIES = (
    {
        "legal form": mentions.LEGAL_NAME,
        "institution": mentions.INSTITUTION_NAME,
        "known firm": mentions.KNOWN_NAME,
        "acronym": run_of("ORG", _ACRONYM, PROPER & FREE),
        "mixed case": firm_from(_UNCLAIMED & MixedCase() & ~LISTED_NAME & ~word.SURNAME_ENDING),
    },
    {
        "announced firm": firm_from(
            _UNCLAIMED & ~BREAK & After(Cue("before_firm") & word.LOWER)
            | _UNCLAIMED & PROPER & Before(Cue("after_firm"))
        ),
    },
    {
        "firm again": run_of(
            "ORG",
            _UNCLAIMED
            & PROPER
            & ~(CITY | Frequent(4) | word.COMMON_GIVEN_NAME)
            & Elsewhere(_OPENS_FIRM),
            _UNCLAIMED,
        ),
    },
)
