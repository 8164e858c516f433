"""An XML part of an OpenDocument package, or a flat file that has all the parts in one."""

from collections.abc import Iterator
from itertools import count
from typing import IO

from extractors.blocks import PROPERTIES, WHOLE_FILE, Place
from extractors.limits import Budget
from extractors.odf.markup import Walk, is_hidden
from extractors.odf.sheets import read_sheet
from extractors.source import Piece
from extractors.tables.sheets import name_blocks
from extractors.text.lines import prose_blocks
from extractors.text.stories import MAIN
from extractors.xml import Element, attribute, local_name, parse

_UNITS = ("style", "meta", "master-styles", "body", "page", "table", "table-row", "table-column")
_PROPERTY_LABELS = {
    **{name: name for name in ("title", "subject")},
    "description": "comments",
    "keyword": "keywords",
    "initial-creator": "author",
    "creator": "last modified by",
    "printed-by": "printed by",
}


def read_part(file: IO[bytes], budget: Budget, hidden_styles: set[str]) -> Iterator[Piece]:
    """Adds the styles that it declares as hiding to `hidden_styles`."""
    slide_numbers = count(1)
    sheets: list[Place] = []
    events = parse(file, _UNITS, ("start", "end"))
    for event, name, element in events:
        parent = local_name(element.getparent())
        if event == "start":
            if name == "table" and _is_sheet(element):
                hidden = is_hidden(element, hidden_styles)
                sheets.append(Place(sheet=attribute(element, "name"), hidden=hidden))
                yield from read_sheet(element, sheets[-1], events, hidden_styles, budget)
        elif name == "style" and any(map(_hides, element)):
            hidden_styles.add(attribute(element, "name"))
        elif _is_nested(element):
            continue
        elif name == "meta" and parent.startswith("document"):
            yield from prose_blocks(_properties(element), PROPERTIES)
        elif name == "page" and parent in ("presentation", "drawing", "body"):
            hidden = is_hidden(element, hidden_styles)
            place = Place(part=f"slide {next(slide_numbers)}", hidden=hidden)
            yield from _read_element(element, place, hidden_styles)
        elif name in ("body", "master-styles"):
            yield from _read_element(element, WHOLE_FILE, hidden_styles)
    yield from name_blocks(sheets)


def _is_sheet(table: Element) -> bool:
    return local_name(table.getparent()) == "spreadsheet" and not _is_nested(table)


def _is_nested(element: Element) -> bool:
    """A flat file has its embedded documents inline. They are read with the text around them."""
    return next(element.iterancestors("{*}object"), None) is not None


def _hides(properties: Element) -> bool:
    is_undisplayed = attribute(properties, "display") in ("none", "false")
    return is_undisplayed or attribute(properties, "visibility") == "hidden"


def _properties(meta: Element) -> Iterator[str]:
    for element in meta.iterchildren("*"):
        name = local_name(element)
        label = attribute(element, "name") if name == "user-defined" else _PROPERTY_LABELS.get(name)
        if label and element.text and not element.text.isspace():
            yield f"{label}: {element.text}"


def _read_element(element: Element, place: Place, hidden_styles: set[str]) -> Iterator[Piece]:
    walk = Walk(hidden_styles)
    walk.flows[MAIN].is_body = local_name(element) == "body"
    walk.add_children(element)
    element.clear()
    return walk.pieces(place)
