"""Visio drawings, templates and stencils, from 2013 on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from extractors.blocks import WHOLE_FILE, PartKind, Place
from extractors.failures import guarded, salvaging
from extractors.ooxml.package import Package
from extractors.ooxml.properties import read_properties
from extractors.source import Piece, Source
from extractors.tables.datasets import dataset_pieces
from extractors.text.flow import Flow
from extractors.text.links import link_text
from extractors.text.stories import (
    DESCRIPTIONS,
    MAIN,
    PROMPTS,
    VARIABLES,
    Aside,
    add_asides,
    aside_blocks,
    story_blocks,
)
from extractors.xml import Element, attribute, parse, text_of

TEMPLATE = Place(part=PartKind.TEMPLATE, hidden=True)
COMMENTS = Place(part="comments")

_DOCUMENT, _COMMENTS = "visio/document.xml", "visio/comments.xml"
_PAGES, _MASTERS = "visio/pages/pages.xml", "visio/masters/masters.xml"
_TEXTLESS_PART = re.compile(
    r"\[content_types\]\.xml|docprops/.*|_xmlsignatures/.*|.*\.rels|visio/(windows\.xml|theme/.*)"
)
_TEXT_STORIES = {
    "Text": MAIN,
    **{
        f"{edge}{side}": edge.lower()
        for edge in ("Header", "Footer")
        for side in ("Left", "Center", "Right")
    },
    **dict.fromkeys(("Data1", "Data2", "Data3"), VARIABLES),
}
_CELL_STORIES = {"Address": PartKind.LINKS, "Description": DESCRIPTIONS, "Comment": PROMPTS}
_WITH_TEXT = (*_TEXT_STORIES, "Cell", "Shape", "PageSheet")

# By a master's ID and a row's name. A shape stores only the values, and its master the labels.
Labels = Mapping[tuple[str, str], str]


def read(source: Source) -> Iterator[Piece]:
    package = Package(source)
    labels: dict[tuple[str, str], str] = {}
    yield from guarded(_read_masters(package, labels), TEMPLATE)
    pages = _listed(package, _PAGES, "Page")
    for number, (_, part) in enumerate(pages, 1):
        place = Place(part=f"page {number}")
        yield from guarded(_read_shapes(package, part, labels, place), place)
    if pages:
        names = ((MAIN, attribute(page, "Name")) for page, _ in pages)
        yield from aside_blocks(names, Place(part=PartKind.SHEET_NAMES))
        yield from guarded(_read_shapes(package, _PAGES, labels, WHOLE_FILE), WHOLE_FILE)
    yield from guarded(_read_shapes(package, _DOCUMENT, labels, WHOLE_FILE), WHOLE_FILE)
    yield from guarded(aside_blocks(_comments(package), COMMENTS), COMMENTS)
    yield from read_properties(package)
    for part in package.unclaimed_parts():  # pictures, embedded files and linked data
        if not _TEXTLESS_PART.fullmatch(part):
            is_picture = "/media/" in part
            yield replace(package.member(part, inline=is_picture), hidden=not is_picture)


def _listed(package: Package, index: str, tag: str) -> list[tuple[Element, str]]:
    """Give each page or master that the index lists, with the part that holds its shapes."""
    if index not in package:
        return []
    package.claim(index)
    targets = {relation.id: relation.target for relation in package.relations(index)}
    with package.open(index) as file:
        return [
            (element, targets.get(attribute(link, "id"), ""))
            for _, _, element in parse(file, [tag])
            for link in element.iterfind("{*}Rel")
        ]


def _read_masters(package: Package, labels: dict[tuple[str, str], str]) -> Iterator[Piece]:
    """Read the masters' own text and values, and add their labels to `labels`."""
    for master, part in _listed(package, _MASTERS, "Master"):
        with package.open(part) as file:
            for _, _, shape in parse(file, ["Shape"]):
                for row in _rows(shape, "Property"):
                    labels[attribute(master, "ID"), attribute(row, "N")] = _cell(row, "Label")
        yield from _read_shapes(package, part, {}, TEMPLATE)


def _read_shapes(package: Package, part: str, labels: Labels, place: Place) -> Iterator[Piece]:
    """Read the text of the shapes, and then their data: a table for each set of labels."""
    package.claim(part)
    flows: defaultdict[str, Flow] = defaultdict(Flow)
    tables: defaultdict[tuple[str, ...], list[list[str]]] = defaultdict(list)
    with package.open(part) as file, salvaging(parse(file, _WITH_TEXT)) as elements:
        for _, name, element in elements:
            if name == "Cell":
                add_asides(flows, _cell_asides(element))
            elif name in _TEXT_STORIES:
                flows[_TEXT_STORIES[name]].add_paragraph(text_of(element))
            else:
                if fields := _fields(element, labels):
                    tables[tuple(label for label, _ in fields)].append([v for _, v in fields])
                element.clear()
        yield from story_blocks(flows, place)
        for number, (names, rows) in enumerate(tables.items(), 1):
            data = replace(place.within(f"shape data {number}"), hidden=True)
            yield from dataset_pieces(names, rows, data)


def _cell_asides(cell: Element) -> Iterator[Aside]:
    name, value = cell.get("N", ""), cell.get("V", "")
    if story := _CELL_STORIES.get(name):
        yield story, link_text(value) if story == PartKind.LINKS else value
    elif name == "Value" and cell.get("U") == "STR" and (row := cell.getparent()) is not None:
        section = row.getparent()
        if value and section is not None and section.get("N") == "User":
            yield VARIABLES, f"{attribute(row, 'N')}: {value}"


def _fields(shape: Element, labels: Labels) -> list[tuple[str, str]]:
    """Give a shape's data, if it has any, after its text, which often says whose they are."""
    masters = (each.get("Master") for each in (shape, *shape.iterancestors("{*}Shape")))
    master = next(filter(None, masters), "")
    fields = []
    for row in _rows(shape, "Property"):
        name = attribute(row, "N")
        label = _cell(row, "Label") or labels.get((master, name)) or name.removeprefix("_VisDM_")
        fields.append((label, _cell(row, "Value")))
    if not any(value for _, value in fields):
        return []
    text = " ".join(map(text_of, shape.iterfind("{*}Text"))).strip()
    is_repeated = any(value and text.startswith(value) for _, value in fields)
    return [("Text", "" if is_repeated else text), *fields]


def _rows(shape: Element, section: str) -> Iterator[Element]:
    return shape.iterfind(f"{{*}}Section[@N='{section}']/{{*}}Row")


def _cell(row: Element, name: str) -> str:
    cell = row.find(f"{{*}}Cell[@N='{name}']")
    if cell is None or cell.get("F") == "No Formula":  # its value is then a zero that nobody gave
        return ""
    value = cell.get("V", "")
    return value.removesuffix("T00:00:00") if cell.get("U") == "DATE" else value


def _comments(package: Package) -> Iterator[Aside]:
    if _COMMENTS in package and package.claim(_COMMENTS):
        with package.open(_COMMENTS) as file:
            for _, _, entry in parse(file, ["AuthorEntry", "CommentEntry"]):
                yield MAIN, attribute(entry, "Name") or text_of(entry)
