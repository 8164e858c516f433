"""Records in a text file. All but the edited values stays as it is, and those keep its syntax."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import BinaryIO, cast

from extractors.blocks import Block, Gap, Status
from extractors.data.records import record_pieces
from extractors.data.trees import Event, value
from extractors.data.written import Written, WrittenEvent
from extractors.encoded import encoded_file
from extractors.extraction import reader_of
from extractors.failures import UnreadableError
from extractors.identity.signatures import ending_of
from extractors.identity.textual import PLAIN_ENDINGS, RECORD_FORMATS
from extractors.rewriting.edits import (
    Edit,
    Editor,
    apply_edits,
    edited_chunks,
    merged,
    take_edits,
    with_edits,
)
from extractors.rewriting.encoded import REMOVED
from extractors.rewriting.encoding import own_encoding, write_encoded
from extractors.rewriting.gaps import left_out
from extractors.rewriting.nested import json_values, xml_values
from extractors.source import Source
from extractors.text.cursor import text_chunks
from extractors.text.decoding import without_surrogates

SHORT_VALUE_CHARACTERS = 3

Reader = Callable[[Source], Iterable[WrittenEvent]]

# Under their own endings these come out as their text.
_AMONG_TEXT_FILES: dict[str, Reader] = {"json": json_values, "xml": xml_values}


def placing_reader(format: str, name: str) -> Reader | None:
    """Give a reader that tells where each value stands, if a file's copy keeps its syntax."""
    if format in _AMONG_TEXT_FILES and ending_of(name) in PLAIN_ENDINGS:
        return _AMONG_TEXT_FILES[format]
    return getattr(reader_of(format), "written", None) if format in RECORD_FORMATS else None


def write_records(read: Reader, source: Source, out: BinaryIO, editor: Editor) -> tuple[Gap, ...]:
    """Read the file for the edits of its values, then copy it. Give what was left out."""
    encoding = own_encoding(source)
    shown: deque[Written] = deque()
    files: list[Edit] = []
    pieces = record_pieces(_events(_to_the_end(read(source)), shown, files), tabulate=False)
    answers = with_edits(cast("Iterator[Block]", pieces), editor)
    edits = [
        Edit(written.start, written.end, written.write(apply_edits(written.text, own)))
        for written, run in groupby(_in_values(answers, shown), itemgetter(0))
        if (own := merged(edit for _, edit in run)) and written.write
    ]
    source.file.seek(0)
    write_encoded(edited_chunks(text_chunks(source), merged(edits + files)), out, *encoding)
    return (left_out("embedded files"),) if files else ()


def _to_the_end(events: Iterable[WrittenEvent]) -> Iterator[WrittenEvent]:
    """A reader reports damage only after it has given every value, so a copy can be made."""
    try:
        yield from events
    except UnreadableError as error:
        if error.status != Status.FAILED:
            raise


def _events(
    events: Iterable[WrittenEvent], shown: deque[Written], files: list[Edit]
) -> Iterator[Event]:
    """Note each value that is passed on in `shown`, and the removal of each file in `files`."""
    for event in events:
        if not isinstance(event, Written):
            yield event
        elif event.write and encoded_file(event.text):
            files.append(Edit(event.start, event.end, event.write(REMOVED)))
        elif event.write and event.text:
            # An editor knows a short value by what is beside it: its name, or in a table nothing.
            is_short = event.name and len(event.text) <= SHORT_VALUE_CHARACTERS
            for name in (event.name, "") if is_short else (event.name,):
                shown.append(event)
                yield value(name or "", event.line, without_surrogates(event.text))


def _in_values(
    answers: Iterable[tuple[Block, Iterable[Edit]]], shown: deque[Written]
) -> Iterator[tuple[Written, Edit]]:
    """Give each edit to the values that it touches. The first of them gets the replacement."""
    for block, edits in answers:
        waiting = deque(edits)
        for field in block.fields:
            if not field.offset:
                written = shown.popleft()
            while waiting and waiting[0].end <= field.start:
                waiting.popleft()
            for start, end, text in take_edits(waiting, range(field.start, field.end)):
                yield written, Edit(max(start, 0) + field.offset, end + field.offset, text)
