"""The paragraphs and tables of a part, whose words may be split over any number of runs."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import count, groupby

from extractors.blocks import Place
from extractors.rewriting.office.pruning import nearest, remove
from extractors.rewriting.office.slots import text_slot
from extractors.rewriting.passages import Line, Passage, Slot, prose, table
from extractors.text.flow import MAX_CELL_SPAN
from extractors.text.stories import DELETED, HIDDEN_TEXT, MAIN, TEXT_BOX, story_place
from extractors.xml import Element, attribute, local_name

RUN_TEXTS = ("t", "delText")

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}

Paragraphs = dict[Element, list[Slot]]


def paragraph_passages(root: Element, place: Place) -> Iterator[Passage]:
    """Deleted and hidden runs stand apart, as in a scan, lest they split the words around them."""
    stories: defaultdict[str, Paragraphs] = defaultdict(dict)
    previous = MAIN
    for element in root.iter(*(f"{{*}}{name}" for name in (*RUN_TEXTS, *_CHARACTERS))):
        if nearest(element, "is", "tabs", "tabLst") is None:  # a sheet's cells, and tab stops
            story, paragraph = _story(element), nearest(element, "p", "text")
            slots = stories[story].setdefault(element if paragraph is None else paragraph, [])
            if story != previous and story in (DELETED, HIDDEN_TEXT):
                slots.append(Slot("\n"))
            slots.append(_slot(element))
            previous = story
    for story, paragraphs in stories.items():
        yield from _passages(paragraphs, story_place(place, story))


def _story(element: Element) -> str:
    if local_name(element) == "delText" or nearest(element, "del", "moveFrom") is not None:
        return DELETED
    vanish = _vanish(element)
    if vanish is not None and attribute(vanish, "val") not in ("0", "false", "off"):
        return HIDDEN_TEXT
    return MAIN if nearest(element, "txbxContent") is None else TEXT_BOX


def _vanish(element: Element) -> Element | None:
    run = element.getparent()
    return None if run is None else run.find("{*}rPr/{*}vanish")


def _slot(element: Element) -> Slot:
    name = local_name(element)
    if name == "noBreakHyphen":
        return Slot("-", partial(_remove_character, element))
    return text_slot(element) if name in RUN_TEXTS else Slot(_CHARACTERS[name])


def _remove_character(element: Element, _: str) -> None:
    remove(element)


def _passages(paragraphs: Paragraphs, place: Place) -> Iterator[Passage]:
    """A table in a table follows the outer one."""
    cells: defaultdict[Element | None, list[Slot]] = defaultdict(list)
    for paragraph, slots in paragraphs.items():
        cells[nearest(paragraph, "tc")] += (*slots, Slot(" "))
    tables: dict[Element, list[list[Line]] | None] = {}

    def home(paragraph: Element) -> Element | None:
        cell = nearest(paragraph, "tc")
        grid = None if cell is None else nearest(cell, "tbl")
        if grid is None or cell is None or nearest(cell, "tr") is None:
            return None
        if grid not in tables:
            rows = [_cells(row, cells) for row in _own(grid, "tr", "tbl")]
            tables[grid] = rows if any(sum(map(bool, row)) > 1 for row in rows) else None
        return grid if tables[grid] else None  # one column only frames running text

    numbers, done = count(1), set()
    for grid, run in groupby(paragraphs, home):
        if grid is None:
            yield prose([paragraphs[paragraph] for paragraph in run], place)
        elif grid not in done:
            done.add(grid)
            yield table(tables[grid] or [], place.within(f"table {next(numbers)}"))


def _cells(row: Element, texts: dict[Element | None, list[Slot]]) -> list[Line]:
    cells: list[Line] = [()] * _number(row.find("{*}trPr/{*}gridBefore"))
    for cell in _own(row, "tc", "tr"):
        cells.append(texts.get(cell, ()))
        cells += [()] * (_number(cell.find("{*}tcPr/{*}gridSpan")) - 1)
    return cells


def _own(parent: Element, name: str, parent_name: str) -> Iterator[Element]:
    return (each for each in parent.iter(f"{{*}}{name}") if nearest(each, parent_name) is parent)


def _number(setting: Element | None) -> int:
    return 0 if setting is None else min(int(attribute(setting, "val")), MAX_CELL_SPAN)
