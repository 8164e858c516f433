"""Writes the report as CSV and as JSON, a row at a time."""

import codecs
import csv
import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import BinaryIO

from scanner.display import csv_text
from scanner.report import rows
from scanner.report.audit_history import Row
from scanner.report.contents import Report


def write_csv(report: Report, file: BinaryIO) -> None:
    write_rows(rows.FILE_COLUMNS, rows.worklist(report), file)


def write_rows(columns: Sequence[str], section: Iterable[Row], file: BinaryIO) -> None:
    # Excel needs the byte order mark to see UTF-8. Where it splits at semicolons, the quotes keep
    # a part of a path from becoming a cell, and so a formula.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(columns)
    for row in section:
        writer.writerow(_cell(row.get(column)) for column in columns)


def write_json(report: Report, file: BinaryIO) -> None:
    encode = json.JSONEncoder(default=_timestamp).encode
    files = (
        row | {"findings": rows.findings(entry)}
        for row, entry in zip(rows.file_rows(report), report.entries, strict=True)
    )
    file.write(encode(rows.summary(report)).removesuffix("}").encode())
    for name, section in rows.sections(report, files).items():
        file.write(f',\n"{name}": ['.encode())
        for number, row in enumerate(section):
            file.write(f"{',' if number else ''}\n{encode(row)}".encode())
        file.write(b"]")
    file.write(b"}\n")


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    text = "; ".join(value) if isinstance(value, list) else value
    return csv_text(text) if isinstance(text, str) else text


def _timestamp(time: datetime) -> str:
    return time.isoformat(timespec="seconds") + "Z"
