"""Private keys and access tokens: those known by their form, and those known by their label."""

import tomllib
from pathlib import Path

from matchers.checks import Starts
from matchers.conditions import After, Before, Inside, Longer, Opens, Shaped
from matchers.declarations.secrets.values import is_random, is_varied
from matchers.declarations.shorthand import by_pattern
from matchers.pattern import Pattern

FORMS: dict[str, str] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
LONGEST_KEY_WORDS = 1000


def is_issued(value: str) -> bool:
    """Vendors' manuals show keys that end in EXAMPLE or are padded with one character.

    >>> is_issued("AKIA" + "Q7LM2XV9CRT4B6ZD"), is_issued("AKIA" + "IOSFODNN7EXAMPLE")
    (True, False)
    """
    return "PRIVATE KEY" in value or is_varied(value[-16:])


ANY_FORM = Pattern("token", "|".join(FORMS.values()), is_issued)
AFTER_LABEL = Pattern(
    "labelled_token",
    r"(?i)(?:(?:token|secret|(?:api|access|account|secret)[ _-]?key)[\"']? ?(?:[:=>]| is) ?[\"']?"
    r"|bearer |authorization: basic )([\w+/~-][\w+/~.-]{18,}[\w+/]=*)",
    is_random,
)
# These keep a place in a list, guard one form or link, or name a signer.
NO_CREDENTIAL = Pattern(
    "no_credential",
    r"(?i)(?:page|next|continuation|sync|[cx]srf|verification|publickey)[_-]?token|[?&;]token=",
)
_GIBBERISH = Longer(9) & Shaped("alphanumeric") | Longer(17)
_NEAR_GIBBERISH = _GIBBERISH | Before(_GIBBERISH, 40)

WELL_KNOWN = by_pattern(
    "SECRET",
    "token",
    ANY_FORM,
    _NEAR_GIBBERISH,
    finer_kinds=tuple((kind, Starts(Opens(Pattern(kind, form)))) for kind, form in FORMS.items()),
    most=LONGEST_KEY_WORDS,
)
LABELLED = by_pattern(
    "SECRET",
    "token",
    AFTER_LABEL,
    _NEAR_GIBBERISH,
    valid=~Starts(After(Inside(NO_CREDENTIAL), 4)),
    most=200,
)
