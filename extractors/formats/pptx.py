"""PowerPoint presentations."""

from collections.abc import Iterator

from extractors.blocks import WHOLE_FILE, Place
from extractors.ooxml.package import Package
from extractors.ooxml.parts import read_part, read_remaining
from extractors.source import Piece, Source


def read(source: Source) -> Iterator[Piece]:
    package = Package(source)
    presentation = package.main_part()
    for number, (_, slide) in enumerate(package.listed_parts(presentation, "sldId"), 1):
        yield from read_part(package, slide, Place(part=f"slide {number}"))
    yield from read_part(package, presentation, WHOLE_FILE)
    yield from read_remaining(package)
