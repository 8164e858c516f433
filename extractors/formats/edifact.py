"""UN/EDIFACT interchanges: payments, orders, invoices, passenger lists and medical reports."""

import re
from collections.abc import Iterator

from extractors.data.written import WrittenEvent, written_pieces
from extractors.segments.naming import named, standard
from extractors.segments.syntax import Syntax, segments
from extractors.source import Piece, Source
from extractors.text.cursor import Cursor

STREAMS = True

_DEFAULT = Syntax("'", "+", ":", release="?")
_WITH_CONTROL_CHARACTERS = Syntax("\x1c", "\x1d", "\x1f")
_ADVICE = re.compile(r"UNA(\W)(\W)[.,](\W)(\W)(\W)")
_CONTROL_HEADER = re.compile(r"UNB\x1d")


def read(source: Source) -> Iterator[Piece]:
    return written_pieces(written(source))


def written(source: Source) -> Iterator[WrittenEvent]:
    return named(segments(source, _DEFAULT, _declared_at), standard("edifact"))


def _declared_at(cursor: Cursor) -> Syntax | None:
    """Take the advice `UNA`, which is no segment. A space in it stands for no character."""
    if advice := cursor.peek(_ADVICE):
        component, element, release, repetition, terminator = advice.groups()
        cursor.take(_ADVICE)
        return Syntax(terminator, element, component, repetition.strip(" "), "", release.strip(" "))
    return _WITH_CONTROL_CHARACTERS if cursor.peek(_CONTROL_HEADER) else None
