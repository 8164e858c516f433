"""OpenDocument saved as one XML file: FODT, FODS, FODP."""

from collections.abc import Iterator
from io import BytesIO

from extractors.limits import MAX_MARKUP_BYTES
from extractors.odf.parts import read_part
from extractors.source import Piece, Source


def read(source: Source) -> Iterator[Piece]:
    return read_part(
        BytesIO(source.read_whole(MAX_MARKUP_BYTES)), source.budget, hidden_styles=set()
    )
