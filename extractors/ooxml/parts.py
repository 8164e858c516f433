"""Walks a package from part to related part, giving each its place."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from posixpath import dirname

from extractors.blocks import PartKind, Place
from extractors.failures import guarded
from extractors.ooxml.markup import read_markup
from extractors.ooxml.package import Package, Relation
from extractors.ooxml.previews import preview_ids
from extractors.ooxml.properties import read_properties
from extractors.ooxml.records import read_records
from extractors.source import Member, Piece
from extractors.text.lines import prose_blocks
from extractors.text.links import link_text
from extractors.text.stories import DELETED, story_place
from extractors.xml import leaf_lines

# A related part of any other kind is read too, under the place of the part that refers to it.
_LABELS = {
    "header": PartKind.HEADER,
    "footer": PartKind.FOOTER,
    "footnotes": "footnotes",
    "endnotes": "endnotes",
    "comments": "comments",
    "threadedComment": "comments",
    "commentAuthors": "comments",
    "authors": "comments",
    "person": "comments",
    "notesSlide": "notes",
    "chart": "chart",
    "chartEx": "chart",
    "diagramData": "diagram",
    "drawing": "drawing",
    "glossaryDocument": "building blocks",
    "externalLink": "linked workbook",
    "customXml": "custom data",
    "revisionHeaders": DELETED,
}
# Not followed, since these belong to no one slide or sheet; their folders label them.
_SHARED_KINDS = frozenset(
    {"slide", "slideLayout", "slideMaster", "notesMaster", "handoutMaster", "pivotCacheDefinition"}
)
_FOLDER_LABELS = {
    "ppt/slidelayouts": PartKind.TEMPLATE,
    "ppt/slidemasters": PartKind.TEMPLATE,
    "ppt/notesmasters": PartKind.TEMPLATE,
    "ppt/handoutmasters": PartKind.TEMPLATE,
    "xl/pivotcache": "pivot cache",
}
# Looks and bookkeeping, and second copies of what is read elsewhere.
_TEXTLESS_PART = re.compile(
    r"\[content_types\]\.xml|\[trash\]/.*|docprops/.*|_xmlsignatures/.*|.*\.(rels|vml|odttf|fntdata)"
    r"|.*/(theme|printersettings)/.*|.*/diagrams/(colors|drawing|layout|quickstyle)\d*\.xml"
    r"|.*/(styles|styleswitheffects|numbering|fonttable|websettings|tablestyles|calcchain"
    r"|sharedstrings|itemprops\d*)\.xml|.*/(attachedtoolbars\.bin|hdphoto\d*\.wdp)"
    r"|xl/(styles|sharedstrings|calcchain|metadata|.*/binaryindex\d*)\.bin|.*/vbaprojectsignature.*"
    r"|(word|xl|ppt)/metadata"  # Google's editors
)
_RECORDS_PART = re.compile(
    r"xl/(workbook|comments\d*|connections|(externallinks|pivotcache|pivottables|querytables|tables)/.*)\.bin"
)
_CUSTOM_DATA_FOLDER = "customxml/"


def read_part(
    package: Package, part: str, place: Place, headings: Container[str] | None = None
) -> Iterator[Piece]:
    """The text of an XML part, and then of all that it refers to."""
    if package.claim(part):
        yield from guarded(_read_text(package, part, place, headings), place)
        yield from guarded(read_related(package, part, place), place)


def read_related(package: Package, part: str, place: Place) -> Iterator[Piece]:
    relations = package.relations(part)
    yield from _link_blocks(relations, place)
    previews = preview_ids(package, part, relations)
    for relation in relations:
        if not relation.is_external and relation.kind not in _SHARED_KINDS:
            for piece in guarded(_read_any(package, relation.target, relation.kind, place), place):
                if relation.id in previews and isinstance(piece, Member):
                    piece = replace(piece, is_preview=True)
                yield piece


def read_remaining(package: Package) -> Iterator[Piece]:
    """Properties, shared parts, and those that nothing refers to but are in the file still."""
    yield from read_properties(package)
    for part in package.unclaimed_parts():
        label = _FOLDER_LABELS.get(dirname(part), "other")
        place = Place(part=label, hidden=label != PartKind.TEMPLATE and "/media/" not in part)
        yield from guarded(_read_any(package, part, "", place), place)


def _read_any(package: Package, part: str, kind: str, place: Place) -> Iterator[Piece]:
    if _TEXTLESS_PART.fullmatch(part):
        if package.claim(part):
            yield from _link_blocks(package.relations(part), place)
        return
    is_markup = part.endswith(".xml") and kind != "aFChunk"  # a chunk is a whole document
    if is_markup or _RECORDS_PART.fullmatch(part):
        yield from read_part(package, part, story_place(place, _LABELS.get(kind, "")))
    elif package.claim(part):
        member = package.member(part, inline=kind == "image" or "/media/" in part)
        yield replace(member, hidden=place.hidden)


def _read_text(
    package: Package, part: str, place: Place, headings: Container[str] | None
) -> Iterator[Piece]:
    with package.open(part) as file:
        if part.startswith(_CUSTOM_DATA_FOLDER):
            yield from prose_blocks(leaf_lines(file), place)
        elif _RECORDS_PART.fullmatch(part):
            yield from read_records(file, place)
        else:
            yield from read_markup(file, place, headings)


def _link_blocks(relations: Iterable[Relation], place: Place) -> Iterator[Piece]:
    targets = (link_text(relation.target) for relation in relations if relation.is_external)
    return prose_blocks(dict.fromkeys(targets), story_place(place, PartKind.LINKS))
