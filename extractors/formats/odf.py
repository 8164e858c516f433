"""OpenDocument packages of any kind, and those of OpenOffice 1."""

import re
from collections.abc import Iterator
from posixpath import dirname

from extractors.archives.packages import Package
from extractors.blocks import WHOLE_FILE
from extractors.failures import encrypted, guarded
from extractors.odf.parts import read_part
from extractors.source import Piece, Source, moved_inside
from extractors.xml import parse

_MANIFEST = "META-INF/manifest.xml"
_PREVIEWS = "ObjectReplacements/"
# Looks and bookkeeping, and pictures of what is read elsewhere.
_TEXTLESS = re.compile(
    r"(.*/)?(mimetype|settings\.xml|manifest\.rdf|layout-cache|script-l[bc]\.xml|.*\.(ttf|otf))"
    r"|(.*/)?TablePreview\d*\.svm"
    r"|(.*/)?(META-INF|Configurations2|Thumbnails|Fonts)/.*"
)


def read(source: Source, *, is_spreadsheet: bool = False) -> Iterator[Piece]:
    package = Package(source)
    if _is_encrypted(package):
        raise encrypted()
    package.unread -= _previews(package.unread)
    yield from _read_document(package, "", is_spreadsheet=is_spreadsheet)
    for name in sorted(package.unread):
        if name.endswith("/content.xml"):  # a chart, or any other embedded document
            folder = name.removesuffix("content.xml")
            for piece in _read_document(package, folder, is_spreadsheet=False):
                yield moved_inside(folder.rstrip("/"), piece)
    yield from package.remaining_members(_TEXTLESS)


def _previews(names: set[str]) -> set[str]:
    """The pictures of embedded objects. That of a linked object is all there is, so it is read."""
    objects = names | {dirname(name) for name in names}
    return {name for name in names if _PREVIEWS in name and name.replace(_PREVIEWS, "") in objects}


def _is_encrypted(package: Package) -> bool:
    if _MANIFEST not in package.unread:
        return False
    with package.open(_MANIFEST) as file:
        return any(parse(file, ["encryption-data"]))


def _read_document(package: Package, folder: str, *, is_spreadsheet: bool) -> Iterator[Piece]:
    hidden_styles: set[str] = set()

    def read_named(part: str) -> Iterator[Piece]:
        is_content = part == "content.xml"
        if is_content or folder + part in package.unread:
            # Only rows are freed as they are read.
            open_part = package.open if is_content and is_spreadsheet else package.open_whole
            with open_part(folder + part) as file:
                yield from read_part(file, package.budget, hidden_styles)

    margins = list(guarded(read_named("styles.xml"), WHOLE_FILE))  # the content needs the styles
    yield from guarded(read_named("content.xml"), WHOLE_FILE)
    yield from margins
    yield from guarded(read_named("meta.xml"), WHOLE_FILE)
