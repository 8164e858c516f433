"""OpenDocument spreadsheets."""

from collections.abc import Iterator

from extractors.formats import odf
from extractors.source import Piece, Source


def read(source: Source) -> Iterator[Piece]:
    return odf.read(source, is_spreadsheet=True)
