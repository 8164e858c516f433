"""Excel 2003's XML workbooks, which many systems still export, often as ".xls"."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime

from extractors.blocks import PROPERTIES, WHOLE_FILE, PartKind, Place
from extractors.excel.formulas import choices, defined_name, parse_formula, unshown
from extractors.excel.survey import Survey
from extractors.limits import MAX_COLUMNS, too_large
from extractors.source import Piece, Source
from extractors.tables.cells import cell_mask, cell_text
from extractors.tables.sheets import cell_blocks, name_blocks
from extractors.text.lines import prose_blocks
from extractors.text.links import link_text
from extractors.text.stories import PROMPTS, Aside, aside_blocks
from extractors.xml import (
    Element,
    Events,
    attribute,
    discard,
    field_lines,
    local_name,
    parse,
    text_of,
)

STREAMS = True
MAX_ROWS = 1 << 20

_PROPERTY_LISTS = ("DocumentProperties", "CustomDocumentProperties")
_FORMULA, _LINK = (
    f"{{urn:schemas-microsoft-com:office:spreadsheet}}{name}" for name in ("Formula", "HRef")
)
_MESSAGES = ("InputTitle", "InputMessage", "ErrorTitle", "ErrorMessage")
_FORMULAS = {
    **dict.fromkeys(("Value", "Min", "Max"), choices),  # of a validation
    **dict.fromkeys(("Value1", "Value2"), unshown),  # of a conditional format
}

Masks = Mapping[str, str | None]  # by the name of a style


def read(source: Source) -> Iterator[Piece]:
    masks: dict[str, str | None] = {}
    sheets = []
    units = (*_PROPERTY_LISTS, "Names", "Style", "Worksheet", "Column", "Row")
    events = parse(source.file, units, ("start", "end"))
    for event, name, element in events:
        if name == "Worksheet":
            sheets.append(Place(sheet=attribute(element, "Name")))
            yield from _read_sheet(element, sheets[-1], events, masks)
        elif event == "end" and name == "Style":
            for number in element.iterchildren("{*}NumberFormat"):
                masks[attribute(element, "ID")] = cell_mask(attribute(number, "Format"))
        elif event == "end" and name == "Names":
            yield from aside_blocks(_asides(element), WHOLE_FILE)
        elif event == "end" and name in _PROPERTY_LISTS:
            yield from prose_blocks(field_lines(element), PROPERTIES)
    yield from name_blocks(sheets)


def _read_sheet(sheet: Element, place: Place, events: Events, masks: Masks) -> Iterator[Piece]:
    """A sheet says only after its rows whether it is hidden, which is too late to mark them."""
    survey = Survey()
    rows = _rows(events, survey, masks)
    yield from cell_blocks(rows, place, survey.hidden_rows, survey.hidden_columns)
    for margin in sheet.iter("{*}Header", "{*}Footer"):
        survey.add_margin(local_name(margin).lower(), attribute(margin, "Data"))
    survey.add_unseen(_asides(sheet))
    yield from survey.aside_blocks(place)


def _asides(parent: Element) -> Iterator[Aside]:
    for element in parent.iter("*"):
        name = local_name(element)
        if name == "NamedRange":
            formula = parse_formula(attribute(element, "RefersTo"))
            yield defined_name(attribute(element, "Name"), formula)
        elif name in _MESSAGES:
            yield PROMPTS, text_of(element)
        elif name in _FORMULAS:
            yield _FORMULAS[name](parse_formula(text_of(element)))


def _rows(events: Events, survey: Survey, masks: Masks) -> Iterator[tuple[int, list[str]]]:
    """Takes the events up to the sheet's end."""
    rows = columns = 0
    for event, name, element in events:
        if name == "Worksheet":
            return
        is_hidden = event == "end" and attribute(element, "Hidden") == "1"
        if event == "end" and name == "Column":
            first = columns + _skipped(element, columns, "columns", MAX_COLUMNS)
            columns = first + 1 + int(attribute(element, "Span") or 0)
            if is_hidden:
                survey.hide_columns(first, columns - 1)
        elif event == "end" and name == "Row":
            rows += _skipped(element, rows, "rows", MAX_ROWS) + 1
            if is_hidden:
                survey.hidden_rows.add(rows - 1)
            yield rows - 1, _cells(element, masks, survey)
            for comment in element.iter("{*}Comment"):
                survey.asides["comments"] += [attribute(comment, "Author"), text_of(comment)]
            discard(element)


def _cells(row: Element, masks: Masks, survey: Survey) -> list[str]:
    cells: list[str] = []
    for cell in row.iterchildren("{*}Cell"):
        cells += [""] * _skipped(cell, len(cells), "columns", MAX_COLUMNS)
        mask = masks.get(attribute(cell, "StyleID"))
        texts = [_text(data, mask) for data in cell.iterchildren("{*}Data")]
        text = "".join(texts)
        if written := cell.get(_FORMULA) or cell.get("Formula"):
            text, literals = parse_formula(written).in_cell(text if texts else None)
            survey.add_unseen([(PartKind.FORMULAS, literals)])
        if target := cell.get(_LINK) or cell.get("HRef"):
            tooltip = attribute(cell, "HRefScreenTip")
            survey.add_unseen([(PartKind.LINKS, link_text(target)), (PROMPTS, tooltip)])
        cells.append(text)
        cells += [""] * min(int(attribute(cell, "MergeAcross") or 0), MAX_COLUMNS - len(cells))
    return cells


def _text(data: Element, mask: str | None) -> str:
    text, kind = text_of(data), attribute(data, "Type")
    with suppress(ValueError):  # exporting systems call anything a number
        if kind == "DateTime":
            return cell_text(datetime.fromisoformat(text), mask)
        if kind == "Number" and mask:
            return cell_text(int(text), mask)
    return text


def _skipped(element: Element, count: int, what: str, limit: int) -> int:
    """Empty rows and cells are left out, and the next one says where it stands."""
    index = int(attribute(element, "Index") or 0)
    if index > limit:
        raise too_large(what, limit)
    return max(index - 1 - count, 0)
