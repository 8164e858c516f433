"""Writes very many rows in batches, on any database."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

import sqlalchemy as sa

T = TypeVar("T")

ROWS_AT_ONCE = 5_000  # also well within every database's limit on the values in a query

Row = tuple[Any, ...]
Columns = Sequence[sa.Column[Any]]


def batches(items: Iterable[T], size: int = ROWS_AT_ONCE) -> Iterator[list[T]]:
    """Split items into lists of at most `size`.

    >>> list(batches("abc", 2))
    [['a', 'b'], ['c']]
    """
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def insert_rows(
    connection: sa.Connection,
    table: sa.Table,
    names: Sequence[str],
    rows: Iterable[Row],
    keep_first: bool = False,
) -> None:
    """Insert rows through the driver, as SQLAlchemy takes longer over one than the database does.

    With `keep_first`, a row whose key is taken is left out.
    """
    dialect, columns = connection.dialect, [table.c[name] for name in names]
    listed = ", ".join(map(dialect.identifier_preparer.format_column, columns))
    insert = _insert_one_by_one if dialect.name == "sqlite" else _insert_together
    statement = f"INSERT INTO {table.name} ({listed}) {{}}{' ON CONFLICT DO NOTHING' * keep_first}"
    for batch in batches(rows):
        insert(connection, statement, columns, batch)


def _insert_one_by_one(
    connection: sa.Connection, statement: str, columns: Columns, rows: list[Row]
) -> None:
    dialect = connection.dialect
    types = (column.type.dialect_impl(dialect) for column in columns)
    # Only dates need converting: the driver takes a bool for a number by itself.
    encoders = [isinstance(t, sa.Date | sa.DateTime) and t.bind_processor(dialect) for t in types]
    if any(encoders):
        by_column = zip(encoders, zip(*rows, strict=True), strict=True)
        encoded = (map(encode, values) if encode else values for encode, values in by_column)
        rows = list(zip(*encoded, strict=True))
    connection.exec_driver_sql(statement.format(f"VALUES ({', '.join('?' * len(columns))})"), rows)


def _insert_together(
    connection: sa.Connection, statement: str, columns: Columns, rows: list[Row]
) -> None:
    """Send each column as one JSON array. COPY is little faster, and cannot pass over conflicts."""
    arrays = tuple(json.dumps(values, default=str) for values in zip(*rows, strict=True))
    types = (column.type.compile(connection.dialect) for column in columns)
    values = ", ".join(f"json_array_elements_text(%s::json)::{type_}" for type_ in types)
    connection.exec_driver_sql(statement.format(f"SELECT {values}"), arrays)
