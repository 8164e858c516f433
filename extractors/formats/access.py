"""Access databases, from 2000 on: tables, deleted rows, attachments, links, queries and code."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from pyopenvba.access import AccessDatabase, ComplexColumn
from pyopenvba.access._complex import decode_file_data

from extractors.binary import u32
from extractors.blocks import DELETED_ROWS, WHOLE_FILE, PartKind, Place, Status
from extractors.data.access_rows import Row, Rows
from extractors.failures import UnreadableError, damaged, encrypted, guarded
from extractors.limits import MAX_IN_MEMORY_BYTES, Budget
from extractors.source import Member, Piece, Source
from extractors.tables.datasets import dataset_pieces
from extractors.text.lines import prose_blocks
from extractors.text.stories import story_place

PAGE_BYTES = 4096
QUERIES = Place(part="queries", hidden=True)
MACROS = Place(part=PartKind.MACROS, hidden=True)

_VERSION_OFFSET, _ACCESS_97 = 0x14, 0
_ROW_PAGE_TYPES, _OWNER_OFFSET = (0x01, 0x09), 4  # a page in use, and one whose last row has gone
_LISTS_TABLE = "MSysComplexColumns"  # which an MDB does not have

Lists = dict[str, dict[object, list[object]]]  # by column and row


def read(source: Source) -> Iterator[Piece]:
    data = source.read_whole(MAX_IN_MEMORY_BYTES)
    if data[_VERSION_OFFSET] == _ACCESS_97:
        raise UnreadableError(Status.UNSUPPORTED, "a database that is not read: Access 97")
    database = AccessDatabase(data[: len(data) - len(data) % PAGE_BYTES])
    pages = _row_pages(data)
    del data  # the library has a copy
    if database.header.encoding_key:  # a password alone, in an MDB, hides nothing
        raise encrypted()
    names = database.table_names()
    for name in names:
        table_pieces = _read_table(database, name, pages, source.budget)
        yield from guarded(table_pieces, Place(sheet=name))
    yield from prose_blocks(names, Place(part="table names"))
    links = (f"{entry.database}\n{entry.connect}" for entry in database.catalog())
    yield from prose_blocks(dict.fromkeys(links), story_place(WHOLE_FILE, PartKind.LINKS))
    yield from guarded(prose_blocks(_queries(database), QUERIES), QUERIES)
    yield from guarded(prose_blocks(_code(database), MACROS), MACROS)
    if source.size % PAGE_BYTES:
        raise damaged()


def _row_pages(data: bytes) -> dict[int, list[int]]:
    """Give the numbers of the pages that have or had rows, by the page that defines their table."""
    pages = defaultdict(list)
    for number in range(len(data) // PAGE_BYTES):
        if data[number * PAGE_BYTES] in _ROW_PAGE_TYPES:
            pages[u32(data, number * PAGE_BYTES + _OWNER_OFFSET)].append(number)
    return pages


def _read_table(
    database: AccessDatabase, name: str, pages: dict[int, list[int]], budget: Budget
) -> Iterator[Piece]:
    table = database.table(name)
    files: list[Row] = []
    has_lists = _LISTS_TABLE in database.table_names(include_system=True)
    columns = table.complex_columns() if has_lists else []
    lists = {column.column: _values_by_row(database, column, files) for column in columns}
    rows, names = Rows(table), table.column_names
    yield from dataset_pieces(names, _cells(rows.live(), lists, budget), Place(sheet=name))
    deleted = rows.deleted(map(database.store.read, pages.get(table.definition.page, ())))
    if first := next(deleted, None):
        place = replace(DELETED_ROWS, sheet=name)
        yield from dataset_pieces(names, _cells(chain([first], deleted), lists, budget), place)
    for file in files:
        if isinstance(packed := file["FileData"], bytes):
            yield Member.of_bytes(f"{name}/{file['FileName']}", decode_file_data(packed)[1])
    if rows.is_any_lost:
        raise damaged()


def _values_by_row(
    database: AccessDatabase, column: ComplexColumn, files: list[Row]
) -> dict[object, list[object]]:
    """Give the values of a column that has several to a row. Attachments are added to `files`."""
    values: defaultdict[object, list[object]] = defaultdict(list)
    for row in database.table(column.flat_table).rows():
        values[row[column.key_column]].append(row.get("FileName", row.get("Value")))
        if column.is_attachment:
            files.append(row)
    return values


def _cells(rows: Iterable[Row], lists: Lists, budget: Budget) -> Iterator[list[object]]:
    for row in rows:
        # Damaged rows may all point to one long value.
        budget.spend_bytes(sum(len(each) for each in row.values() if isinstance(each, str | bytes)))
        yield [lists[name].get(value) if name in lists else value for name, value in row.items()]


def _queries(database: AccessDatabase) -> Iterator[str]:
    """Give their conditions, which may name someone, and their connections."""
    for query in database.queries():
        for row in query.rows:
            yield from filter(None, (row.name1, row.expression))


def _code(database: AccessDatabase) -> Iterator[str]:
    if database.has_vba_project():
        yield from (module.source for module in database.modules())
