"""The XML of an XLSX sheet, and of the strings and styles that its cells refer to."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from string import ascii_letters, digits
from typing import IO

from extractors.archives.streams import CHUNK_BYTES, stream_of
from extractors.binary import UTF_16
from extractors.compressed_lists import StringTable
from extractors.excel.formulas import parse_formula
from extractors.excel.number_formats import GENERAL, NumberFormat, number_format
from extractors.excel.packaged import Row, put
from extractors.excel.survey import Survey
from extractors.limits import MAX_COLUMNS
from extractors.ooxml.attributes import element_asides
from extractors.spots import column_index
from extractors.tables.cells import cell_text
from extractors.xml import Element, attribute, discard, local_name, parse, text_of

TRUE = ("1", "true")

_MARGINS = {
    f"{pages}{margin}": margin.lower()
    for pages in ("odd", "even", "first")
    for margin in ("Header", "Footer")
}
_ASIDES = (
    "dataValidation",
    "formula1",
    "formula2",
    "cfRule",
    "hyperlink",
    "filter",
    "customFilter",
    "inputCells",
)
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r")
_CONTROLS_AS_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
_CONTROL_REFERENCE = re.compile(
    b"&#(?:%b);" % b"|".join(b"0*%d|x0*%x" % (code, code) for code in _CONTROLS), re.IGNORECASE
)
_REFERENCE_BYTES = 8
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

Formats = Mapping[str | None, NumberFormat]  # by the number of a style

_column_of = lru_cache(MAX_COLUMNS)(column_index)


def cell_formats(styles: IO[bytes], from_1904: bool) -> Iterator[NumberFormat]:
    """Give the format of each cell style."""
    codes: dict[str, str] = {}
    ids = []
    for _, name, element in parse(styles, ["numFmt", "xf"]):
        parent = local_name(element.getparent())
        if name == "numFmt" and parent == "numFmts":
            codes[attribute(element, "numFmtId")] = attribute(element, "formatCode")
        elif parent == "cellXfs":
            ids.append(element.get("numFmtId", ""))
    formats = {
        id: number_format(int(id) if id.isdecimal() else 0, codes.get(id, ""), from_1904)
        for id in set(ids)
    }
    return map(formats.__getitem__, ids)


def shared_strings(file: IO[bytes]) -> Iterator[str]:
    for _, _, item in parse(stream_of(_without_control_characters(file)), ["si"]):
        yield _string(item)
        discard(item)


def _without_control_characters(file: IO[bytes]) -> Iterator[bytes]:
    """Exporting systems write them, although XML forbids it."""
    while chunk := file.read(CHUNK_BYTES):
        while b"&" in chunk[-_REFERENCE_BYTES:] and (more := file.read(_REFERENCE_BYTES)):
            chunk += more
        yield _CONTROL_REFERENCE.sub(b" ", chunk).translate(_CONTROLS_AS_SPACES)


def sheet_rows(
    file: IO[bytes], survey: Survey, strings: StringTable, formats: Formats
) -> Iterator[Row]:
    number = 0
    for _, name, element in parse(file, ["row", "col", *_MARGINS, *_ASIDES]):
        if name in _ASIDES:
            survey.add_unseen(element_asides(name, element))
            element.clear()
        elif name in _MARGINS:
            survey.add_margin(_MARGINS[name], element.text or "")
        elif name == "col" and element.get("hidden") in TRUE:
            first, last = (int(attribute(element, end)) - 1 for end in ("min", "max"))
            survey.hide_columns(first, last)
        elif local_name(element.getparent()) == "sheetData":
            number = int(element.get("r") or _first_cells_row(element) or number + 1)
            cells = _cells(element, number - 1, survey, strings, formats)
            if cells or number - 1 in survey.uncalculated:
                if element.get("hidden") in TRUE:
                    survey.hidden_rows.add(number - 1)
                yield number - 1, cells
            discard(element)


def _first_cells_row(row: Element) -> str:
    return row[0].get("r", "").lstrip(ascii_letters) if len(row) else ""


def _cells(
    row: Element, index: int, survey: Survey, strings: StringTable, formats: Formats
) -> list[str]:
    cells: list[str] = []
    column = -1
    for cell in row:
        address = cell.get("r")
        column = _column_of(address.rstrip(digits).upper()) if address else column + 1
        text = None
        for child in cell:
            if (tag := child.tag).endswith("v"):
                if child.text or cell.get("t") == "str":
                    text = text or _value(cell, child.text or "", strings, formats)
            elif tag.endswith("is"):
                text = _string(child)
            elif tag.endswith("f") and (formula := parse_formula(child.text or "")).literals:
                survey.add_formula(index, column, formula, _stored_result(cell))
        if text is not None:
            if column == len(cells) < MAX_COLUMNS:  # nearly always, and a call would take longer
                cells.append(text)
            else:
                put(cells, column, text)
    return cells


def _value(cell: Element, stored: str, strings: StringTable, formats: Formats) -> str:
    match cell.get("t", "n"):
        case "s":
            return strings[int(stored)]
        case "n":
            with suppress(ValueError):
                return formats.get(cell.get("s"), GENERAL).show(float(stored))
        case "d":
            with suppress(ValueError):
                mask = formats.get(cell.get("s"), GENERAL).mask
                return cell_text(datetime.fromisoformat(stored), mask)
        case "b":
            return cell_text(stored not in ("0", "false"))
        case "e":
            return ""
    return _unescaped(stored)


def _stored_result(cell: Element) -> str | None:
    result = cell.findtext("{*}v") or "".join(map(text_of, cell.iterchildren("{*}is")))
    return result if result or cell.get("t") == "str" else None


def _string(item: Element) -> str:
    """Join its runs of text, but for those that say how it is pronounced."""
    text = ""
    for child in item:
        if (tag := child.tag).endswith("t"):
            run = child.text or ""
            kept = child.get(_SPACE) == "preserve"
            text += _unescaped(run if kept else run.strip(" \t\r\n"))
        elif tag.endswith("r"):
            text += _string(child)
    return text


def _unescaped(text: str) -> str:
    """
    >>> _unescaped("Jana_x000A_Brno")
    'Jana\\nBrno'
    """
    if "_x" not in text:
        return text
    halves = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)  # an emoji takes two
    return halves.encode(UTF_16, "surrogatepass").decode(UTF_16, "replace")
