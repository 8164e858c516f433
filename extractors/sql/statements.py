"""Finds the statements that hold rows, and passes all else on as text.

Only rows are parsed. A stray quote or a statement of an unknown dialect elsewhere therefore costs
nothing, and a malformed row costs only itself.
"""

import re
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import NamedTuple

from extractors.source import Source
from extractors.sql.schema import NAME, QUALIFIED_NAME, Schema, Table
from extractors.sql.script import LOOKAHEAD_CHARACTERS, Script
from extractors.sql.strings import Escaping
from extractors.sql.values import (
    COMMENT,
    Form,
    MalformedRowError,
    Value,
    Values,
    copied_values,
    listed_values,
)
from extractors.text.decoding import without_surrogates

REREAD_CHARACTERS = 4_000  # a malformed row may have run on into so much of those after it

_FLAGS = re.IGNORECASE | re.VERBOSE | re.DOTALL
_TARGET = rf"(?P<table>{QUALIFIED_NAME})\s*+(?:\((?P<columns>(?:\s*+{NAME}\s*+,?)++)\)\s*+)?"
_INSERT = re.compile(
    rf"""(?:(?:insert|replace)\s++
        (?:(?:or\s+\w+|ignore|delayed|(?:low|high)_priority|all|into)\b\s*+){{0,4}}+|into\b\s*+)
    {_TARGET}(?:overriding\s+\w+\s+value\s+)?values?\s*+""",
    _FLAGS,
)
_COPY = re.compile(rf"copy\s++{_TARGET}from\s+stdin\s*;[ \t]*\r?\n", _FLAGS)
_CREATE = re.compile(
    rf"""create\s++(?:\w++\s++){{0,4}}?table\b\s*+(?:if\s+not\s+exists\b\s*+)?
    (?P<table>{QUALIFIED_NAME})\s*+\(""",
    _FLAGS,
)
# The version and platform of mysqldump, which pass for a name and a code.
_BANNER = re.compile(r"Distrib \d+\.\d+\.\d+(?:[\w.-]*, for [\w.-]+ \(\w+\))?")
_KEYWORD = re.compile(r"\b(?:insert|replace|into|copy|create|distrib)\b", re.IGNORECASE)
_ROW_OR_KEYWORD = re.compile(rf"(?<=\))\s{{0,99}}+,(?=\s*+\()|{_KEYWORD.pattern}", re.IGNORECASE)
_BEFORE_ROW = re.compile(rf"(?:[\s,]++|(?P<comment>{COMMENT}))*+", re.DOTALL)
_STATEMENT_END = re.compile(r"(?:[\s;]++|(?:go|commit)\b(?=[;\r\n]))*+", re.IGNORECASE)
_END_OF_COPY = re.compile(r"\\\.(?:\r?\n|\Z)|\Z")
_BACKSLASHES_ESCAPE = re.compile(
    r"^(?:/\*M?!\d|(?:--|#) (?:MySQL|MariaDB|phpMyAdmin|Adminer.*MySQL)|\) ?ENGINE ?="
    r"|SET standard_conforming_strings = off)",
    re.MULTILINE,
)


class Text(NamedTuple):
    written: str
    line: int


class Syntax(NamedTuple):
    """What stands around rows and says nothing that they do not: `INSERT INTO t VALUES`, `;`."""

    written: str
    has_names: bool = False  # of a table and its columns


class Row(NamedTuple):
    written: str
    line: int
    table: Table
    values: list[Value]
    comments: list[str]  # that stand among its values
    escaping: Escaping  # POSTGRESQL for a line of COPY


Segment = Text | Syntax | Row


