"""`drivesift query`."""

import csv
import json
import sys
from enum import StrEnum
from itertools import chain
from typing import Annotated

import typer

from scanner.cli.options import Database, SettingsFile, index_of
from scanner.cli.output import print_table
from scanner.display import csv_text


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
    from scanner.index.scanning import as_dicts

    with index_of(settings_file, db=db).stream(sql) as (columns, rows):
        if format == Format.JSON:
            for named in as_dicts(columns, rows):
                print(json.dumps(named, default=bytes.hex))
        elif format == Format.CSV:
            writer = csv.writer(sys.stdout, lineterminator="\n")
            writer.writerows(map(_csv_cell, row) for row in chain([columns], rows))
        else:
            print_table(columns, rows)


def _csv_cell(value: object) -> object:
    if isinstance(value, bytes):
        return value.hex()
    return csv_text(value, keep="\n") if isinstance(value, str) else value
