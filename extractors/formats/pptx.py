"""PowerPoint presentations."""

from collections.abc import Iterator
from dataclasses import replace

from extractors.blocks import WHOLE_FILE, Place
from extractors.failures import guarded
from extractors.ooxml.package import Package
from extractors.ooxml.parts import read_part, read_remaining
from extractors.source import Piece, Source
from extractors.xml import parse


def read(source: Source) -> Iterator[Piece]:
    package = Package(source)
    presentation = package.main_part()
    for number, slide in enumerate(package.listed_parts(presentation, "sldId"), 1):
        place = Place(part=f"slide {number}")
        yield from guarded(_read_slide(package, slide, place), place)
    yield from read_part(package, presentation, WHOLE_FILE)
    yield from read_remaining(package)


def _read_slide(package: Package, slide: str, place: Place) -> Iterator[Piece]:
    with package.open(slide) as file:
        _, _, root = next(parse(file, events=("start",)))
    hidden = root.get("show") in ("0", "false")
    yield from read_part(package, slide, replace(place, hidden=hidden))
