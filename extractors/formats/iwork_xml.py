"""The XML of Pages, Numbers and Keynote until 2013."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO

from extractors.blocks import PROPERTIES, WHOLE_FILE, PartKind, Place
from extractors.failures import guarded, salvaging
from extractors.iwork.dates import date_text
from extractors.limits import MAX_COLUMNS, MAX_MARKUP_BYTES
from extractors.source import Piece, Source
from extractors.tables.cells import cell_text
from extractors.tables.rows import indexed_table_blocks
from extractors.tables.sheets import name_blocks
from extractors.text.lines import prose_blocks
from extractors.text.stories import story_place
from extractors.xml import Element, attribute, local_name, parse

# Styles, and copies of what stands elsewhere.
_PASSED_OVER = frozenset({"stylesheet", "calc-engine", "style-browser-model", "tabular-prototypes"})
_STORIES = {
    **dict.fromkeys(["chart-name", "chart-row_names", "chart-column_names"], PartKind.CHART_LABELS),
    "theme-list": "templates",
    "section-prototypes": "templates",
    "notes": "notes",
    "headers": PartKind.HEADER,
    "footers": PartKind.FOOTER,
    "footnotes": "footnotes",
    "annotation": "comments",
    "sticky-note": "comments",
}
_BREAKS = {"tab": "\t", "br": "\n", "lnbr": "\n", "crbr": "\n", "pgbr": "\n", "sectbr": "\n"}
_PLACEHOLDERS = ("ghost-text", "ghost-text-ref")  # a template's filler, which typing replaces
_STEPS_IN_A_ROW = 256  # a cell may tell how far it stands from the last one

Content = str | Element  # a paragraph or a table


def read(source: Source) -> Iterator[Piece]:
    file = BytesIO(source.read_whole(MAX_MARKUP_BYTES))
    with salvaging(parse(file, ["document", "presentation"], ("start",))) as roots:
        for _, _, root in list(roots)[:1]:  # of a damaged file, it holds all before the fault
            yield from _read_root(root)


def _read_root(root: Element) -> Iterator[Piece]:
    stories: defaultdict[Place, list[str]] = defaultdict(list)
    tables = []
    for place, content in _contents(root, WHOLE_FILE):
        if isinstance(content, str):
            stories[place].append(content)
        else:
            tables.append((place, content))
    for place, paragraphs in stories.items():
        yield from prose_blocks(paragraphs, place)
    for place, grid in tables:
        yield from guarded(indexed_table_blocks(_rows(grid), place), place)
    yield from name_blocks([place for place, _ in tables])


def _contents(parent: Element, place: Place) -> Iterator[tuple[Place, Content]]:
    for number, element in enumerate(parent.iterchildren("*"), 1):
        name = local_name(element)
        if name == "p":
            yield place, _text(element)
            links = (attribute(link, "href") for link in element.iter("{*}link"))
            yield from ((story_place(place, PartKind.LINKS), link) for link in links)
        elif name == "datasource":
            yield place, element
        elif text := attribute(element, "string"):  # elsewhere a setting, such as a font
            if place == PROPERTIES:
                yield place, f"{local_name(parent)}: {text}"
            elif place.innermost == PartKind.CHART_LABELS:
                yield place, text
        elif name not in _PASSED_OVER:
            yield from _contents(element, _place_of(element, number, place))


def _place_of(element: Element, number: int, outer: Place) -> Place:
    match local_name(element):
        case "metadata":
            return PROPERTIES
        case "slide":
            return Place(part=f"slide {number}", hidden=attribute(element, "hidden") == "true")
        case "workspace":
            return Place(sheet=attribute(element, "workspace-name"))
        case "tabular-model":
            names = filter(None, [outer.sheet, attribute(element, "name")])
            return replace(outer, sheet=": ".join(names))
        case name:
            return outer.within(_STORIES[name]) if name in _STORIES else outer


def _text(element: Element) -> str:
    if local_name(element) in _PLACEHOLDERS:
        return ""
    inner = (_text(child) + (child.tail or "") for child in element.iterchildren("*"))
    end = "\n" if local_name(element) == "p" else _BREAKS.get(local_name(element), "")
    return "".join([element.text or "", *inner, end])


def _rows(cells: Element) -> Iterator[tuple[int, list[str]]]:
    """A cell names its row and column, or the steps to it, or else it follows the last one."""
    grid = cells.getparent()
    width = int(grid is not None and attribute(grid, "numcols")) or MAX_COLUMNS
    rows: defaultdict[int, dict[int, str]] = defaultdict(dict)
    row, column = 0, -1
    for cell in cells.iterchildren("*"):
        if attribute(cell, "row"):
            row, column = int(attribute(cell, "row")), int(attribute(cell, "col"))
        elif steps := attribute(cell, "ct"):
            down, column = divmod(max(column, 0) + int(steps), _STEPS_IN_A_ROW)
            row += down
        else:
            row, column = (row, column + 1) if column + 1 < width else (row + 1, 0)
        if text := ", ".join(filter(None, map(_value, cell.iter("*")))):
            index = min(max(column, 0), MAX_COLUMNS)
            rows[row][index] = f"{rows[row].get(index, '')} {text}".strip()
    for row, texts in sorted(rows.items()):
        yield row, [texts.get(index, "") for index in range(max(texts) + 1)]


def _value(element: Element) -> str:
    """Give what an element of a cell holds itself. A formula has its result in one."""
    match local_name(element):
        case "p":
            return _text(element).strip()
        case "ct":
            return attribute(element, "s")
        case _ if seconds := attribute(element, "cell-date"):
            return date_text(float(seconds))
        case "n" | "rn" | "sl" | "st" if number := attribute(element, "v"):
            return cell_text(int(number) if number.isdecimal() else float(number))
        case _:
            return attribute(element, "string") or attribute(element, "value")
