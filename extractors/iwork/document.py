"""The texts and tables among a document's objects. Pages, Numbers and Keynote share their types."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from extractors.archives.packages import Package
from extractors.blocks import PROPERTIES, WHOLE_FILE, Block, Gap, PartKind, Place
from extractors.failures import guarded, salvaging
from extractors.iwork.objects import Message, Object, Objects, objects_in
from extractors.iwork.tables import Table
from extractors.tables.rows import indexed_table_blocks
from extractors.tables.sheets import name_blocks
from extractors.text.lines import prose_blocks
from extractors.text.stories import CHOICES, DESCRIPTIONS, TEXT_BOX, story_place

TEMPLATES = Place(part="templates")

# Types of objects, and then the numbers of their fields.
_SHEET_OR_SHOW, _SLIDE, _AUTHOR, _STORAGES, _TABLE_MODEL = 2, 5, 212, (2001, 2005), 6001
_SHEET_NAME, _DRAWABLES, _SLIDE_TREE = 1, 2, 3
_CHILD_NODES, _LISTED_NODES, _NODE_SLIDE, _IS_SKIPPED = 1, 2, 2, 4
_TABLE_INFO, _MODEL, _TABLE_NAME = 6000, 2, 8
_AUTHOR_NAME, _KIND, _TEXT = 1, 1, 3

_TEXT_BOX_KIND = 3
# By kind. The others are text boxes.
_STORIES = {0: "", 1: PartKind.HEADER, 2: "footnotes", 4: "notes"}
# By type: the story that an object's strings belong to, and the paths of fields that lead to them.
_STRINGS: dict[int, tuple[str, list[tuple[int, ...]]]] = {
    2032: (PartKind.LINKS, [(2,)]),
    3005: (DESCRIPTIONS, [(1, 8)]),
    3056: ("comments", [(1,)]),
    5021: ("chart labels", [(10000, 7, 1), (10000, 7, 2)]),
    6206: (CHOICES, [(2, 5, 1)]),
}
_TEMPLATE_FILE = re.compile(r"(?:Master|Template)Slide")
_BREAKS = re.compile("[\0-\x08\x0e-\x1f\ufffc]")  # and the anchors of pictures and footnotes


def read_document(package: Package, names: Iterable[str]) -> Iterator[Block | Gap]:
    """Read the IWA files of these names. Keynote has one for each slide."""
    files: dict[str, Objects] = {name: {} for name in names}
    for name, found in files.items():
        for each in guarded(_objects(package, name), WHOLE_FILE):
            if isinstance(each, Gap):
                yield each
            else:
                found.update([each])
    objects = {key: each for found in files.values() for key, each in found.items()}
    in_cells: set[int] = set()
    yield from guarded(_read_tables(objects, package, in_cells), WHOLE_FILE)
    with salvaging(_slide_places(objects)) as intact:
        slides = dict(intact)
        for name, found in files.items():
            place = next((slides[key] for key in found if key in slides), WHOLE_FILE)
            place = TEMPLATES if _TEMPLATE_FILE.search(name) else place
            outside = {key: each for key, each in found.items() if key not in in_cells}
            yield from guarded(_read_texts(outside, place), place)


def _objects(package: Package, name: str) -> Iterator[tuple[int, Object]]:
    with package.open_whole(name) as file:
        yield from objects_in(file.read(), package.budget)


def _messages(objects: Objects, type: int) -> Iterator[tuple[int, Message]]:
    return ((key, each.message) for key, each in objects.items() if each.type == type)


def _is_presentation(objects: Objects) -> bool:
    """Numbers and Keynote give the lowest numbers to types of their own."""
    return any(each.type == _SLIDE for each in objects.values())


def _slide_places(objects: Objects) -> Iterator[tuple[int, Place]]:
    """Early versions keep the slides in a tree, whose root has none, and later ones in a list."""
    for _, show in _messages(objects, _SHEET_OR_SHOW) if _is_presentation(objects) else ():
        waiting = show.references(_SLIDE_TREE, _LISTED_NODES)[::-1]
        waiting = waiting or show.references(_SLIDE_TREE, _CHILD_NODES)
        seen, number = set(waiting), 0
        while waiting:
            node = objects[waiting.pop()].message
            for slide in node.references(_NODE_SLIDE):
                number += 1
                yield slide, Place(part=f"slide {number}", hidden=bool(node.number(_IS_SKIPPED)))
            children = [each for each in node.references(_CHILD_NODES) if each not in seen]
            seen.update(children)
            waiting += reversed(children)


def _read_tables(objects: Objects, package: Package, in_cells: set[int]) -> Iterator[Block | Gap]:
    """Add the storages that are read as cells to `in_cells`."""
    sheets = {} if _is_presentation(objects) else dict(_sheet_names(objects))
    places = []
    for key, model in _messages(objects, _TABLE_MODEL):
        place = Place(sheet=": ".join(sheets.get(key, []) + model.texts(_TABLE_NAME)))
        yield from guarded(_read_table(model, place, objects, package, in_cells), place)
        places.append(place)
    yield from name_blocks(places)


def _sheet_names(objects: Objects) -> Iterator[tuple[int, list[str]]]:
    """Give each table's model with the name of its sheet."""
    infos = dict(_messages(objects, _TABLE_INFO))
    for _, sheet in _messages(objects, _SHEET_OR_SHOW):
        for info in filter(None, map(infos.get, sheet.references(_DRAWABLES))):
            yield from ((model, sheet.texts(_SHEET_NAME)) for model in info.references(_MODEL))


def _read_table(
    model: Message, place: Place, objects: Objects, package: Package, in_cells: set[int]
) -> Iterator[Block | Gap]:
    table = Table(model, objects, package.budget)
    yield from guarded(indexed_table_blocks(table.rows(), place), place)
    yield from prose_blocks(table.unused_strings(), Place((), place.sheet, "strings", hidden=True))
    in_cells |= table.storages_read


def _read_texts(objects: Objects, place: Place) -> Iterator[Block]:
    stories: defaultdict[Place, list[str]] = defaultdict(list)
    with salvaging(_texts(objects, place)) as intact:
        for story, texts in intact:
            stories[story] += (_BREAKS.sub("\n", text) for text in texts)
        for story, texts in stories.items():
            yield from prose_blocks(texts, story)


def _texts(objects: Objects, place: Place) -> Iterator[tuple[Place, list[str]]]:
    for each in objects.values():
        if each.type in _STORAGES:
            storage = each.message
            kind = next(iter(storage.values(_KIND)), _TEXT_BOX_KIND)
            story = _STORIES.get(kind, "" if place.part else TEXT_BOX)
            yield story_place(place, story), storage.texts(_TEXT)
        elif each.type == _AUTHOR:
            yield PROPERTIES, [f"author: {name}" for name in each.message.texts(_AUTHOR_NAME)]
        elif each.type in _STRINGS:
            story, paths = _STRINGS[each.type]
            yield from ((story_place(place, story), each.message.texts(*path)) for path in paths)
