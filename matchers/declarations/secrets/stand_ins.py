"""What only stands in for a secret: a template, code, a dummy, a name or a translation."""

import re
import tomllib
from pathlib import Path

from matchers.characters import Character, classify, code_points
from matchers.declarations.examples import SECRET_ENDINGS

WORD_LISTS: dict[str, list[str]] = tomllib.loads(
    Path(__file__).with_suffix(".toml").read_text("utf-8")
)
_STORES, _SETTINGS = ("|".join(WORD_LISTS[name]) for name in ("stores", "settings"))
_SECRET = r"(?i:pass(word|wd)?|pwd|secret|token)"

# Each of these stands in for a secret, even as the whole of a string or a cell.
TEMPLATE = r"""
    ^<.*>$ | ^\[.*\]$ | ^\(.*\)$ | ^\{.*\}$ | <\$?\w+>
    | ^\{\{ | ^[$#@]\{ | ^\$\( | \{\{.*\}\} | [$#@]\{\w.*\} | \$\(\w.*\)
    | ^%[\w~]+% | %[A-Z_]{3,}\d?% | %\(\w+\) | ^%~?\w$ | ^!\w+!$ | ^(__|@@|\#\#)\w+(__|@@|\#\#)$
    | %0A | %s%s | ^"?%s[A-Z][a-z]+$ | ^\\[nt] | ^\$?[a-z]+\W*\\n$  # a piece of a format string
"""
CODE = r"""
    ^[$@*&]+[A-Za-z_]+[,;]?$ | ^\$[A-Z_\d]+$                     # a variable
    | ^\$\w+(->|::|\.[a-z]+$) | ^(?i:\$env:)                     # or a member of one
    | ^[\w.:$>@-]+(\(.*\)|\[.*\])$ | ^@\w+\[                     # a call or a subscript
    | ^[a-z][a-z\d_]*(\.[a-z]\w*)+\.[a-z_]+$                     # a chain of attributes
    | ^[a-z]+([A-Z][a-z]+)+\.[a-z][A-Za-z]+$                     # one attribute
    | ^Secret[A-Z][a-z]+$ | (Private|Public)Key$                 # a type
    | ^[A-Z]+(_[A-Z]+)+$                                         # a constant
    | ^[#.][a-z]+([_-][a-z]+)+\d?$ | ^[#.]pass(word)?\d?$        # a selector
    | ^\^.*\$$ | \(\?= | ^[a-z]+(\|[a-z_]+(:[\w,]+)?)+$          # a rule for passwords
    | ^\\[ux]                                                    # an escape
"""
DUMMY = rf"""(?i:
    x{{4}} | ^x+$ | \*{{3}} | \.{{3}} | [•●…] | ^\*[a-z*-]+\*$ | ^({_SETTINGS})$
    | change[_-]?(me|it) | example | placeholder | redacted | dummy | anonymous | ^your | [_-]here$
    | ^abcd-\w+-
)"""
NAME_OF_SECRET = rf"""
    ^[A-Za-z_.-]*{_SECRET}[.,)`]?$
    | ^(?i:([a-z_.-]*([_.-]|api|secret|access|private)|my)?key)$ | ^[a-z][A-Za-z]*Key$
    | ^[$@:&]?([a-z]+\d*([A-Z][a-z]+)*(?=[A-Z])|[a-z\d_.-]+[_.-])  # newPassword2, shop-db-creds-v2
      ({_SECRET}|(?i:pw|hash|cred(ential)?s?))([_-]?v?\d)?$
"""
REFERENCE = rf"""
    ^({_STORES})(\+\w+)?: | ^!({_STORES})\b | ^@Microsoft\.KeyVault
    | ^[a-z][\w-]*/([\w.-]+/)*(secrets?|data|prod\w*)/[\w./#-]+$
"""
STAND_IN = re.compile("|".join([TEMPLATE, CODE, DUMMY, NAME_OF_SECRET, REFERENCE]), re.VERBOSE)
LONGEST_STAND_IN = 256
TRANSLATION = re.compile("|".join(WORD_LISTS["translations"]), re.IGNORECASE)
WORDS_ONLY = re.compile(r"[^\d@#$%^&+]+")


def is_stand_in(value: str) -> bool:
    """
    >>> is_stand_in("${DB_PASSWORD}"), is_stand_in("vault:shop/db"), is_stand_in("Heron#Lake7")
    (True, True, False)
    """
    return (
        bool(STAND_IN.search(value[:LONGEST_STAND_IN]))
        or value.endswith(SECRET_ENDINGS)
        or is_translation(value)
    )


def is_translation(value: str) -> bool:
    """Whether it is a caption with the word for "password", and no password made from that word.

    >>> is_translation("Uusi salasana"), is_translation("Heslo2024"), is_translation("mojeheslo")
    (True, False, False)
    """
    if not value.isascii() and (classify(code_points(value)) == Character.CASELESS).mean() > 0.5:
        return True  # no keyboard puts such a script into a password field
    if " " in value or (WORDS_ONLY.fullmatch(value) and not value.islower()):
        return bool(TRANSLATION.search(value))
    return value.isalpha() and bool(TRANSLATION.match(value))
