"""Writes a sheet for people to fill in, and reads it back however they have saved it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from python_calamine import CalamineError, CalamineWorkbook
from xlsxwriter import Workbook

from extractors import Block, extract
from scanner.display import printable
from scanner.errors import UsageError
from scanner.private_outputs import new_private_file
from scanner.redaction.pseudonyms.dates import days_meant

MOST_ROWS = 1_048_575  # Excel's limit, less the headings
DAY_ZERO = date(1899, 12, 30)  # of a date that has lost its format, and shows as a number
HEADING = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1D2530"}
TO_FILL_IN = {"bg_color": "#FFF8E1", "border": 1, "border_color": "#D8D2BE"}
TEXT, DAY = "@", "yyyy-mm-dd"


class Column(NamedTuple):
    """A column with a `hint` is to be filled in, and shows the hint beside the chosen cell."""

    title: str
    width: int
    hint: str = ""
    choices: Sequence[str] = ()
    form: str = TEXT


class Row(NamedTuple):
    """A returned row. Its cells are text, under their headings in lower case."""

    place: str  # as a person would look for it
    cells: Mapping[str, str]

    def cell(self, column: Column) -> str:
        return self.cells.get(column.title.lower(), "")


def write_sheet(
    path: Path, name: str, columns: Sequence[Column], rows: Iterable[Sequence[object]]
) -> int:
    """Write a workbook with no formula or link, and count its rows."""
    if path.suffix.lower() != ".xlsx":
        raise UsageError(f"the worklist {path} must end in .xlsx")
    with new_private_file(path) as file, Workbook(file, {"constant_memory": True}) as book:
        sheet, heading, line = book.add_worksheet(name), book.add_format(HEADING), 0
        styles = [
            book.add_format({"num_format": each.form} | (TO_FILL_IN if each.hint else {}))
            for each in columns
        ]
        for at, column in enumerate(columns):
            sheet.set_column(at, at, column.width)
            sheet.write_string(0, at, column.title, heading)
        for line, row in enumerate(rows, 1):
            if line > MOST_ROWS:
                raise UsageError(f"a worklist holds at most {MOST_ROWS:,} files: select fewer")
            for at, (value, style) in enumerate(zip(row, styles, strict=True)):
                if isinstance(value, str):
                    sheet.write_string(line, at, printable(value), style)
                else:
                    sheet.write(line, at, value, style)
        for at, column in enumerate(columns):
            if column.hint:
                sheet.data_validation(1, at, line, at, _validation(column))
        sheet.autofilter(0, 0, line, len(columns) - 1)
        sheet.freeze_panes(1, 1)
    return line


def read_rows(path: Path, key: Column, answers: Sequence[Column]) -> list[Row]:
    """Give the rows below each row of headings that has the key and one of the answers."""
    key_title, titles = key.title.lower(), {each.title.lower() for each in answers}
    rows, has_headings = [], False
    sheets = _sheets(path)
    for name, lines in sheets.items():
        headings: list[str] = []
        for number, cells in lines:
            lowered = [" ".join(cell.lower().split()) for cell in cells]
            if key_title in lowered and titles.intersection(lowered):
                headings, has_headings = lowered, True
            elif headings:
                # Of two columns with one heading, the first that is filled in counts.
                filled = [pair for pair in zip(headings, cells, strict=False) if pair[1]]
                place = f"row {number}" + f" of {name}" * (len(sheets) > 1)
                rows.append(Row(place, dict(reversed(filled))))
    if not has_headings:
        raise UsageError(f"{path} has no row with the headings {key.title} and {answers[0].title}")
    return rows


def day_in(cell: str) -> date:
    """Read a date in any usual spelling, unless it could be two different days.

    >>> day_in("31. 12. 2031") == day_in("12/31/31") == day_in("31 dec 2031") == day_in("48213")
    True
    """
    if len(cell) == 5 and cell.isdecimal():
        return DAY_ZERO + timedelta(int(cell))
    match sorted(days_meant(cell.removesuffix("00:00:00").rstrip("T "))):
        case [day]:
            return day
        case [one, other]:
            raise UsageError(f'"{cell}" may be {one} or {other}: write it in that form')
    raise UsageError(f'"{cell}" is no date with a day, a month and a year')


def _validation(column: Column) -> dict[str, Any]:
    limit = {"validate": "list", "source": list(column.choices)} if column.choices else {}
    return {"validate": "any", "input_title": column.title, "input_message": column.hint} | limit


def _sheets(path: Path) -> dict[str, list[tuple[int, list[str]]]]:
    """Give the numbered rows of each sheet. Hidden ones count, as a filter hides them."""
    try:
        content = BytesIO(path.read_bytes())
        if path.suffix.lower() in (".csv", ".tsv", ".txt"):
            blocks = (it for it in extract(content, path.name).items if isinstance(it, Block))
            return {"": [row for block in blocks for row in _rows_of_text(block)]}
        with CalamineWorkbook.from_filelike(content) as book:
            sheets = (
                book.get_sheet_by_name(it, load_merged_cells=False) for it in book.sheet_names
            )
            return {each.name: list(_rows_of(each.to_python(False))) for each in sheets}
    except OSError as error:
        raise UsageError(f"cannot read the worklist {path}: {error.strerror}") from None
    except CalamineError as error:
        raise UsageError(f"{path} is no workbook that can be read: {error}") from None


def _rows_of_text(block: Block) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(block.text.split("\n"), block.first_line or 1):
        yield number, [cell.strip() for cell in line.split("\t")]


def _rows_of(values: Iterable[Sequence[object]]) -> Iterator[tuple[int, list[str]]]:
    for number, row in enumerate(values, 1):
        if any(each != "" for each in row):
            yield number, list(map(_text, row))


def _text(value: object) -> str:
    if isinstance(value, datetime):
        value = value.date()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
