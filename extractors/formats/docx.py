"""Word documents."""

from collections.abc import Iterator

from extractors.blocks import WHOLE_FILE
from extractors.ooxml.package import Package
from extractors.ooxml.parts import read_part, read_remaining
from extractors.ooxml.styles import heading_styles
from extractors.source import Piece, Source


def read(source: Source) -> Iterator[Piece]:
    package = Package(source)
    main = package.main_part()
    headings = heading_styles(lambda: package.open(package.related_parts(main, "styles")[0]))
    yield from read_part(package, main, WHOLE_FILE, headings)
    yield from read_remaining(package)
