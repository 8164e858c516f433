"""ANSI X12 interchanges: enrolments, claims, remittances, orders, invoices and the like."""

import re
from collections.abc import Iterator

from extractors.data.written import WrittenEvent, written_pieces
from extractors.segments.naming import named, standard
from extractors.segments.syntax import Syntax, segments
from extractors.source import Piece, Source
from extractors.text.cursor import Cursor

STREAMS = True

# The header shows its delimiters by use. A line may wrap anywhere, also before the terminator.
_INTERCHANGE = re.compile(
    r"I[\r\n]*S[\r\n]*A[\r\n]*(?P<element>[^\w\r\n ])(?:(?:(?!\1).){0,20}\1){10}"
    r"[\r\n]*(?P<repetition>.)[\r\n]*\1(?:(?:(?!\1).){0,20}\1){4}"
    r"[\r\n]*(?P<component>.)(?:[\r\n]*(?P<terminator>[^\w\r\n ]))?",
    re.DOTALL,
)
_WITHOUT_ENVELOPE = re.compile(r"(?:GS|ST)\*[^~\r\n]*+(~)?")


def read(source: Source) -> Iterator[Piece]:
    return written_pieces(written(source))


def written(source: Source) -> Iterator[WrittenEvent]:
    has_header = False

    def declared_at(cursor: Cursor) -> Syntax | None:
        nonlocal has_header
        if header := cursor.peek(_INTERCHANGE):
            has_header = True
            element, repetition, component, terminator = header.groups("\n")
            return Syntax(
                terminator, element, component, "" if repetition.isalnum() else repetition
            )
        if not has_header and (start := cursor.peek(_WITHOUT_ENVELOPE)):
            return Syntax(start[1] or "\n", "*", ":")
        return None

    return named(segments(source, Syntax("~", "*", ":"), declared_at), standard("x12"))
