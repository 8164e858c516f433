"""Surveys and compacts the XML of an XLSX sheet."""

from collections.abc import Iterator, Mapping
from string import digits
from typing import IO

from lxml import etree

from extractors.excel.compaction import Compaction
from extractors.excel.formulas import parse_formula
from extractors.excel.survey import Survey
from extractors.ooxml.attributes import element_asides
from extractors.ooxml.package import Package
from extractors.spots import column_index
from extractors.tables.cells import cell_mask
from extractors.xml import Element, attribute, discard, local_name, parse, text_of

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
_TRUE = ("1", "true")


def cell_masks(package: Package, workbook: str) -> dict[str, str]:
    """The mask of each cell style that has one, by the style's number."""
    formats: dict[str, str] = {}
    styles: list[str] = []
    for part in package.related_parts(workbook, "styles"):
        with package.open(part) as file:
            for _, name, element in parse(file, ["numFmt", "xf"]):
                parent = local_name(element.getparent())
                if name == "numFmt" and parent == "numFmts":
                    formats[attribute(element, "numFmtId")] = attribute(element, "formatCode")
                elif parent == "cellXfs":
                    styles.append(attribute(element, "numFmtId"))
    masks = (cell_mask(formats.get(format_id, "")) for format_id in styles)
    return {str(style): mask for style, mask in enumerate(masks) if mask}


def survey_sheet(file: IO[bytes], style_masks: Mapping[str, str]) -> Survey:
    survey = Survey()
    number = 0
    for _, name, element in parse(file, ["row", "col", *_MARGINS, *_ASIDES]):
        if name in _ASIDES:
            survey.add_unseen(element_asides(name, element))
            element.clear()
        elif name in _MARGINS:
            survey.add_margin(_MARGINS[name], element.text or "")
        elif name == "col" and element.get("hidden") in _TRUE:
            first, last = (int(attribute(element, end)) - 1 for end in ("min", "max"))
            survey.hide_columns(first, last)
        elif local_name(element.getparent()) == "sheetData":
            number = int(element.get("r") or number + 1)
            _survey_row(survey, element, number, style_masks)
            discard(element)
    return survey


def compact_sheet(file: IO[bytes], compaction: Compaction) -> Iterator[bytes]:
    """The XML of the filled cells alone. Without their addresses, each follows the one before."""
    number = 0
    yield b"<worksheet><sheetData><row>"
    for _, _, row in parse(file, ["row"]):
        if local_name(row.getparent()) == "sheetData":
            number = int(row.get("r") or number + 1)
            for column, cell in _filled_cells(row):
                new_row, new_column = compaction.move(number - 1, column)
                if new_row and not new_column:
                    yield b"</row><row>"
                cell.attrib.pop("r", "")
                yield etree.tostring(cell)
            discard(row)
    yield b"</row></sheetData></worksheet>"


def _survey_row(survey: Survey, row: Element, number: int, style_masks: Mapping[str, str]) -> None:
    last_filled = next((cell for cell in reversed(row) if len(cell)), None)
    if last_filled is None:
        return
    survey.add_cell(number - 1, _column(last_filled, row))
    survey.cells += len(row) - 1
    if next(row.iter("{*}f"), None) is not None:
        _survey_formulas(survey, row, number)
    if row.get("hidden") in _TRUE:
        survey.hidden_rows.add(number - 1)
    if style_masks:
        masked = ((cell, style_masks.get(cell.get("s", ""))) for cell in row)
        if masks := {_column(cell, row): mask for cell, mask in masked if mask}:
            above = survey.masks.get(number - 2)
            survey.masks[number - 1] = above if above == masks else masks  # to spare memory


def _survey_formulas(survey: Survey, row: Element, number: int) -> None:
    for element in row.iter("{*}f"):
        formula, cell = parse_formula(element.text or ""), element.getparent()
        if formula.literals and cell is not None:
            result = cell.findtext("{*}v") or "".join(map(text_of, cell.iterchildren("{*}is")))
            is_stored = result or cell.get("t") == "str"
            survey.add_formula(
                number - 1, _column(cell, row), formula, result if is_stored else None
            )


def _filled_cells(row: Element) -> Iterator[tuple[int, Element]]:
    column = -1
    for cell in row.iterchildren("{*}c"):
        column = _column(cell, row) if cell.get("r") else column + 1
        if len(cell):
            yield column, cell


def _column(cell: Element, row: Element) -> int:
    reference = cell.get("r")
    return column_index(reference.rstrip(digits).upper()) if reference else row.index(cell)
