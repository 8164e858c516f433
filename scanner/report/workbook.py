"""Writes the report as a workbook with a sheet for each section, and no formula or link."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from itertools import chain, islice
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from scanner.display import printable
from scanner.report import rows
from scanner.report.audit_history import Row
from scanner.report.contents import Report

ROWS_A_SHEET = 1_048_575  # Excel's limit, less the heading
WIDTHS = {
    **dict.fromkeys(["path", "place", "example", "what", "root", "value"], 60),
    **dict.fromkeys(
        [
            "action",
            "advice",
            "kinds",
            "reasons",
            "reason",
            "why",
            "dismiss",
            "settings",
            "next_step",
            "cause",
            "category",
            "commands",
            "worklist",
            "principle",
        ],
        52,
    ),
    **dict.fromkeys(
        ["kind", "owners", "open_to", "not_read", "level_before_dismissal", "change", "summary"], 28
    ),
    **dict.fromkeys(
        ["modified", "time", "started", "finished", "open_to_everyone", "hidden_values"], 19
    ),
    **dict.fromkeys(["folder", "personal_data", "data_subjects"], 52),
    **dict.fromkeys(["type", "special_categories", "retention"], 28),
    **dict.fromkeys(["oldest", "newest"], 19),
}
STYLES = {
    "heading": {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1D2530"},
    "time": {"num_format": "yyyy-mm-dd hh:mm", "align": "left"},
    "share": {"num_format": "0.0%"},
    "high": {"bold": True, "font_color": "#9F2B22"},
    "left": {"align": "left"},
}


def write_workbook(report: Report, file: BinaryIO) -> None:
    summary = rows.summary(report)
    summary |= summary.pop("totals")
    pairs = ({"summary": _title(name), "value": value} for name, value in summary.items())
    sections = {"summary": pairs, **rows.sections(report, rows.file_rows(report))}
    write_sheets("Personal data audit", sections, file)


def write_sheets(title: str, sections: Mapping[str, Iterable[Row]], file: BinaryIO) -> None:
    book = Workbook(file, {"constant_memory": True, "use_zip64": True})
    book.set_properties({"title": title, "author": "Drivesift"})
    styles = {name: book.add_format(style) for name, style in STYLES.items()}
    for name, section in sections.items():
        remaining = iter(section)
        for part, first in enumerate(remaining, 1):  # each turn takes a whole sheet of rows
            sheet = book.add_worksheet(_title(name) + (f" {part}" if part > 1 else ""))
            _fill(sheet, list(first), chain([first], islice(remaining, ROWS_A_SHEET - 1)), styles)
    try:
        book.close()
    except FileCreateError as error:
        raise OSError(f"cannot write the workbook: {error}") from None


def _fill(sheet: Any, columns: list[str], section: Iterable[Row], styles: dict[str, Any]) -> None:
    for at, column in enumerate(columns):
        style = {"share_of_risk": styles["share"], "value": styles["left"]}.get(column)
        sheet.set_column(at, at, WIDTHS.get(column, max(13, len(column) + 3)), style)
        sheet.write_string(0, at, _title(column), styles["heading"])
    line, high = 0, styles["high"]
    for line, row in enumerate(section, 1):
        for at, value in enumerate(row.values()):
            if isinstance(value, str):
                sheet.write_string(line, at, printable(value), high if value == "high" else None)
            elif isinstance(value, datetime):
                sheet.write_datetime(line, at, value, styles["time"])
            elif isinstance(value, (int, float)):
                sheet.write_number(line, at, value)
            elif value:
                sheet.write_string(line, at, printable(rows.in_words(value)))
    sheet.autofilter(0, 0, line, len(columns) - 1)
    sheet.freeze_panes(1, 0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()
