"""The names and types of columns, as CREATE TABLE declares them and INSERT lists them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from extractors.text.decoding import without_surrogates

NAME = r"""(?:`[^`\n]{1,256}+`|"[^"\n]{1,256}+"|\[[^\]\n]{1,256}+\]|'\w{1,256}+'|[\w$#@]{1,256}+)"""
QUALIFIED_NAME = rf"{NAME}(?:\.\.?{NAME}){{0,3}}+"

_NAME = re.compile(NAME)
_DEFINITION_TOKEN = re.compile(
    rf"(?P<comment>--.*|#\s.*|/\*(?s:.{{0,2000}}?)\*/)|{NAME}|'(?:[^'\\\n]|\\.){{0,2000}}+'|\s+|."
)
_CONSTRAINT = re.compile(
    r"(?:constraint|unique|fulltext|spatial|like|(?:primary|foreign)\s+key|period\s+for)\b"
    rf"|(?:check|exclude\s+using\s+\w+)\s*\(|(?:key|index)\b\s*(?:{NAME}\s*)?\((?!\d)",
    re.IGNORECASE,
)
_TYPE = re.compile(r"\s*[\[\"]?(?P<type>\w*)[\]\"]?(?:\s+varying)?\s*(?:\((?P<width>\d{1,9})\b)?")
_REQUIRED = re.compile(r"\b(?:not\s+null|primary\s+key)\b")
_COMPUTED = re.compile(r"\bidentity\b|\bas\s*\(")


class Column(NamedTuple):
    name: str
    type: str = ""  # its first word in lower case; empty where the script does not declare it
    width: int | None = None  # the most characters that it takes
    is_required: bool = False
    is_unsigned: bool = False
    is_computed: bool = False  # so an INSERT may leave it out without saying so


class Table(NamedTuple):
    name: str
    qualified_name: str
    columns: tuple[Column, ...]  # in the order of a row's values; none if nothing names them


class Schema:
    """The tables that a script has declared so far."""

    def __init__(self) -> None:
        self._declared: dict[str, tuple[Column, ...]] = {}
        self.table = lru_cache(maxsize=256)(self._table)

    def declare(self, name: str, text: str, start: int) -> None:
        """Note a table whose definitions start at this offset, after their opening bracket."""
        definitions = (each for each in _definitions(text, start) if not _CONSTRAINT.match(each))
        columns = tuple(filter(None, map(_column, definitions)))
        self._declared |= dict.fromkeys(_keys(_names(name)), columns)
        self.table.cache_clear()

    def _table(self, name: str, listed: str | None, width: int) -> Table:
        """Give the table for a row of `width` values, from what its statement says of it."""
        names = _names(name)
        columns = next(filter(None, map(self._declared.get, _keys(names))), ())
        if listed:
            by_name = {column.name.lower(): column for column in columns}
            columns = tuple(by_name.get(each.lower(), Column(each)) for each in _names(listed))
        elif width == sum(not column.is_computed for column in columns):
            columns = tuple(column for column in columns if not column.is_computed)
        return Table(names[-1], ".".join(names), columns)


def _keys(names: list[str]) -> list[str]:
    """Two schemas may each have a table of this name, and a statement may leave the schema out."""
    return [".".join(names[-2:]).lower(), names[-1].lower()]


def _names(text: str) -> list[str]:
    """
    >>> _names('[dbo].[Staff List]'), _names('id, "born"')
    (['dbo', 'Staff List'], ['id', 'born'])
    """
    return [
        name[1:-1] if name[0] in "`\"['" else name
        for name in _NAME.findall(without_surrogates(text))
    ]


def _definitions(text: str, start: int) -> Iterator[str]:
    """Split at the commas that stand in no brackets, and leave out comments."""
    words: list[str] = []
    depth = 0
    for token in _DEFINITION_TOKEN.finditer(text, start):
        word = " " if token["comment"] else token[0]
        depth += (word == "(") - (word == ")")
        is_last = depth < 0 or word == ";" or word.lower() == "create"
        if is_last or (word == "," and not depth):
            yield "".join(words).strip()
            words.clear()
        else:
            words.append(word)
        if is_last:
            return


def _column(definition: str) -> Column | None:
    """
    >>> _column("[Born] [varchar](10) NOT NULL")[:4]
    ('Born', 'varchar', 10, True)
    """
    name = _NAME.match(definition)
    rest = definition[name.end() :].lower() if name else ""
    declared = _TYPE.match(rest)
    if not name or not declared:
        return None
    has_width = declared["width"] and "char" in declared["type"]
    return Column(
        _names(name[0])[0],
        declared["type"],
        int(declared["width"]) if has_width else None,
        is_required=_REQUIRED.search(rest) is not None,
        is_unsigned="unsigned" in rest or declared["type"] == "tinyint",
        is_computed=_COMPUTED.search(rest) is not None,
    )