def segments(source: Source) -> Iterator[Segment]:
    """Split a script. What its segments hold as `written` joins to the whole of it."""
    with closing(Script(source)) as script:
        schema = Schema()
        is_mysql = _BACKSLASHES_ESCAPE.search(script.text) is not None
        skipped = 0
        while (yield from _text_before(_KEYWORD, script, skipped)):
            text, position, skipped = script.text, script.position, 0
            if insert := _INSERT.match(text, position):
                yield from _inserted(script, schema, insert, is_mysql or "`" in insert[0])
            elif copy := _COPY.match(text, position):
                yield from _copied(script, schema, copy)
            elif banner := _BANNER.match(text, position):
                yield Syntax(script.take(banner.end()))
            else:
                if create := _CREATE.match(text, position):
                    schema.declare(create["table"], text, create.end())
                skipped = 1


def _text_before(
    pattern: re.Pattern[str], script: Script, skipped: int
) -> Generator[Text, None, bool]:
    """Take the text up to the next match, and tell whether there is one."""
    while True:
        found = pattern.search(script.text, script.position + skipped)
        settled = len(script.text) - (0 if script.is_all_read else LOOKAHEAD_CHARACTERS // 2)
        is_found = found is not None and found.start() <= settled
        is_last = is_found or script.is_all_read
        if not is_last:  # a line end is a safer place to stop
            settled = (
                script.text.rfind("\n", settled - LOOKAHEAD_CHARACTERS // 4, settled) + 1 or settled
            )
        end = found.start() if found and is_found else settled
        skipped = max(script.position + skipped - end, 0)
        if end > script.position:
            yield _text(script, end)
        if is_last:
            return is_found


def _text(script: Script, end: int) -> Text:
    line = script.line
    return Text(without_surrogates(script.take(end)), line)


def _inserted(
    script: Script, schema: Schema, insert: re.Match[str], is_mysql: bool
) -> Iterator[Segment]:
    opening: Text | None = _text(script, insert.end())
    is_first = True
    while gap := script.match(_BEFORE_ROW, script.position):
        if not script.text.startswith("(", gap.end()) or not (is_first or "," in gap[0]):
            break
        before = _text(script, gap.end())
        try:
            escaping, (values, comments, end) = _values(script, is_mysql)
        except MalformedRowError as error:
            yield from filter(None, [opening, before])
            skipped = max(error.position - script.position - REREAD_CHARACTERS, 1)
            yield from _text_before(_ROW_OR_KEYWORD, script, skipped)
        else:
            if is_first and _is_code(values):
                yield from filter(None, [opening, before, _text(script, end)])
            else:
                if opening:
                    yield Syntax(opening.written, has_names=True)
                yield before if gap["comment"] else Syntax(before.written)
                table, line = (
                    schema.table(*insert.group("table", "columns"), len(values)),
                    script.line,
                )
                yield Row(script.take(end), line, table, values, comments, escaping)
        opening, is_first = None, False
    if opening:
        yield opening
    elif ending := script.match(_STATEMENT_END, script.position):
        yield Syntax(script.take(ending.end()))


def _values(script: Script, is_mysql: bool) -> tuple[Escaping, Values]:
    """Few scripts say whether a backslash escapes, so a row that fails is read the other way."""
    likely, other = Escaping.STANDARD, Escaping.MYSQL
    if is_mysql:
        likely, other = other, likely
    try:
        return likely, listed_values(script, likely)
    except MalformedRowError:
        return other, listed_values(script, other)


def _is_code(values: list[Value]) -> bool:
    """Tell the INSERT of a procedure or trigger, which has more variables than constants."""
    variables = sum(value.form == Form.EXPRESSION for value in values)
    return 2 * variables > sum(bool(value.text) for value in values)


def _copied(script: Script, schema: Schema, copy: re.Match[str]) -> Iterator[Segment]:
    opening = _text(script, copy.end())
    yield (
        opening
        if _END_OF_COPY.match(script.text, script.position)
        else Syntax(opening.written, has_names=True)
    )
    while not (ending := _END_OF_COPY.match(script.text, script.position)):
        values, comments, end = copied_values(script)
        table, line = schema.table(*copy.group("table", "columns"), len(values)), script.line
        yield Row(script.take(end), line, table, values, comments, Escaping.POSTGRESQL)
    yield Syntax(script.take(ending.end()))
