"""SQLite databases: the stored and deleted rows of every table. Views and triggers are not run."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import IO

import apsw

from extractors.blocks import DELETED_ROWS, Gap, Place, Status
from extractors.data.sqlite_cells import Table
from extractors.data.sqlite_deleted import read_deleted
from extractors.data.sqlite_files import connected
from extractors.data.sqlite_pages import Pages
from extractors.disk import open_beside
from extractors.failures import UnreadableError, damaged, guarded
from extractors.limits import MAX_MARKUP_BYTES, MIB, too_large
from extractors.source import Piece, Source
from extractors.tables.datasets import dataset_pieces
from extractors.text.decoding import decode
from extractors.text.lines import prose_blocks
from extractors.text.remnants import KnownValues

_HEADER = struct.Struct(">16xHB5xII60xI")
_WRITE_AHEAD = 2
# Virtual tables have no pages. Of the tables behind a full-text one, all but one are its index.
_TABLES = r"""
    SELECT name FROM sqlite_schema AS t
    WHERE type = 'table' AND rootpage > 0 AND name NOT LIKE 'sqlite\_%' ESCAPE '\' AND NOT EXISTS (
        SELECT 1 FROM sqlite_schema AS v WHERE v.type = 'table' AND v.rootpage = 0 AND t.name IN (
            v.name || '_data', v.name || '_idx', v.name || '_docsize', v.name || '_stat',
            v.name || '_segdir', v.name || '_segments', v.name || '_node'))
"""
_STORED_COLUMNS = "SELECT name, upper(type), pk FROM pragma_table_xinfo(?) WHERE hidden != 2"
_IS_WITHOUT_ROW_IDS = "SELECT count(*) FROM pragma_index_info(?)"
_ROOTS = (
    "SELECT rootpage, name FROM sqlite_schema WHERE typeof(rootpage) = 'integer' AND rootpage > 1"
)
# Text comes as bytes, since it may be in any encoding; so BLOBs come as hexadecimal text.
_SWAPPED = (
    "CASE typeof({0}) WHEN 'text' THEN CAST({0} AS BLOB) WHEN 'blob' THEN hex({0}) ELSE {0} END"
)
_UNREAD_LOG = Gap(Status.FAILED, "the database's write-ahead log cannot be opened")


def read(source: Source) -> Iterator[Piece]:
    header = source.file.read(_HEADER.size)
    page_size, journal, version, pages, pages_valid_for = _HEADER.unpack(header)
    declared_size = (page_size if page_size > 1 else 1 << 16) * pages
    log: IO[bytes] = BytesIO()
    if journal == _WRITE_AHEAD and source.path:
        try:
            log = open_beside(source.path, f"{source.path.name}-wal") or log
        except OSError:
            yield _UNREAD_LOG
    with log:
        is_all_here = version == pages_valid_for and not log.read(1)
        yield from _read_tables(source.file, log)
    if is_all_here and declared_size > source.size:
        raise damaged()


def _read_tables(file: IO[bytes], log: IO[bytes]) -> Iterator[Piece]:
    tables: list[Table] = []
    known = KnownValues()
    with connected(file, log) as database:
        database.limit(apsw.SQLITE_LIMIT_LENGTH, 2 * MAX_MARKUP_BYTES)
        database.config(apsw.SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1)  # goes on past damage
        names = [str(name) for (name,) in database.execute(_TABLES)]
        for name in names:
            yield from guarded(_read_table(database, name, tables, known), Place(sheet=name))
        yield from prose_blocks(names, Place(part="table names"))
        roots = {int(root): str(name) for root, name in database.execute(_ROOTS)}
        again = (row for table in tables for row in _intact_rows(database, table))
        deleted = read_deleted(Pages(file, log), roots, tables, known, again)
        yield from guarded(deleted, DELETED_ROWS)


def _intact_rows(database: apsw.Connection, table: Table) -> Iterator[list[object]]:
    """For a second pass over a table, whose damage has been reported by the first."""
    with suppress(apsw.Error, UnreadableError):
        yield from _rows(database, table.name, list(table.columns))


def _read_table(
    database: apsw.Connection, name: str, tables: list[Table], known: KnownValues
) -> Iterator[Piece]:
    """Adds the table to `tables`, and its values to `known`."""
    columns = list(database.execute(_STORED_COLUMNS, [name]))
    names = [str(column) for column, _, _ in columns]
    if database.execute(_IS_WITHOUT_ROW_IDS, [name]).get:  # its key is stored first
        columns.sort(key=lambda column: column[2] or len(names) + 1)
    stored_names, types, _ = zip(*columns, strict=True)
    tables.append(Table(name, stored_names, types))
    yield from dataset_pieces(names, _noted(_rows(database, name, names), known), Place(sheet=name))


def _noted(rows: Iterator[list[object]], known: KnownValues) -> Iterator[list[object]]:
    for row in rows:
        known.note(row)
        yield row


def _rows(database: apsw.Connection, table: str, names: list[str]) -> Iterator[list[object]]:
    encoding = database.pragma("encoding")
    columns = ", ".join(_SWAPPED.format(_quoted(name)) for name in names)
    try:
        for row in database.execute(f"SELECT {columns} FROM {_quoted(table)} NOT INDEXED"):
            yield [_swapped_back(value, encoding) for value in row]
    except apsw.TooBigError as error:
        raise too_large("MiB in a value", MAX_MARKUP_BYTES // MIB) from error


def _swapped_back(value: object, encoding: str) -> object:
    if isinstance(value, bytes):
        return decode(value, encoding)
    return bytes.fromhex(value) if isinstance(value, str) else value


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
