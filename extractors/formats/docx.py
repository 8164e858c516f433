"""Word documents."""

from collections.abc import Iterator

from extractors.blocks import WHOLE_FILE
from extractors.ooxml.package import Package
from extractors.ooxml.parts import read_part, read_remaining
from extractors.source import Piece, Source


def read(source: Source) -> Iterator[Piece]:
    package = Package(source)
    yield from read_part(package, package.main_part(), WHOLE_FILE)
    yield from read_remaining(package)
