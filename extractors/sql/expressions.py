"""Works out the value that an expression in a row stands for, such as `CAST(N'…' AS Date)`."""

import re
from collections import deque
from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?")

_HEX_NUMBER = re.compile(r"0[xX][0-9a-fA-F]*+")
_CONSTANTS = {"null": "", "default": "", "true": "true", "false": "false"}
_DATE_TYPES = ("date", "time", "smalldatetime")
_CONVERSIONS = ("to_date", "to_timestamp", "to_timestamp_tz", "to_number", "str_to_date")
_CODE_POINT = re.compile(r"\\(?:u?([0-9a-fA-F]{4})|\\)")


class Token(NamedTuple):
    text: str  # of a string, without its quotes and escapes
    is_string: bool = False


class Typed(str):
    """The text of a number or date, in whose place other text would not load."""

    __slots__ = ()


Constant = str | bytes


def evaluate(tokens: Iterable[Token]) -> Constant | None:
    """Give the value, or None for an expression that is more than a way to write a constant.

    >>> evaluate([Token("Old", True), Token("||"), *map(Token, ["chr", "(", "32", ")"])])
    'Old '
    >>> evaluate([Token("SYSDATE")]) is None
    True
    """
    remaining = deque(tokens)
    try:
        value = _concatenation(remaining)
    except (ValueError, IndexError, OverflowError):
        return None
    return None if remaining else value


def _concatenation(tokens: deque[Token]) -> Constant:
    terms = [_term(tokens)]
    while _skip(tokens, "||") or _skip(tokens, "+"):
        terms.append(_term(tokens))
    return _joined(terms) if len(terms) > 1 else terms[0]


def _joined(terms: list[Constant]) -> Constant:
    texts = [term for term in terms if isinstance(term, str)]
    if texts and len(texts) < len(terms):
        raise ValueError("text is joined to bytes")
    return "".join(texts) or b"".join(term for term in terms if isinstance(term, bytes))


def _term(tokens: deque[Token]) -> Constant:
    text, is_string = tokens.popleft()
    word = "" if is_string else text.lower()
    value: Constant
    if is_string:
        value = text
    elif NUMBER.fullmatch(word):
        value = Typed(text)
    elif _HEX_NUMBER.fullmatch(word):
        value = bytes.fromhex(word[2:])
    elif word in _CONSTANTS:
        value = _CONSTANTS[word]
    elif word.startswith(_DATE_TYPES) and tokens[0].is_string:
        value = Typed(tokens.popleft().text)
    elif word == "(" or _skip(tokens, "("):
        value = _call(word, tokens)
    else:
        raise ValueError("not a constant")
    while _skip(tokens, "::"):
        value = _cast(value, _type(tokens))
    return value


def _call(function: str, tokens: deque[Token]) -> Constant:
    target = ""
    if function == "convert" and not tokens[0].is_string:  # SQL Server names the type first
        target = _type(tokens)
        _skip(tokens, ",")
    arguments = [_concatenation(tokens)]
    while _skip(tokens, ","):
        arguments.append(_concatenation(tokens))
    if _skip(tokens, "as") or _skip(tokens, "using"):
        target = _type(tokens)
    if not _skip(tokens, ")"):
        raise ValueError("not a list of constants")
    return _cast(arguments[0], target) if target else _result(function, arguments)


def _result(function: str, arguments: list[Constant]) -> Constant:
    match function, arguments:
        case (("chr" | "char" | "nchar"), [Typed(code)]):
            return chr(int(code))
        case "replace", [str(text), str(old), str(new)] if len(new) <= len(old):
            return text.replace(old, new)  # how SQLite writes a line end
        case "unistr", [str(text)]:
            return _CODE_POINT.sub(lambda code: chr(int(code[1], 16)) if code[1] else "\\", text)
        case (("hextoraw" | "unhex"), [str(digits)]) | ("decode", [str(digits), "hex"]):
            return bytes.fromhex(digits)
        case "concat", _:
            return _joined(arguments)
        case _, [str(text), *_] if function in _CONVERSIONS:
            return Typed(text)
        case _, [only]:
            return only
    raise ValueError("not a known function")


def _type(tokens: deque[Token]) -> str:
    """Take a type's name, such as `character varying(20)`, and give its first word."""
    name = tokens.popleft().text.lower().strip("[]")
    while tokens and not tokens[0].is_string and tokens[0].text.isalpha():
        tokens.popleft()
    if _skip(tokens, "("):
        while not _skip(tokens, ")"):
            if tokens.popleft().is_string:
                raise ValueError("not a type")
    return name


def _cast(value: Constant, target: str) -> Constant:
    if not target.startswith(_DATE_TYPES):
        return value
    return Typed(value if isinstance(value, str) else _stored_date(value, target))


def _stored_date(data: bytes, target: str) -> date:
    """Read the bytes by which SQL Server's older tools write a date.

    >>> str(_stored_date(bytes.fromhex("5B950A00"), "date"))
    '1900-01-01'
    """
    if target == "date":
        return date.min + timedelta(int.from_bytes(data[:3], "little"))
    if target == "datetime2":
        return date.min + timedelta(int.from_bytes(data[-3:], "little"))
    if target not in ("datetime", "smalldatetime"):
        raise ValueError("not a date")
    days = int.from_bytes(data[: len(data) // 2], signed=target == "datetime")
    return date(1900, 1, 1) + timedelta(days)


def _skip(tokens: deque[Token], word: str) -> bool:
    is_next = bool(tokens) and not tokens[0].is_string and tokens[0].text.lower() == word
    if is_next:
        tokens.popleft()
    return is_next
