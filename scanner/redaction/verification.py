"""Extracts a copy just as a scan would, and searches it for the original values."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from extractors import RECORD_FORMATS, Block, Gap, PartKind, Place, Status, extract
from extractors.rewriting.records import placing_reader
from extractors.sql.code import without_keywords
from scanner.reading.throttle import Pace
from scanner.redaction.block_edits import searched_text
from scanner.redaction.known_values import KnownValues

UNCHECKABLE = "the copy could not be read to check it"
# Here extraction writes "author: " before a value, which is not the job title that the text had.
NAMED_FIELDS = (PartKind.PROPERTIES, PartKind.MAIL_HEADERS)
FIELD_NAME = re.compile(r"^(?:[a-z][a-zA-Z ]{1,24}|From|To|Cc|Date|Subject|Sender): ", re.MULTILINE)


class UncheckableError(Exception):
    """A part of the copy cannot be read, and so could hide a value."""


def remaining_values(
    copy: BinaryIO, name: str, ocr: bool, values: KnownValues, pace: Pace
) -> set[tuple[str, str]]:
    """Return the label and text of each original value that is still in a copy."""
    labels = "|".join({label for label, _ in values.mentions})
    # A name may lose a tag's brackets, and OCR may misread them.
    own_writing = re.compile(rf"<?(?<![^\W\d_])(?:{labels})(?:-\d+)?(?![^\W\d_])>?")
    found = set()
    for written in _texts(copy, name, ocr):
        text = own_writing.sub("<...>", written) if labels else written
        found |= {
            (occurrence.known.label, text[occurrence.start : occurrence.end])
            for occurrence in values.find(text)
        }
        pace.progressed()
    return found


def _texts(copy: BinaryIO, name: str, ocr: bool) -> Iterator[str]:
    names: set[str] = set()
    extraction = extract(copy, name, ocr)
    for item in extraction.items:
        if isinstance(item, Gap):
            if item.status == Status.NEEDS_OCR and not ocr:
                continue  # then a copy's only pictures are its PDF pages, drawn from their text
            is_cut_short = item.status == Status.FAILED and item.place == Place()
            if extraction.format in RECORD_FORMATS and is_cut_short:
                continue  # as the original was, and all that it holds has been read
            raise UncheckableError(f"{UNCHECKABLE}: {item.reason}")
        names.update(item.place.members, [item.place.sheet])
        text = searched_text(item)
        if placing_reader(extraction.format, name) and not item.place.members:
            text = _without_field_names(item)
        if extraction.format == "sql" and item.headers is None:
            text = without_keywords(text)
        yield FIELD_NAME.sub("", text) if item.place.innermost in NAMED_FIELDS else text
    yield from names


def _without_field_names(block: Block) -> str:
    """Drop the names that a reader gives to fields: its "manager" is nobody's job title."""
    if block.headers is None and block.place == Place():
        return "\t".join(block.text[field.start : field.end] for field in block.fields)
    return "" if block.nested_in and block.first_line == 1 else searched_text(block)
