"""Labels and their values: `"birthNumber": …`, "heslo: …", "the PIN for the safe is …"."""

import re
from functools import lru_cache

from dbs.lexicons import classes_of
from matchers.conditions import NEVER, After, Before, Condition, Inside, Is, Keyword, Spaced
from matchers.declarations.shorthand import ATTACHED, LONG_NUMBER, NEW_LINE, announced
from matchers.pattern import Pattern

NAME_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
JOINED_NAME = r"\b([A-Za-z][A-Za-z0-9]*(?:_[A-Za-z]|[a-z][A-Z])\w*)[\"']? ?[:=>]"
LONGEST_KEYWORD_WORDS = 4


def ends_in_keyword(name: str, classes: str) -> bool:
    """
    >>> ends_in_keyword("smtpPassword", "secret"), ends_in_keyword("PASSWORD_LENGTH", "secret")
    (True, False)
    """
    return not _final_keywords(name).isdisjoint(classes.split())


@lru_cache(maxsize=4096)
def _final_keywords(name: str) -> frozenset[str]:
    parts = [part.lower() for part in NAME_PARTS.findall(name)[-LONGEST_KEYWORD_WORDS:]]
    endings = [" ".join(parts[first:]) for first in range(len(parts))]
    return frozenset().union(*map(classes_of, endings))


def field_names(classes: str, name: str = "") -> Pattern:
    """Keys and tags in snake_case or camelCase that end in a keyword of these classes."""
    return Pattern(
        f"{name or classes}_field", JOINED_NAME, lambda field: ends_in_keyword(field, classes)
    )


def labelled_as(classes: str, within: int) -> Condition:
    """Announced by a keyword of these classes, or by a field whose name ends in one."""
    return announced(classes, within) | After(Inside(field_names(classes)), 4, LONG_NUMBER)


QUOTE = Is("\" ' ` “ ” „ « »")
ASSIGNS = Is(": =")
_APART = Spaced("blank")
_COPULA = Keyword("copula") & Before(_APART | ASSIGNS)
# Also the end of an XML tag, a subscript, Markdown's bold type, a dash and a table's border.
_PUNCTUATION = QUOTE | ASSIGNS | Is("> ]") & ATTACHED | Is("* - |") & Before(_APART | Is("* :"))
_CLAUSE_ENDS = NEW_LINE | Is(". , ; ? !") & Before(_APART) | ASSIGNS


def right_after(label: Condition, filler: Condition = NEVER) -> Condition:
    """The first word after a label that is not punctuation, "is" or `filler`."""
    link = _PUNCTUATION | _COPULA | filler
    return After(label, 7, ~link) & ~link


def after_qualified(label: Condition) -> Condition:
    """The X in "password for the VPN is X" and "heslo (wifi): X"."""
    qualified = After((Keyword("qualifier") | Is("(")) & After(label), 7, _CLAUSE_ENDS)
    return right_after(qualified & (_COPULA | Is(":")))
