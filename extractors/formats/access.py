"""Access databases, from 2000 on: tables, attachments, links, queries and code. None is run."""

from collections import defaultdict
from collections.abc import Iterator

from pyopenvba.access import AccessDatabase, ComplexColumn, Table
from pyopenvba.access._complex import decode_file_data

from extractors.blocks import WHOLE_FILE, Place, Status
from extractors.failures import UnreadableError, damaged, encrypted, guarded
from extractors.limits import MAX_IN_MEMORY_BYTES, Budget
from extractors.source import Member, Piece, Source
from extractors.tables.datasets import dataset_pieces
from extractors.text.lines import prose_blocks
from extractors.text.stories import LINKS, story_place

PAGE_BYTES = 4096
QUERIES = Place(part="queries", hidden=True)
MACROS = Place(part="macros", hidden=True)

_VERSION_OFFSET, _ACCESS_97 = 0x14, 0


def read(source: Source) -> Iterator[Piece]:
    data = source.read_whole(MAX_IN_MEMORY_BYTES)
    if data[_VERSION_OFFSET] == _ACCESS_97:
        raise UnreadableError(Status.UNSUPPORTED, "a database that is not read: Access 97")
    database = AccessDatabase(data[: len(data) - len(data) % PAGE_BYTES])
    del data  # the library has a copy
    if database.header.encoding_key:  # a password alone, in an MDB, hides nothing
        raise encrypted()
    names = database.table_names()
    for name in names:
        yield from guarded(_read_table(database, name, source.budget), Place(sheet=name))
    yield from prose_blocks(names, Place(part="table names"))
    links = (f"{entry.database}\n{entry.connect}" for entry in database.catalog())
    yield from prose_blocks(dict.fromkeys(links), story_place(WHOLE_FILE, LINKS))
    yield from guarded(prose_blocks(_queries(database), QUERIES), QUERIES)
    yield from guarded(prose_blocks(_code(database), MACROS), MACROS)
    if source.size % PAGE_BYTES:
        raise damaged()


def _read_table(database: AccessDatabase, name: str, budget: Budget) -> Iterator[Piece]:
    table = database.table(name)
    lists: dict[str, dict[object, list[object]]] = {}
    files: list[dict[str, object]] = []
    for column in table.complex_columns():
        lists[column.column] = _values_by_row(database, column, files)
    yield from dataset_pieces(table.column_names, _rows(table, lists, budget), Place(sheet=name))
    for file in files:
        if isinstance(packed := file["FileData"], bytes):
            yield Member.of_bytes(f"{name}/{file['FileName']}", decode_file_data(packed)[1])


def _values_by_row(
    database: AccessDatabase, column: ComplexColumn, files: list[dict[str, object]]
) -> dict[object, list[object]]:
    """Give the values of a column that has several to a row. Attachments are added to `files`."""
    values: defaultdict[object, list[object]] = defaultdict(list)
    for row in database.table(column.flat_table).rows():
        values[row[column.key_column]].append(row.get("FileName", row.get("Value")))
        if column.is_attachment:
            files.append(row)
    return values


def _rows(
    table: Table, lists: dict[str, dict[object, list[object]]], budget: Budget
) -> Iterator[list[object]]:
    count = 0
    for row in table.rows():
        count += 1
        # Damaged rows may all point to one long value.
        budget.spend_bytes(sum(len(each) for each in row.values() if isinstance(each, str | bytes)))
        yield [lists[name].get(value) if name in lists else value for name, value in row.items()]
    if count < table.row_count:
        raise damaged()


def _queries(database: AccessDatabase) -> Iterator[str]:
    """Give their conditions, which may name someone, and their connections."""
    for query in database.queries():
        for row in query.rows:
            yield from filter(None, (row.name1, row.expression))


def _code(database: AccessDatabase) -> Iterator[str]:
    if database.has_vba_project():
        yield from (module.source for module in database.modules())
