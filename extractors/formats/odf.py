"""OpenDocument packages of any kind, and those of OpenOffice 1."""

import re
from collections.abc import Iterator

from extractors.blocks import WHOLE_FILE
from extractors.failures import encrypted, guarded
from extractors.limits import Budget
from extractors.odf.parts import read_part
from extractors.packages import Package
from extractors.source import Piece, Source, moved_inside
from extractors.xml import parse

_MANIFEST = "META-INF/manifest.xml"
_PARTS = ("content.xml", "styles.xml", "meta.xml")
# Looks and bookkeeping, and pictures of what is read elsewhere.
_TEXTLESS = re.compile(
    r"(.*/)?(mimetype|settings\.xml|manifest\.rdf|layout-cache|script-l[bc]\.xml|.*\.(ttf|otf|svm))"
    r"|(.*/)?(META-INF|Configurations2|Thumbnails|ObjectReplacements|Fonts)/.*"
)


def read(source: Source) -> Iterator[Piece]:
    package = Package(source)
    if _is_encrypted(package):
        raise encrypted()
    yield from _read_document(package, "", source.budget)
    for name in sorted(package.unread):
        if name.endswith("/content.xml"):  # a chart, or any other embedded document
            folder = name.removesuffix("content.xml")
            for piece in _read_document(package, folder, source.budget):
                yield moved_inside(folder.rstrip("/"), piece)
    yield from package.remaining_members(_TEXTLESS)


def _is_encrypted(package: Package) -> bool:
    if _MANIFEST not in package.unread:
        return False
    with package.open(_MANIFEST) as file:
        return any(parse(file, ["encryption-data"]))


def _read_document(package: Package, folder: str, budget: Budget) -> Iterator[Piece]:
    hidden_styles: set[str] = set()
    content, styles, meta = (folder + part for part in _PARTS)
    margins = list(_read_part(package, styles, budget, hidden_styles))  # the content needs them
    yield from guarded(_read_required_part(package, content, budget, hidden_styles), WHOLE_FILE)
    yield from margins
    yield from _read_part(package, meta, budget, hidden_styles)


def _read_part(
    package: Package, name: str, budget: Budget, hidden_styles: set[str]
) -> Iterator[Piece]:
    if name in package.unread:
        yield from guarded(_read_required_part(package, name, budget, hidden_styles), WHOLE_FILE)


def _read_required_part(
    package: Package, name: str, budget: Budget, hidden_styles: set[str]
) -> Iterator[Piece]:
    with package.open(name) as file:
        yield from read_part(file, budget, hidden_styles)
