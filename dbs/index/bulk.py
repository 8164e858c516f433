"""Writes very many rows in batches, on any database."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

import sqlalchemy as sa

T = TypeVar("T")

ROWS_AT_ONCE = 5_000  # also well within every database's limit on the values in a query
PLACEHOLDERS = {"qmark": "?", "format": "%s", "pyformat": "%s"}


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
    rows: Iterable[tuple[Any, ...]],
    keep_first: bool = False,
) -> None:
    """Insert rows through the driver, as SQLAlchemy takes longer over one than the database does.

    With `keep_first`, a row whose key is taken is left out.
    """
    dialect = connection.dialect
    columns = ", ".join(dialect.identifier_preparer.format_column(table.c[name]) for name in names)
    values = ", ".join([PLACEHOLDERS[dialect.paramstyle]] * len(names))
    on_conflict = " ON CONFLICT DO NOTHING" if keep_first else ""
    statement = f"INSERT INTO {table.name} ({columns}) VALUES ({values}){on_conflict}"
    encoders = [table.c[name].type.dialect_impl(dialect).bind_processor(dialect) for name in names]
    for batch in batches(rows):
        if any(encoders):
            by_column = zip(encoders, zip(*batch, strict=True), strict=True)
            encoded = (map(encode, column) if encode else column for encode, column in by_column)
            batch = list(zip(*encoded, strict=True))
        connection.exec_driver_sql(statement, batch)
