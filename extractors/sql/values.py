"""Reads the values of one row: a list in brackets after VALUES, or a line after COPY."""

import re
from enum import Enum, auto
from typing import NamedTuple

from extractors.encoded.content import MIN_FILE_BYTES, MIN_TEXT_FILE_BYTES
from extractors.identity.magic import MAGIC_BYTES, starts_document
from extractors.limits import MAX_COLUMNS
from extractors.sql.expressions import NUMBER, Constant, Token, Typed, evaluate
from extractors.sql.script import Script
from extractors.sql.strings import Escaping, body_pattern, unescaped
from extractors.tables.datasets import MAX_KEY_BYTES
from extractors.text.decoding import without_surrogates

MAX_DEPTH = 32  # of the brackets in one value
MAX_TOKENS = 200_000  # of one value
COMMENT = r"--[^\n]*+|\#\s[^\n]*+|/\*.*?(?:\*/|\Z)"


class Form(Enum):
    TEXT = auto()
    TYPED = auto()  # a number, or a date that is marked as one
    BINARY = auto()
    EXPRESSION = auto()  # not a constant; its text is as it is written


class Value(NamedTuple):
    """Offsets count from the start of the row."""

    start: int
    end: int
    text: str
    form: Form


class Values(NamedTuple):
    values: list[Value]
    comments: list[str]
    end: int  # of the row, in the script's text


class MalformedRowError(Exception):
    def __init__(self, position: int) -> None:
        self.position = position  # how far the row was read


def _token_pattern(escaping: Escaping) -> re.Pattern[str]:
    """A string that is not closed runs to the end. No word touches one, as in 'O'Neill'."""
    single, double = (body_pattern(quote, escaping) for quote in "'\"")
    return re.compile(
        rf"""\s*+(?P<token>(?P<comment>{COMMENT})
        |(?:[eE]'(?P<postgresql>{body_pattern("'", Escaping.POSTGRESQL)})(?:'|\\?\Z)
          |[xX]'(?P<hex>[0-9a-fA-F]*+)(?:'|\Z)
          |[nN]?[qQ]'(?P<oracle>\[.*?\]|\{{.*?\}}|\(.*?\)|<.*?>|(?P<mark>[^\s\[{{(<]).*?(?P=mark)
            |.*+\Z)(?:'|\Z)
          |\$(?P<tag>(?:[^\W\d]\w*+)?)\$(?P<dollar>.*?)(?:\$(?P=tag)\$|\Z)
          |(?:[nNbB]|_\w++\ ?)?'(?P<single>{single})(?:'|\\?\Z)
          |"(?P<double>{double})(?:"|\\?\Z)
         )(?![\w'"])
        |(?i:date|timestamp)(?=')|(?:[-+]?[\w.]++(?:(?<=\d[eE])[-+]\d++)?|\[\w++\])(?!['"])
        |\|\||::|[^\w\s'";])""",
        re.VERBOSE | re.DOTALL,
    )


_IN_LISTS = (Escaping.STANDARD, Escaping.MYSQL)
_TOKENS = {escaping: _token_pattern(escaping) for escaping in _IN_LISTS}
# Nearly every value is one of these, and needs no tokens.
_PLAIN_VALUES = {
    escaping: re.compile(
        rf"""\s*+(N?'({body_pattern("'", escaping)})'|({NUMBER.pattern})|NULL)\s*+([,)])""", re.S
    )
    for escaping in _IN_LISTS
}
_LINE = re.compile(r"([^\r\n]*+)(?:\r?\n?)")
_BYTEA = re.compile(r"\\x(?:[0-9a-fA-F]{2})++")
_TEXT_DOCUMENTS = ("<", "{", "\ufeff")


