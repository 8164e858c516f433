"""How the dialects quote and escape a string."""

import re
from enum import Enum, auto


class Escaping(Enum):
    STANDARD = auto()  # a quote is doubled, and a backslash is itself
    MYSQL = auto()
    POSTGRESQL = auto()  # in E'...' and in the rows of COPY


_LETTERS = {"b": "\b", "n": "\n", "r": "\r", "t": "\t", "\\": "\\", "'": "'", '"': '"'}
_MEANINGS = {
    Escaping.MYSQL: {**_LETTERS, "0": "\0", "Z": "\x1a"},
    Escaping.POSTGRESQL: {**_LETTERS, "f": "\f", "v": "\v"},
}
_ESCAPES = {quote: re.compile(rf"\\(.)|{quote * 2 or '(?!)'}", re.S) for quote in ("'", '"', "")}
_BACKSLASHED = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t", "\0": r"\0"})


def body_pattern(quote: str, escaping: Escaping) -> str:
    """Give a regular expression for all that stands between a string's quotes."""
    if escaping == Escaping.STANDARD:
        return f"[^{quote}]*+(?:{quote * 2}[^{quote}]*+)*+"
    return rf"[^{quote}\\]*+(?:(?:{quote * 2}|\\.)[^{quote}\\]*+)*+"


def unescaped(body: str, quote: str, escaping: Escaping) -> str:
    r"""Undo the escapes. One that is not known stays, for the search for encoded content.

    >>> unescaped(r"O\'Neill, O''Hara, HR\users", "'", Escaping.MYSQL)
    "O'Neill, O'Hara, HR\\users"
    """
    if escaping == Escaping.STANDARD or "\\" not in body:
        return body.replace(quote * 2, quote) if quote else body
    meanings = _MEANINGS[escaping]
    # MySQL also escapes each byte of a blob that looks like the start of a longer character.
    return _ESCAPES[quote].sub(
        lambda each: (
            meanings.get(each[1], each[0] if each[0].isascii() else each[1]) if each[1] else quote
        ),
        body,
    )


def escaped(text: str, quote: str, escaping: Escaping) -> str:
    if escaping != Escaping.STANDARD:
        text = text.translate(_BACKSLASHED)
    return text.replace(quote, quote * 2) if quote else text
