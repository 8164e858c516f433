"""Walks a package from part to related part, giving each its place."""

import re
from collections.abc import Iterator

from extractors.blocks import WHOLE_FILE, Place
from extractors.failures import guarded
from extractors.lines import prose_blocks
from extractors.links import contact_in_link
from extractors.ooxml.markup import read_markup
from extractors.ooxml.package import Package, Relation
from extractors.source import Piece
from extractors.xml import leaf_lines

# A related part of any other kind is read too, under the place of the part that refers to it.
_LABELS = {
    "header": "header",
    "footer": "footer",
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
    "slideMaster": "template",
    "notesMaster": "template",
    "handoutMaster": "template",
    "pivotCacheDefinition": "pivot cache",
    "externalLink": "linked workbook",
    "customXml": "custom data",
}
# These belong to no one slide or sheet, or get their turn in order.
_SHARED_KINDS = frozenset(
    {"slide", "slideLayout", "slideMaster", "notesMaster", "pivotCacheDefinition"}
)
# Looks and bookkeeping, and second copies of what is read elsewhere.
_TEXTLESS_PART = re.compile(
    r"\[content_types\]\.xml|\[trash\]/.*|docprops/.*|_xmlsignatures/.*|.*\.(rels|vml|odttf|fntdata)"
    r"|.*/(theme|printersettings)/.*|.*/diagrams/(colors|drawing|layout|quickstyle)\d*\.xml"
    r"|.*/(styles|styleswitheffects|numbering|fonttable|websettings|tablestyles|calcchain"
    r"|sharedstrings|itemprops\d*)\.xml|.*/(attachedtoolbars\.bin|hdphoto\d*\.wdp)"
)
_CUSTOM_DATA_FOLDER = "customxml/"


def read_part(package: Package, part: str, place: Place) -> Iterator[Piece]:
    """The text of an XML part, and then of all that it refers to."""
    if package.claim(part):
        yield from guarded(_read_text(package, part, place), place)
        yield from guarded(read_related(package, part, place), place)


def read_related(package: Package, part: str, place: Place) -> Iterator[Piece]:
    relations = package.relations(part)
    contacts = (contact_in_link(each.target) for each in relations if each.is_external)
    yield from prose_blocks(dict.fromkeys(contacts), place.within("links"))
    is_local = bool(place.sheet) or place.part.startswith("slide")
    for relation in relations:
        if not relation.is_external and not (is_local and relation.kind in _SHARED_KINDS):
            yield from guarded(_read_target(package, relation, place), place)


def read_remaining(package: Package) -> Iterator[Piece]:
    """Parts that nothing refers to: Office does not show them, but they are in the file."""
    for part in package.unclaimed_parts():
        orphan = Relation(id="", kind="", target=part, is_external=False)
        yield from guarded(_read_target(package, orphan, Place(part="other")), WHOLE_FILE)


def _read_target(package: Package, relation: Relation, place: Place) -> Iterator[Piece]:
    part = relation.target
    if _TEXTLESS_PART.fullmatch(part):
        return
    if part.endswith(".xml") and relation.kind != "aFChunk":  # a chunk is a whole document
        yield from read_part(package, part, place.within(_LABELS.get(relation.kind, "")))
    elif package.claim(part):
        yield package.member(part, inline=relation.kind == "image" or "/media/" in part)


def _read_text(package: Package, part: str, place: Place) -> Iterator[Piece]:
    with package.open(part) as file:
        if part.startswith(_CUSTOM_DATA_FOLDER):
            yield from prose_blocks(leaf_lines(file), place)
        else:
            yield from read_markup(file, place)
