"""Surveys the XML of an XLSX sheet."""

from collections.abc import Mapping
from string import digits
from typing import IO

from extractors.excel.survey import Survey
from extractors.ooxml.package import Package
from extractors.spots import column_index
from extractors.tables.cells import cell_mask
from extractors.xml import Element, attribute, discard, local_name, parse

_MARGINS = {
    f"{pages}{margin}": margin.lower()
    for pages in ("odd", "even", "first")
    for margin in ("Header", "Footer")
}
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
    for _, name, element in parse(file, ["row", "col", *_MARGINS]):
        if name in _MARGINS:
            survey.add_margin(_MARGINS[name], element.text or "")
        elif name == "col" and element.get("hidden") in _TRUE:
            first, last = (int(attribute(element, end)) - 1 for end in ("min", "max"))
            survey.hide_columns(first, last)
        elif local_name(element.getparent()) == "sheetData":
            number = int(element.get("r") or number + 1)
            _survey_row(survey, element, number, style_masks)
            discard(element)
    return survey


def _survey_row(survey: Survey, row: Element, number: int, style_masks: Mapping[str, str]) -> None:
    last_filled = next((cell for cell in reversed(row) if len(cell)), None)
    if last_filled is None:
        return
    survey.add_cell(number - 1, _column(last_filled, row))
    if row.get("hidden") in _TRUE:
        survey.hidden_rows.add(number - 1)
    if style_masks:
        masked = ((cell, style_masks.get(cell.get("s", ""))) for cell in row)
        if masks := {_column(cell, row): mask for cell, mask in masked if mask}:
            above = survey.masks.get(number - 2)
            survey.masks[number - 1] = above if above == masks else masks  # to spare memory


def _column(cell: Element, row: Element) -> int:
    reference = cell.get("r")
    return column_index(reference.rstrip(digits).upper()) if reference else row.index(cell)
