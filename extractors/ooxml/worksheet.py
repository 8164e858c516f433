"""What calamine does not tell about a sheet: its extent, digit masks, headers and footers."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from string import digits
from typing import IO

from extractors.cells import digit_mask
from extractors.ooxml.package import Package
from extractors.spots import column_index
from extractors.xml import Element, attribute, discard, local_name, parse

_MARGINS = {
    f"{pages}{margin}": margin.lower()
    for pages in ("odd", "even", "first")
    for margin in ("Header", "Footer")
}
_CODE = re.compile(r'&(?:&|"[^"]*"|K[0-9A-Fa-f+-]{6}|\d{1,2}|[A-Z])')
_PRINTED_CODES = {"&&": "&", "&L": "\n", "&C": "\n", "&R": "\n"}  # left, centre and right


@dataclass(slots=True)
class Survey:
    rows: int = 0  # up to the last one with a value; likewise the columns
    columns: int = 0
    masks: dict[int, dict[int, str]] = field(default_factory=dict)  # by row and column, from 0
    margins: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def digit_masks(package: Package, workbook: str) -> dict[str, str]:
    """The mask of each cell style that has one, by the style's number."""
    formats: dict[str, str] = {}
    styles: list[str] = []
    for relation in package.relations(workbook):
        if relation.kind == "styles":
            with package.open(relation.target) as file:
                for _, name, element in parse(file, ["numFmt", "xf"]):
                    parent = local_name(element.getparent())
                    if name == "numFmt" and parent == "numFmts":
                        formats[attribute(element, "numFmtId")] = attribute(element, "formatCode")
                    elif parent == "cellXfs":
                        styles.append(attribute(element, "numFmtId"))
    masks = (digit_mask(formats.get(format_id, "")) for format_id in styles)
    return {str(style): mask for style, mask in enumerate(masks) if mask}


def survey_sheet(file: IO[bytes], style_masks: Mapping[str, str]) -> Survey:
    survey = Survey()
    number = 0
    for _, name, element in parse(file, ["row", *_MARGINS]):
        if name in _MARGINS:
            survey.margins[_MARGINS[name]].append(_margin_text(element.text or ""))
        elif local_name(element.getparent()) == "sheetData":
            number = int(element.get("r") or number + 1)
            _survey_row(survey, element, number, style_masks)
            discard(element)
    return survey


def _survey_row(survey: Survey, row: Element, number: int, style_masks: Mapping[str, str]) -> None:
    last_filled = next((cell for cell in reversed(row) if len(cell)), None)
    if last_filled is None:
        return
    survey.rows = max(survey.rows, number)
    survey.columns = max(survey.columns, _column(last_filled, row) + 1)
    if style_masks:
        masked = ((cell, style_masks.get(cell.get("s", ""))) for cell in row)
        if masks := {_column(cell, row): mask for cell, mask in masked if mask}:
            survey.masks[number - 1] = masks


def _column(cell: Element, row: Element) -> int:
    reference = cell.get("r")
    return column_index(reference.rstrip(digits).upper()) if reference else row.index(cell)


def _margin_text(coded: str) -> str:
    """
    >>> _margin_text('&L&"Arial,Bold"&12Smith && Co&RPage &P')
    '\\nSmith & Co\\nPage '
    """
    return _CODE.sub(lambda code: _PRINTED_CODES.get(code[0], ""), coded)
