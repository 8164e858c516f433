"""iCalendar and vCalendar: events and tasks, with their attendees."""

from collections.abc import Iterator

from extractors.data.content_lines import properties
from extractors.data.written import written_pieces
from extractors.source import Piece, Source

STREAMS = True

written = properties


def read(source: Source) -> Iterator[Piece]:
    return written_pieces(written(source))
