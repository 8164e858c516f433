"""Private keys and access tokens: those known by their form, and those known by their label."""

import tomllib
from pathlib import Path

from matchers.checks import Starts
from matchers.conditions import After, Before, Inside, Longer, Opens, Shaped
from matchers.declarations.examples import SECRET_ENDINGS
from matchers.declarations.secrets.values import is_random, is_varied
from matchers.declarations.shorthand import by_pattern
from matchers.pattern import CuedPatterns, Pattern

FORMS: dict[str, str] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
LONGEST_KEY_WORDS = 1000


def is_issued(value: str) -> bool:
    """Vendors' manuals show keys that end in EXAMPLE or are padded with one character.

    >>> is_issued("AKIA" + "Q7LM2XV9CRT4B6ZD"), is_issued("AKIA" + "IOSFODNN7EXAMPLE")
    (True, False)
    """
    is_example = value.endswith(SECRET_ENDINGS)
    return value.startswith("-----") or (is_varied(value[-16:]) and not is_example)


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
    r"(?i)(?:page|next|continuation|sync|search|cursor|[cx]srf|verification|publickey)[_-]?token"
    r"|[?&;]token=",
)
# The numbers of a JSON Web Key or an XML key. Without `d`, `p` and `q` are a DSA key's, and public.
_OPENS, _HOLDS = r"""(?:^[ \t]*|["'<])""", r"""(?:["']? ?: ?["']?|>)"""


def _key_numbers(names: str) -> Pattern:
    return Pattern("key_number", rf"(?im){_OPENS}(?:{names}){_HOLDS}([\w+/-]{{22,}}=*)", is_random)


PRIVATE_NUMBERS = CuedPatterns(
    "key_number",
    {
        rf"{_OPENS}d{_HOLDS}[\w+/-]{{42}}": [_key_numbers("[dpq]|d[pq]|qi|inverse ?q")],
        rf"kty{_HOLDS}oct": [_key_numbers("k")],
    },
)
_GIBBERISH = Longer(9) & Shaped("alphanumeric") | Longer(17)
NEAR_GIBBERISH = _GIBBERISH | Before(_GIBBERISH, 40)

WELL_KNOWN = by_pattern(
    "SECRET",
    "token",
    ANY_FORM,
    NEAR_GIBBERISH,
    finer_kinds=tuple((kind, Starts(Opens(Pattern(kind, form)))) for kind, form in FORMS.items()),
    most=LONGEST_KEY_WORDS,
)
KEY_NUMBER = by_pattern("SECRET", "private_key", PRIVATE_NUMBERS, NEAR_GIBBERISH, most=200)
LABELLED = by_pattern(
    "SECRET",
    "token",
    AFTER_LABEL,
    NEAR_GIBBERISH,
    valid=~Starts(After(Inside(NO_CREDENTIAL), 4)),
    most=200,
)
