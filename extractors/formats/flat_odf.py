"""OpenDocument saved as one XML file: FODT, FODS, FODP."""

from collections.abc import Iterator

from extractors.odf.parts import read_part
from extractors.source import Piece, Source

STREAMS = True


def read(source: Source) -> Iterator[Piece]:
    return read_part(source.file, source.budget, hidden_styles=set())
