"""Index to report file."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scanner.database import in_name_if_keyed, read_index
from scanner.report.contents import gather
from scanner.report.destination import check_destination, replacing
from scanner.report.page import write_page
from scanner.report.plain import write_csv, write_json
from scanner.report.selection import Selection
from scanner.report.workbook import write_workbook
from scanner.settings import Settings, StrPath

WRITERS = {".html": write_page, ".xlsx": write_workbook, ".csv": write_csv, ".json": write_json}


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A report is millions of objects that all stay alive, and that the collector would revisit."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collecting()
def write_report(
    path: StrPath, settings: Settings | None = None, selection: Selection | None = None
) -> dict[str, int]:
    """In the format that the path's ending names. Needs no key. Returns the report's totals."""
    path, settings = Path(path), settings or Settings()
    check_destination(path)
    with read_index(settings.db) as connection:
        report = gather(
            connection, selection or Selection(), in_name_if_keyed(connection, settings)
        )
    with replacing(path) as file:
        WRITERS[path.suffix.lower()](report, file)
    return report.totals
