"""A database's deleted and overwritten rows, as hidden tables."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import cast

from extractors.blocks import DELETED_ROWS, Place
from extractors.data.sqlite_cells import Row, Table, recovered
from extractors.data.sqlite_pages import TABLE_LEAF, Pages
from extractors.encoded.content import is_document, is_text
from extractors.source import Member, Piece
from extractors.tables.datasets import dataset_pieces
from extractors.text.lines import cut, prose_blocks
from extractors.text.remnants import KnownValues, not_within, text_runs

SCHEMA = Table(
    "sqlite_schema", ("type", "name", "table", "root", "sql"), ("TEXT",) * 3 + ("INT", "TEXT")
)

MAX_CHECKED_CHARACTERS = 4_000_000
BATCH_BYTES = 1 << 20

_BRACKETS = re.compile(r"\([^()]*\)")
_COLUMN = re.compile(r"""\s*(?:["'`\[](.*?)["'`\]]|(\w+))\s*(\w*)""")
_CONSTRAINTS = frozenset({"CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "FOREIGN"})


def read_deleted(
    pages: Pages,
    roots: Mapping[int, str],
    tables: Sequence[Table],
    known: KnownValues,
    live_rows: Iterable[Sequence[object]],
) -> Iterator[Piece]:
    """Rows are gathered by table, a batch at a time, and what is left of others is plain text.

    `live_rows` is gone through only to tell whether such a fragment is of a row that was moved.
    """
    batch: dict[Table | None, list[Row]] = {}
    fragments: list[str] = []
    size = fragments_size = 0
    for found in _remains(pages, roots, list(tables)):
        if isinstance(found, str):
            is_new = known.adds_to([found])
            if is_new and fragments_size < MAX_CHECKED_CHARACTERS:
                fragments.append(found)
                fragments_size += len(found)
            elif is_new:
                yield from prose_blocks([found], DELETED_ROWS)
        elif known.adds_to(found[1]):
            batch.setdefault(found[0], []).append(found[1])
            size += sum(len(value) if isinstance(value, str | bytes) else 8 for value in found[1])
        if size > BATCH_BYTES:
            yield from _pieces(batch)
            batch, size = {}, 0
    yield from _pieces(batch)
    yield from prose_blocks(not_within(fragments, _as_stored(live_rows)), DELETED_ROWS)


def _remains(
    pages: Pages, roots: Mapping[int, str], tables: list[Table]
) -> Iterator[tuple[Table | None, Row] | str]:
    """The schema comes first, so that a dropped table's columns are known before its rows."""
    by_name = {table.name: [table] for table in (SCHEMA, *tables)}
    for area in pages.unused_areas({1: SCHEMA.name, **roots}):
        candidates = by_name.get(area.owner or "", tables if area.kind == TABLE_LEAF else [])
        for found in recovered(area, candidates, pages):
            if isinstance(found, list) and _is_of_schema(found):
                if found[0] == "table" and str(found[1]) not in by_name:
                    tables.append(_declared_table(str(found[1]), str(found[-1])))
                    by_name[str(found[1])] = tables[-1:]
            elif area.owner != SCHEMA.name:
                values: Row = found if isinstance(found, list) else []
                for unknown in filter(_is_binary, values) if values else [found]:
                    yield from text_runs(cast(bytes, unknown), pages.encoding)
                row = [None if _is_binary(value) else value for value in values]
                table = _likeliest(candidates, row) if row else None
                # Two numbers with no column name may as well be chance.
                if table or len(row) > 2 or any(isinstance(each, str | bytes) for each in row):
                    yield table, row


def _is_of_schema(row: Row) -> bool:
    return len(row) == len(SCHEMA.columns) and row[0] in ("table", "index", "view", "trigger")


def _as_stored(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The rows' text in large pieces, with nothing between a row's values, as in the file."""
    return cut("".join(value for value in row if isinstance(value, str)) + "\n" for row in rows)


def _likeliest(tables: Sequence[Table], row: Row) -> Table | None:
    """A wrong column name would mislead, so a row that fits two tables alike gets neither."""
    wide_enough = (table for table in tables if len(table.columns) >= len(row))
    ranked = sorted(wide_enough, key=lambda table: table.likeness(row), reverse=True)
    if len(tables) == 1 or not ranked:
        return next(iter(ranked), None)
    _, best = next(groupby(ranked, lambda table: table.likeness(row)))
    is_clear = len({table.columns for table in best}) == 1
    return ranked[0] if is_clear and len(ranked[0].columns) == len(row) else None


def _declared_table(name: str, statement: str) -> Table:
    """
    >>> _declared_table("t", 'CREATE TABLE t ("last name" char(9), n, UNIQUE (n))')
    Table(name='t', columns=('last name', 'n'), types=('CHAR', ''))
    """
    body, removed = statement.partition("(")[2], 1
    while removed:
        body, removed = _BRACKETS.subn("", body)
    found = filter(None, map(_COLUMN.match, body.split(",")))
    columns = [each for each in found if (each[2] or "").upper() not in _CONSTRAINTS]
    names = tuple(column[1] or column[2] or "" for column in columns)
    return Table(name, names, tuple(column[3].upper() for column in columns))


def _pieces(batch: Mapping[Table | None, list[Row]]) -> Iterator[Piece]:
    for table, rows in batch.items():
        place = replace(DELETED_ROWS, sheet=table.name if table else "")
        pieces = dataset_pieces(table.columns, rows, place) if table else _nameless(rows, place)
        for piece in pieces:
            yield replace(piece, hidden=True) if isinstance(piece, Member) else piece


def _nameless(rows: list[Row], place: Place) -> Iterator[Piece]:
    lines = (
        "\t".join(str(value) for value in row if value and not isinstance(value, bytes))
        for row in rows
    )
    yield from prose_blocks(lines, place)
    if binary := [[value] for row in rows for value in row if isinstance(value, bytes)]:
        yield from dataset_pieces([""], binary, place)


def _is_binary(value: object) -> bool:
    return isinstance(value, bytes) and not (is_document(value) or is_text(value))