def listed_values(script: Script, escaping: Escaping) -> Values:
    """Read the list whose opening bracket is at the script's position, and take nothing."""
    origin, plain_value = script.position, _PLAIN_VALUES[escaping].match
    values: list[Value] = []
    comments: list[str] = []
    position, separator = origin + 1, ","
    while separator == "," and len(values) < MAX_COLUMNS:
        if plain := plain_value(script.text, position):
            _, string, number, separator = plain.groups()
            (start, end), position = plain.span(1), plain.end()
            if string:
                text, form = _shown(_string(string, "'", escaping, script))
            else:
                text, form = (number, Form.TYPED) if number else ("", Form.TEXT)
        else:
            tokens, start, end, position = _expression(script, position, escaping, comments)
            separator, constant = script.text[position - 1], evaluate(tokens)
            text, form = _shown(script.text[start:end] if constant is None else constant)
            form = Form.EXPRESSION if constant is None else form
        values.append(Value(start - origin, end - origin, text, form))
    if separator != ")":
        raise MalformedRowError(position)
    return Values(values, comments, position)


def copied_values(script: Script) -> Values:
    """Read the line at the script's position, and take nothing."""
    line = script.match(_LINE, script.position)
    assert line
    values, start = [], 0
    for field in line[1].split("\t"):
        text = "" if field == r"\N" else unescaped(field, "", Escaping.POSTGRESQL)
        values.append(Value(start, start + len(field), *_shown(text)))
        start += len(field) + 1
    return Values(values, [], line.end())


def _expression(
    script: Script, position: int, escaping: Escaping, comments: list[str]
) -> tuple[list[Token], int, int, int]:
    """Give a value's tokens, its start and end, and the end of the comma or bracket after it."""
    tokens: list[Token] = []
    start = end = position
    depth = 0
    while depth <= MAX_DEPTH and len(tokens) < MAX_TOKENS:
        if not (found := script.match(_TOKENS[escaping], position)):
            break
        position, written = found.end(), found["token"]
        if found["comment"]:
            comments.append(written)
        elif not depth and written in (",", ")"):
            return tokens, start, end, position
        else:
            depth += (written in ("(", "[")) - (written in (")", "]"))
            start, end = start if tokens else found.start("token"), position
            tokens.append(_token(found, escaping, script))
    raise MalformedRowError(position)


def _token(found: re.Match[str], escaping: Escaping, script: Script) -> Token:
    if found["hex"] is not None:
        return Token(f"0x{found['hex']}")
    if found["oracle"] is not None:
        return Token(found["oracle"][1:-1], is_string=True)
    if found["dollar"] is not None:
        return Token(found["dollar"], is_string=True)
    if found["postgresql"] is not None:
        return Token(unescaped(found["postgresql"], "'", Escaping.POSTGRESQL), is_string=True)
    for group, quote in (("single", "'"), ("double", '"')):
        if found[group] is not None:
            string = _string(found[group], quote, escaping, script)
            is_key = found["token"].startswith("_binary") and len(string) <= MAX_KEY_BYTES
            if is_key and isinstance(string, str):
                string = string.encode(script.encoding, script.errors)
            return Token(string, True) if isinstance(string, str) else Token(f"0x{string.hex()}")
    return Token(found["token"])


def _string(body: str, quote: str, escaping: Escaping, script: Script) -> Constant:
    """Give a string's text, or the bytes of a file that MySQL has written as a string."""
    text = unescaped(body, quote, escaping)
    if len(text) >= MIN_FILE_BYTES and escaping == Escaping.MYSQL:
        opening = text[:MAGIC_BYTES].encode(script.encoding, script.errors)
        if starts_document(opening) and not text.startswith(_TEXT_DOCUMENTS):
            return text.encode(script.encoding, script.errors)
    return text


def _shown(constant: Constant) -> tuple[str, Form]:
    """Bytes are shown as the short text that they are, or in hex, which is decoded later."""
    if isinstance(constant, str):
        if not (constant.startswith("\\x") and _BYTEA.fullmatch(constant)):
            form = Form.TYPED if isinstance(constant, Typed) else Form.TEXT
            return constant if constant.isascii() else without_surrogates(constant), form
        constant = bytes.fromhex(constant[2:])
    if len(constant) < MIN_TEXT_FILE_BYTES:
        text = constant.decode(errors="surrogateescape")
        if text.isprintable():
            return text, Form.BINARY
    return f"0x{constant.hex()}", Form.BINARY
