"""Writes a new value in an old one's place, in a form that its column accepts."""

import re

from extractors.sql.code import Kind
from extractors.sql.expressions import NUMBER
from extractors.sql.schema import Column
from extractors.sql.statements import Row
from extractors.sql.strings import Escaping, escaped
from extractors.sql.values import Form

NO_ONES_BIRTHDAY = "1800-01-01"

_NUMBER_TYPE = re.compile(
    r"(?:tiny|small|medium|big)?(?:int|serial)|num|dec|float|double|real|money"
)
_DATE_TYPE = re.compile(r"(?:small)?date|timestamp")
_ADDRESS_TYPE = re.compile(r"inet|cidr")
_OTHER_STRICT_TYPE = re.compile(r"time|year|uuid|uniqueidentifier|macaddr|enum")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[ T][\d:.+]+)?")
_HEX_DIGITS = re.compile(r"""(?i)(\b0x|^x'|'\\\\?x|^\\\\x|\(\s*')[0-9a-f]+(?=['\s),|]|$)""")
_BYTES_AS_THEY_ARE = re.compile(r"(?:_\w+ ?)?'(?!\\+x)")
_STRING = re.compile(r"'(?:[^']|'')*+'")
_LONE_QUOTE = re.compile(r"(\\.|'')|'")
_ORACLE_DATE = re.compile(r"to_date|to_timestamp|date|timestamp", re.IGNORECASE)


def literal(text: str, row: Row, number: int) -> str:
    """Give what to write for the row's value of this number, so that it holds the text."""
    start, end, old, form = row.values[number]
    written, columns = row.written[start:end], row.table.columns
    column = columns[number] if number < len(columns) else Column("")
    is_copied = row.escaping == Escaping.POSTGRESQL
    null = r"\N" if is_copied else "NULL"
    if form == Form.BINARY:
        return _in_hex(text, written)
    if form == Form.EXPRESSION:  # it still runs if only its strings have changed
        return text if _STRING.sub("", text) == _STRING.sub("", old) else null
    if (form == Form.TYPED or _is_strict(column, old)) and not _is_alike(text, old):
        if not column.is_required:
            return null
        text = _blank(column, text)
        written = "DATE " if _ORACLE_DATE.match(written) else ""
        return text if is_copied or NUMBER.fullmatch(text) else f"{written}'{text}'"
    text = _shortened(text, max(column.width or len(text), len(old)))
    if is_copied:
        return escaped(text, "", row.escaping)
    if written == old:  # a number
        return text
    before, after = ("'" + escaped(each, "'", row.escaping) + "'" for each in (old, text))
    head, found, tail = written.partition(before)
    if found and not head.endswith(("e", "E")):  # which escapes in a way of its own
        return head + after + tail
    return f"N{after}" if written.startswith("N'") else after


def in_code(text: str, old: str, kind: Kind) -> str:
    """Give what to write for a token outside the rows, so that its statement stays valid.

    >>> in_code("<PERSON-1>", "ann", Kind.WORD), in_code("'O'Hara'", "'Ann'", Kind.STRING)
    ('PERSON_1', "'O''Hara'")
    """
    match kind:
        case Kind.KEYWORD | Kind.SIGNS:
            return old
        case Kind.WORD if old.isdigit():
            return _digits(text)
        case Kind.WORD:
            return re.sub(r"\W", "_", text.strip("<>")) or "_"
        case Kind.STRING if len(text) > 1 and text[0] == text[-1] == "'":
            return "'" + _LONE_QUOTE.sub(lambda each: each[1] or "''", text[1:-1]) + "'"
        case _:
            return text


def _is_strict(column: Column, old: str) -> bool:
    """Tell whether the column refuses free text. Of one that is not declared, a date tells."""
    if not column.type:
        return _ISO_DATE.fullmatch(old) is not None
    types = (_NUMBER_TYPE, _DATE_TYPE, _ADDRESS_TYPE, _OTHER_STRICT_TYPE)
    return any(each.match(column.type) for each in types)


def _is_alike(text: str, old: str) -> bool:
    """Tell whether a column that took the old number or date takes the new one.

    >>> _is_alike("21-APR-85", "9-MAR-84"), _is_alike("<DATE>", "9-MAR-84")
    (True, False)
    """
    if _ISO_DATE.fullmatch(text) and _ISO_DATE.fullmatch(old):  # with or without a time
        return True
    return len({re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", each)) for each in (text, old)}) == 1


def _blank(column: Column, text: str) -> str:
    """Give a value that says nothing, for a column that must have one."""
    if _DATE_TYPE.match(column.type):
        return NO_ONES_BIRTHDAY
    if _ADDRESS_TYPE.match(column.type):
        return "::"
    return _digits(text) if column.is_unsigned else f"-{_digits(text)}"  # no other key is negative


def _digits(text: str) -> str:
    """The number of a tag keeps keys apart."""
    return "".join(re.findall("[0-9]", text)) or "0"


def _shortened(text: str, width: int) -> str:
    """Take out the middle, since the number at a tag's end tells it from others.

    >>> _shortened("<NATIONAL_ID-12>", 9)
    '<NATD-12>'
    """
    return text if len(text) <= width else text[: width // 2] + text[width // 2 - width :]


def _in_hex(text: str, written: str) -> str:
    digits = iter([text.encode().hex()])  # the first of several joined literals takes them all
    if _BYTES_AS_THEY_ARE.match(written) or not _HEX_DIGITS.search(written):
        return f"0x{next(digits)}"
    return _HEX_DIGITS.sub(lambda old: old[1] + next(digits, ""), written)
