"""Saves a report in the format that its file's ending names."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scanner.report.contents import Report
from scanner.report.csv_and_json import write_csv, write_json, write_rows
from scanner.report.destination import replacing
from scanner.report.html_page import write_page
from scanner.report.workbook import write_workbook
from scanner.retention import OverdueFile, Retention

WRITERS = {".html": write_page, ".xlsx": write_workbook, ".csv": write_csv, ".json": write_json}


@contextmanager
def garbage_collection_paused() -> Iterator[None]:
    """Keep the collector from revisiting a report's millions of objects, which all stay alive."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def save_report(report: Report, path: Path) -> None:
    with replacing(path) as file:
        WRITERS[path.suffix.lower()](report, file)


def save_overdue(retention: Retention, path: Path) -> None:
    with replacing(path) as file:
        write_rows(OverdueFile._fields, map(OverdueFile._asdict, retention.overdue), file)
