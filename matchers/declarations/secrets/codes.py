"""What gets past a second factor: recovery codes, and the seeds of authenticator apps."""

import re
import tomllib
from pathlib import Path

from matchers.checks import Contains, Starts
from matchers.conditions import (
    After,
    Before,
    Frequent,
    Headed,
    Inside,
    Is,
    Keyword,
    Longer,
    Opens,
    Shaped,
)
from matchers.declarations.fields import right_after
from matchers.declarations.identifiers.writing import compact, is_dummy
from matchers.declarations.secrets.values import is_literal, is_varied
from matchers.declarations.shorthand import (
    ATTACHED,
    HAS_DIGITS,
    LONG_NUMBER,
    NEW_LINE,
    by_pattern,
    near,
)
from matchers.pattern import Pattern
from matchers.phrases import Phrases

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
REACH = 200  # words from a heading to the end of its list
SHORTEST_CODE = 8
IN_ORDER = re.compile(r"1234|ABCD|A1B2|(.)\1{3}")


def is_recovery_code(value: str) -> bool:
    """
    >>> list(map(is_recovery_code, ("7f3a9-c41e0", "1234 5678", "XXXX-XXXX")))
    [True, False, False]
    """
    code = compact(value)
    is_sample = is_dummy(value) or IN_ORDER.match(code) or not is_literal(value)
    return len(code) >= SHORTEST_CODE and not code.isalpha() and not is_sample


def is_seed(value: str) -> bool:
    """
    >>> is_seed("k5qx w2lm 7hfa rz3d"), is_seed("scan this code with")
    (True, False)
    """
    seed = compact(value)
    return is_varied(seed) and bool(re.search(r"\d[A-Z]", seed))


CODE = Pattern(
    "recovery_code",
    r"\b(?:[[:alnum:]]{3,8}(?:-[[:alnum:]]{3,8}){1,7}|\d{4} \d{4}(?: \d{4}\b)?|\d{5} \d{5}"
    r"|[[:alnum:]]{8,32})\b",
    is_recovery_code,
)
SEED = Pattern(
    "totp_seed",
    r"\b(?:[A-Z2-7]{16,64}|[a-z2-7]{16,64}|[A-Z2-7]{4}(?:[ -][A-Z2-7]{4}){3,15}"
    r"|[a-z2-7]{4}(?:[ -][a-z2-7]{4}){3,15})\b",
    is_seed,
)
RECOVERY = Phrases("recovery_label", _WORDS["recovery"])
PASSING = Phrases("passing_code_label", _WORDS["passing"])
AUTHENTICATOR = Pattern(
    "authenticator",
    r"(?i)[th]otp|(?:\b|_)otp|2fa|(?:\b|_)mfa|authenticator|(?:two|2)[ _-]?(?:fa[ck]tor|step)",
)

_CODE = Opens(CODE) & ~(ATTACHED & After(Is("-")))  # and no option of a command
_WORD = Shaped("lower capitalised") & ~Inside(CODE)
_OPENS_LIST = _CODE & Before(_CODE & Before(_CODE, 12, _WORD), 12, _WORD)
_LISTED = _OPENS_LIST | After(_CODE, 16) & After(_OPENS_LIST, REACH) | Before(_OPENS_LIST, 8)
_LABEL = Inside(RECOVERY)
_FIRST = _CODE & (right_after(_LABEL) | After(Is(":") & After(_LABEL, 8, NEW_LINE | _CODE)))
_MAY_BE_CODE = LONG_NUMBER | Before(LONG_NUMBER, 2)

RECOVERY_CODE = by_pattern(
    "SECRET",
    "recovery_code",
    CODE,
    _MAY_BE_CODE
    & (
        Headed(RECOVERY)
        | After(_LABEL, REACH, Keyword("reference phone"))
        & (_FIRST | After(_FIRST, 8, _WORD) | _LISTED)
        & _CODE
    ),
    valid=~Contains(Longer(4) & Frequent(3.0) & ~HAS_DIGITS),
)
TOTP_SEED = by_pattern(
    "SECRET",
    "totp_seed",
    SEED,
    (_MAY_BE_CODE | Before(LONG_NUMBER, 12))
    & (Headed(AUTHENTICATOR) | After(Inside(AUTHENTICATOR), 40)),
)
IS_PASSING_CODE = Starts(Shaped("digits") & Longer(4) & near(Inside(PASSING), 12))
