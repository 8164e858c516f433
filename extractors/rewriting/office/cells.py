"""A sheet's cells. Each gets its own text, since one shared string may be a name only here."""

import re
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from datetime import datetime, timedelta
from functools import partial
from string import digits
from typing import NamedTuple

from lxml import etree

from extractors.limits import MAX_COLUMNS, MAX_SHEET_CELLS, too_large
from extractors.rewriting.office.pruning import remove
from extractors.rewriting.office.slots import set_text, text_slot
from extractors.rewriting.passages import Line, Slot, text_in
from extractors.spots import column_index, column_letters
from extractors.tables.cells import cell_mask, cell_text
from extractors.tables.dates import date_text, is_date_format
from extractors.xml import Element, text_of

MAX_SHEET_CHARACTERS = 64_000_000  # a small file may show one long string in every cell

_BUILT_IN_DATES = frozenset(map(str, (*range(14, 18), 22, *range(27, 32), 36, *range(50, 59))))
# Each field of this moment has its own digits, which thus show where a format puts it.
_PROBE = datetime(2033, 11, 22, 10, 44, 55)
_DIRECTIVES = {"2033": "%Y", "33": "%y", "11": "%m", "22": "%d", "10": "%H", "44": "%M", "55": "%S"}
_ESCAPED_SPACE = re.compile(r"_x000[9AD]_")


class Style(NamedTuple):
    mask: str | None = None
    epoch: datetime | None = None  # of a date


class Cell(NamedTuple):
    element: Element
    line: Line
    original: str  # as it is shown
    stored: str

    @property
    def is_edited(self) -> bool:
        return text_in(self.line) != self.original


def cell_styles(styles: Element, workbook: Element) -> dict[str, Style]:
    from_1904 = any(each.get("date1904") in ("1", "true") for each in workbook)
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
    codes = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/*")}
    found = {}
    for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        id = style.get("numFmtId")
        code = codes.get(id, "")
        is_date = is_date_format(code) if code else id in _BUILT_IN_DATES
        found[str(number)] = Style(cell_mask(code), epoch if is_date else None)
    return found


def sheet_cells(
    sheet: Element, strings: Sequence[Element], styles: dict[str, Style]
) -> tuple[dict[str, Cell], list[list[Line]]]:
    """The filled cells by their addresses, and their text in rows that leave out none."""
    cells = {}
    rows: list[list[Line]] = []
    size = characters = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = max(int(row.get("r") or 0), len(rows) + 1)
        lines: list[Line] = []
        column = -1
        for element in row.iterfind("{*}c"):
            letters = element.get("r", "").rstrip(digits).upper()
            column = max(column_index(letters), column + 1)
            stored, is_shared = element.findtext("{*}v") or "", element.get("t") == "s"
            if column >= MAX_COLUMNS:
                raise too_large("columns", MAX_COLUMNS)
            if line := _line(element, stored, strings, styles.get(element.get("s", "0"), Style())):
                lines += [()] * (column - len(lines)) + [line]
                cell = Cell(element, line, text_in(line), "" if is_shared else stored)
                cells[f"{column_letters(column)}{number}"] = cell
                if (characters := characters + len(cell.original)) > MAX_SHEET_CHARACTERS:
                    raise too_large("characters in a sheet", MAX_SHEET_CHARACTERS)
        if (size := size + len(lines) + number - len(rows)) > MAX_SHEET_CELLS:
            raise too_large("cells", MAX_SHEET_CELLS)
        rows += [[]] * (number - 1 - len(rows)) + [lines]
    return cells, rows


def set_cell_text(cell: Element, text: str) -> None:
    """The result of a formula stays one."""
    for child in cell.findall("{*}v") + cell.findall("{*}is"):
        remove(child)
    namespace = cell.tag.removesuffix("c")
    if cell.find("{*}f") is None:
        cell.set("t", "inlineStr")
        set_text(etree.SubElement(etree.SubElement(cell, f"{namespace}is"), f"{namespace}t"), text)
    else:
        cell.set("t", "str")
        etree.SubElement(cell, f"{namespace}v").text = text


def _line(cell: Element, stored: str, strings: Sequence[Element], style: Style) -> Line:
    kind = cell.get("t", "n")
    if kind == "s" and stored:
        string = strings[int(stored)]
        if cell.find("{*}f") is not None:
            set_cell_text(cell, stored := text_of(string))
            return [Slot(stored, partial(set_cell_text, cell))]
        inline = deepcopy(string)
        inline.tag = f"{cell.tag.removesuffix('c')}is"
        cell[:] = [inline]
        cell.set("t", "inlineStr")
    if runs := cell.findall("{*}is//{*}t"):
        for value in cell.findall("{*}v"):
            remove(value)
        for run in runs:
            if "_x" in (run.text or ""):
                set_text(run, _ESCAPED_SPACE.sub(" ", run.text or ""))
        return [text_slot(run) for run in runs]
    if kind == "n":
        with suppress(ValueError):
            return [Slot(_shown(float(stored), style), partial(_set_number, cell, style))]
    if kind == "b":
        return [Slot(cell_text(stored == "1"))]
    return [Slot(stored, partial(set_cell_text, cell))] if stored else []


def _shown(number: float, style: Style) -> str:
    if style.epoch and abs(number) >= 1:
        with suppress(OverflowError):
            return cell_text(style.epoch + timedelta(seconds=round(number * 86400)), style.mask)
    return cell_text(number, style.mask)


def _set_number(cell: Element, style: Style, text: str) -> None:
    """A stand-in stays a number or a date if the cell would show it just so."""
    with suppress(ValueError):
        number = _serial(text, style) if style.epoch else float(re.sub(r"[^\d.]", "", text))
        if _shown(number, style) == text and (value := cell.find("{*}v")) is not None:
            value.text = cell_text(number)
            return
    set_cell_text(cell, text)


def _serial(text: str, style: Style) -> float:
    if style.mask:
        probe = date_text(_PROBE, style.mask)
        layout = re.sub("|".join(_DIRECTIVES), lambda field: _DIRECTIVES[field[0]], probe)
        moment = datetime.strptime(text, layout)
    else:
        moment = datetime.fromisoformat(text).replace(tzinfo=None)
    return (moment - (style.epoch or moment)) / timedelta(days=1)
