"""Tells the comments, strings, keywords and names in statements that are not parsed."""

import re
from collections.abc import Iterator
from enum import Enum, auto

import apsw

_MORE_KEYWORDS = """
    bigint binary bit blob boolean char character charset clustered copy date datetime decimal
    declare define double dual engine float go grant identity int integer lock long money names
    number numeric nvarchar off owner prompt public read real rem revoke sequence serial smallint
    start stdin tables text time timestamp tinyint unlock unsigned use varchar varying write zone"""
_KEYWORDS = frozenset(map(str.lower, [*apsw.keywords, *_MORE_KEYWORDS.split()]))

# MySQL runs what stands in "/*!". A backslash before a quote ends a path if a separator follows.
_TOKEN = re.compile(
    r"""(?P<COMMENT>--[^\n]*+|\#\s[^\n]*+|/\*(?!M?!).*?(?:\*/|\Z))
    |(?P<STRING>'(?:[^'\\]++|''|\\(?!'[,;)]).|\\)*+'?)
    |(?P<NAME>"\w++")|(?P<QUOTED>"[^"\n]*+")|(?P<WORD>\w++)|(?P<SIGNS>[^\w'"\#/-]++|.)""",
    re.VERBOSE | re.DOTALL,
)


class Kind(Enum):
    COMMENT = auto()
    STRING = auto()
    QUOTED = auto()  # a string of MySQL, or a name of several words
    KEYWORD = auto()
    WORD = auto()  # a name or a number
    SIGNS = auto()


def tokens(text: str) -> Iterator[tuple[Kind, str]]:
    """Give tokens that join to the text.

    >>> [(kind.name, token) for kind, token in tokens("GRANT 'GRANT'")]
    [('KEYWORD', 'GRANT'), ('SIGNS', ' '), ('STRING', "'GRANT'")]
    """
    for token in _TOKEN.finditer(text):
        if token["NAME"]:
            yield from ((Kind.SIGNS, '"'), (Kind.WORD, token[0][1:-1]), (Kind.SIGNS, '"'))
        else:
            yield Kind.KEYWORD if _is_keyword(token[0]) else Kind[str(token.lastgroup)], token[0]


def without_keywords(text: str) -> str:
    """
    >>> without_keywords("GRANT ALL -- to Hugh Grant")
    '; ; -- to Hugh Grant'
    """
    return "".join(shown(kind, token) for kind, token in tokens(text))


def shown(kind: Kind, token: str) -> str:
    """Hide a keyword from the search for values, as it must stay even if someone is called so."""
    return ";" if kind == Kind.KEYWORD else token


def _is_keyword(word: str) -> bool:
    return word.lower() in _KEYWORDS and not word.istitle()
