"""`drivesift query`."""

import csv
import json
import sys
from enum import StrEnum
from itertools import chain
from typing import Annotated

import typer

from dbs.index.errors import IndexUnusableError, QueryError
from scanner.cli.terminal import Database, SettingsFile, print_table
from scanner.display import csv_text
from scanner.errors import UsageError


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def query(
    sql: Annotated[str, typer.Argument(metavar="SQL", help="One SELECT over the index's views.")],
    db: Database = None,
    format: Annotated[Format, typer.Option(help="JSON is one object a line.")] = Format.TABLE,
    settings_file: SettingsFile = None,
) -> None:
    """Ask the index a question in SQL. It can only read."""
    from dbs.index.database import run_query
    from scanner.settings import load_settings

    try:
        with run_query(load_settings(settings_file, db=db).db, sql) as (columns, rows):
            if format == Format.JSON:
                if len(set(columns)) < len(columns):
                    raise UsageError("two columns have one name: give each its own with AS")
                for row in rows:
                    print(json.dumps(dict(zip(columns, row, strict=True)), default=bytes.hex))
            elif format == Format.CSV:
                writer = csv.writer(sys.stdout, lineterminator="\n")
                writer.writerows(map(_csv_cell, row) for row in chain([columns], rows))
            else:
                print_table(columns, rows)
    except (IndexUnusableError, QueryError) as error:
        raise UsageError(error) from None


def _csv_cell(value: object) -> object:
    if isinstance(value, bytes):
        return value.hex()
    return csv_text(value, keep="\n") if isinstance(value, str) else value
