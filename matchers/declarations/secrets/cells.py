"""Secrets that fill a whole cell, as password managers and lists of settings export them."""

from dataclasses import replace

from matchers.checks import Contains, Starts
from matchers.conditions import ALWAYS, Found, Frequent, Headed, Inside, OpensCell, Sharing, Spaced
from matchers.declarations.secrets.passwords import BESIDE_ACCOUNT, IN_OWN_COLUMN
from matchers.declarations.secrets.places import (
    IS_MEANT,
    IS_NO_CAPTION,
    LONGEST_VALUE_WORDS,
    with_parts,
)
from matchers.declarations.secrets.values import (
    Reads,
    is_mixed_literal,
    is_random,
    is_word_or_mixed,
)
from matchers.declarations.shorthand import NEW_LINE, near
from matchers.engine import Direction, Matcher
from matchers.pattern import Pattern

NAME_HEADER = Pattern(
    "name_header",
    r"(?im)\b(?:name|key|setting|parameter|property|variable|designation|type|label)$",
)
VALUE_HEADER = Pattern("value_header", r"(?im)\bvalue$")
# An XML element's own text bears the element's name.
ELEMENT_HEADER = Pattern("element_header", with_parts(r"(?m)\b{element}$"))
SECRET_NAME = Pattern("secret_name", with_parts("(?m){secret}(?:\t|{end})"))
TOKEN_NAME = Pattern("token_name", with_parts("(?m){token}(?:\t|{end})"))
KEY_TYPE_HEADER = Pattern("key_type_header", r"(?m)\bkty$")
PRIVATE_NUMBER_HEADER = Pattern("private_number_header", r"(?m)\b(?:[dpqk]|d[pq]|qi)$")

_AFTER_TAB = Spaced("cell")
_IN_TABBED_ROW = _AFTER_TAB & Sharing("line", _AFTER_TAB & ~NEW_LINE)


def _named(name: Pattern) -> Starts:
    return Starts(Sharing("line", Headed(NAME_HEADER) & Inside(name)))


# Commas, quotes and brackets end a password in prose, but not in a cell.
PASSWORD = Matcher(
    label="SECRET",
    kind="password",
    pivot=IN_OWN_COLUMN & _IN_TABBED_ROW,
    grow=ALWAYS,
    direction=Direction.FORWARDS,
    most=LONGEST_VALUE_WORDS,
    split=_AFTER_TAB,
    valid=Reads(is_mixed_literal),
)
# Several words are more often a remark, unless other cells of the column hold passwords.
PASSPHRASE = replace(
    PASSWORD,
    pivot=PASSWORD.pivot & BESIDE_ACCOUNT & near(IN_OWN_COLUMN & Found("SECRET"), 100),
    valid=Contains(ALWAYS, 3) & ~Contains(Frequent(5.8)) & IS_MEANT,
)
NAMED_VALUE = replace(
    PASSWORD,
    pivot=OpensCell() & Headed(VALUE_HEADER) & _IN_TABBED_ROW,
    valid=_named(SECRET_NAME) & Reads(is_word_or_mixed) & IS_MEANT & IS_NO_CAPTION
    | _named(TOKEN_NAME) & Reads(is_random),
)
NAMED_ELEMENT = replace(
    PASSWORD,
    pivot=OpensCell() & Headed(ELEMENT_HEADER) & _IN_TABBED_ROW & ~Inside(SECRET_NAME),
    valid=_named(SECRET_NAME) & Reads(is_mixed_literal),
)
KEY_NUMBER = replace(
    PASSWORD,
    kind="private_key",
    pivot=OpensCell() & Sharing("line", Headed(KEY_TYPE_HEADER)) & Headed(PRIVATE_NUMBER_HEADER),
    valid=Reads(is_random),
)
