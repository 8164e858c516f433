"""EPUB books: the chapters in reading order, and then whatever else is in the package."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from extractors.archives.packages import Package
from extractors.blocks import PROPERTIES, Gap, Place, Status
from extractors.failures import NEEDS_PASSWORD, guarded
from extractors.formats.html import read_markup
from extractors.source import Piece, Source
from extractors.text.decoding import decode
from extractors.text.lines import prose_blocks
from extractors.xml import attribute, local_name, parse

CONTENTS = Place(part="contents")

_BOOKKEEPING = ("identifier", "language", "meta")
_CONTAINER, _ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
# Fonts are often listed as encrypted, though only obfuscated, in a book that anyone can read.
_TEXTLESS = re.compile(r"mimetype|META-INF/.*|.*\.(css|xpgt|otf|ttf|woff2?)", re.IGNORECASE)
_PAGE_ENDINGS = (".xhtml", ".html", ".htm")


def read(source: Source) -> Iterator[Piece]:
    package = Package(source)
    if locked := [name for name in _encrypted(package) if not _TEXTLESS.fullmatch(name)]:
        yield Gap(Status.ENCRYPTED, NEEDS_PASSWORD)
        package.unread -= set(locked)
    with package.open(_CONTAINER) as file:
        roots = [attribute(root, "full-path") for _, _, root in parse(file, ["rootfile"])]
    chapters, properties = _contents(package, roots[0])
    for number, name in enumerate(chapters, 1):
        place = Place(part=f"chapter {number}")
        if name not in locked and name.lower().endswith(_PAGE_ENDINGS):
            yield from guarded(_read_page(package, name, place), place)
    if not locked:  # with these, a locked book would count as read in part
        yield from prose_blocks(properties, PROPERTIES)
        for name in sorted(name for name in package.unread if name.endswith(".ncx")):
            yield from guarded(prose_blocks(_headings(package, name), CONTENTS), CONTENTS)
        yield from package.remaining_members(_TEXTLESS)


def _encrypted(package: Package) -> list[str]:
    if _ENCRYPTION not in package.unread:
        return []
    with package.open(_ENCRYPTION) as file:
        return [unquote(attribute(each, "URI")) for _, _, each in parse(file, ["CipherReference"])]


def _contents(package: Package, root: str) -> tuple[list[str], list[str]]:
    """The names of the chapters, and the book's properties."""
    paths, order, properties = {}, [], []
    with package.open(root) as file:
        for _, name, element in parse(file):
            if name == "item":
                path = posixpath.join(posixpath.dirname(root), unquote(attribute(element, "href")))
                paths[attribute(element, "id")] = posixpath.normpath(path)
            elif name == "itemref":
                order.append(attribute(element, "idref"))
            elif local_name(element.getparent()).endswith("metadata") and name not in _BOOKKEEPING:
                properties += [f"{name}: {element.text}"] if (element.text or "").strip() else []
    return list(dict.fromkeys(paths.get(each, "") for each in order)), properties


def _headings(package: Package, name: str) -> Iterator[str]:
    with package.open_whole(name) as file:
        yield from (element.text or "" for _, _, element in parse(file, ["text"]))


def _read_page(package: Package, name: str, place: Place) -> Iterator[Piece]:
    with package.open_whole(name) as file:
        yield from read_markup(decode(file.read(), "utf-8"), place)
